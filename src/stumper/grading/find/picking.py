"""Chooses, among the possible answers in one sentence, the one that it asserts."""

import re
from collections.abc import Callable
from typing import NamedTuple

from stumper.grading.find.reader import Mention, Reader, stems
from stumper.grading.patterns import pattern

_DRESS = r"""(?:[\s$*_"“”'(){}]|\\[()\[\]]|\\(?:boxed|text\w{0,2}))*+"""
_DENIED_BEFORE = pattern(
    r"(?:\bnot|n['’]t|\bcannot|\bnever|\bneither|\bnor|rather than|instead of|other than|\bexcept|\bunlike|"
    r"(?:is|be|are) (?:more|less|greater|fewer|larger|smaller) than|as opposed to|rules? out|ruling out|"
    r"eliminat(?:e|es|ing)|exclud(?:e|es|ing)|≠|\\neq?)"
    rf"(?: (?:be|been|have been|equal|to|the|a|an|just|simply|really|option|choice))*{_DRESS}$",
    re.I,
)
_DENIED_AFTER = pattern(
    rf"{_DRESS}(?:or (?:more|less|fewer|above|below)\b(?! [a-z])|(?:is|are|was|would be|must be) (?:\w+ly )?(?:wrong|"
    rf"incorrect|impossible|eliminated|ruled out|"
    rf"excluded|"
    r"too (?:high|low|many|few|large|small)|not (?:the|correct|right|possible|it)\b)|isn['’]t|can(?:not|['’]t) be)"
)
_SIDE_CLAUSE = pattern(
    r"\b(?:because|since|given that|assuming|although|though|whereas|while|unless|if|when|after|where|"
    r"(?:might|may|could) (?:think|say|guess|assume|expect)|as (?:there|it|we|he|she|they|shown|the)|"
    r"compared (?:to|with)|followed by|out of|"
    r"who\b(?=[^,]*,)|which (?!is (?:equal|a total|\W*\d)|means|gives|equals|makes|leaves|would (?:be|make|"
    r"leave)))\b[^,;:]*|"
    r"(?<![\\\w])\([^()]*\)",
    re.I,
)
_MAIN_CLAUSE = pattern(r"\b(?:so|then|therefore|thus|hence|that means|there (?:will|would))\b")
_OR = pattern(
    rf"(?:(?: ?[a-z%]{{1,15}}+){{0,2}}?|\W{{0,4}}if [^,.]{{1,60}}?){_DRESS}[,;]?{_DRESS}(?:or|and/or|maybe|"
    rf"possibly|perhaps|alternatively)\b"
    rf"(?:,? (?:maybe|perhaps|possibly|else|even|it (?:could|might|may) be|option),?)*{_DRESS}",
    re.I,
)
_RANGE = pattern(rf"{_DRESS}(?:to|and){_DRESS}")
_COMMA = pattern(rf"{_DRESS}(?:[,;&]{_DRESS}(?:and)?|and){_DRESS}")
_ASSERTED = pattern(
    r"(?:\b(?:is|are|was|were|be|equals?|gets?|gives?(?: us)?|total(?: of)?|choose|pick|select|with option|leaves|"
    r"leaving|yield(?:s|ing)|giving|but|it['’]s|that['’]s|(?:equal|comes|rounds|simplifies|corresponds) to|"
    r"matches)|[:=→])"
    rf"(?: (?:approximately|about|roughly|around|exactly|only|just|now|indeed|therefore|the|option|choice))*{_DRESS}$",
    re.I,
)
_OBLIQUE = pattern(
    rf"\b(?:in|for|with|of|on|at|than|per|by|from|to|the|all|those|these|each|every|into){_DRESS}$", re.I
)
_SUBJECT = pattern(rf"{_DRESS}(?:is|must be|was) (?:the|our|my|correct|right)\b")
_ENDS = pattern(rf"{_DRESS}(?:\.(?!\d)|$)")
_NEXT_WORDS = pattern(r"(?:[\s$*]|\\\))*+([a-z]+(?: [a-z]+)?)")


class Pick(NamedTuple):
    mention: Mention
    hedged: bool = False
    """The sentence offers another answer beside it, and chooses neither."""


def is_denied(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - 40) : mention.start].rpartition("\n")[2].rpartition(". ")[2]
    is_plain = before.endswith((" is ", " = ", ": "))  # Most are, and the search is slow.
    return bool((not is_plain and _DENIED_BEFORE.search(before)) or _DENIED_AFTER.match(text, mention.end))


def is_bold(text: str, mention: Mention) -> bool:
    line = text.rfind("\n", max(0, mention.start - 300), mention.start) + 1 or max(0, mention.start - 300)
    closing = text.find("**", mention.end, mention.end + 30)
    return closing >= 0 and text.count("**", line, mention.start) % 2 == 1 and text[closing - 1] != ":"


def pick(reader: Reader, text: str, start: int, end: int, *, marked: bool = False) -> Pick | None:
    """The answer that a sentence gives. After a marker, that is the one that comes at once, if any does."""
    everything = reader.mentions(text, start, end)[-40:]
    found = [mention for mention in everything if not is_denied(text, mention)]
    if len(found) < 2:
        return Pick(found[0]) if found else None
    offered = found
    if marked and not found[0].weak and not re.search(r"\w\w", text[start : found[0].start]):
        found = found if _goes_on(text, found) else found[:1]
    sides = [_side_clause(text, clause) for clause in _SIDE_CLAUSE.finditer(text, start, end)]
    preferences: list[Callable[[Mention], bool]] = [
        lambda mention: is_bold(text, mention),
        lambda mention: not mention.weak,
        lambda mention: not any(_is_within(text, mention, *side) for side in sides),
        lambda mention: (
            not reader.is_echo(mention) or _standing(reader, text, mention) >= 2 + 2 * reader.is_restated(text, mention)
        ),
    ]
    for preferred in preferences:
        found = list(filter(preferred, found)) or found
    best = max(reversed(found), key=lambda mention: _standing(reader, text, mention))
    return Pick(best, _is_hedged(reader, text, best, offered, marked))


def _goes_on(text: str, found: list[Mention]) -> bool:
    """Whether a leading value only opens a sentence that arrives at another, as in "3 boxes of 4 make 12"."""
    return not re.search(r"[,;:(—–]|\bbecause|\bsince|\bas\b| - ", text[found[0].end : found[-1].start]) and (
        found[-1].result or bool(_ASSERTED.search(text[max(0, found[-1].start - 40) : found[-1].start]))
    )


def _side_clause(text: str, clause: re.Match[str]) -> tuple[int, int]:
    resumed = _MAIN_CLAUSE.search(text, *clause.span()) if clause[0][0] != "(" else None
    return clause.start(), resumed.start() if resumed else clause.end()


def _is_within(text: str, mention: Mention, start: int, end: int) -> bool:
    """Whether a side clause holds the mention. In "…, which brings it to 11 + 10 = 21" the clause is the point."""
    carries_on = mention.result and text.startswith("which", start)
    is_tuple = (start, end) == mention[:2] and "," in text[start:end]
    return start <= mention.start and mention.end <= end and not (carries_on or is_tuple)


def _standing(reader: Reader, text: str, mention: Mention) -> int:
    """How much the words around a mention present it as the answer."""
    before = text[max(0, mention.start - 40) : mention.start]
    following = _NEXT_WORDS.match(text, mention.end, mention.end + 40)
    names_the_thing = following and stems(following[1]) & stems(" ".join(reader.ask.split()[:4]))
    if mention.result or _ASSERTED.search(before) or _SUBJECT.match(text, mention.end):
        is_last_word = bool(_ENDS.match(text, mention.end, mention.end + 12))
        return 2 + max(2 * bool(names_the_thing), 2 * mention.result, 2 * is_last_word)
    if before.endswith((" of the ", " of his ", " of her ", " of their ")):
        return -1
    is_oblique = _OBLIQUE.search(before) or (following and following[1].endswith((" than", "each")))
    return 2 * bool(names_the_thing) - bool(is_oblique)


def _is_hedged(reader: Reader, text: str, best: Mention, offered: list[Mention], marked: bool) -> bool:
    place = offered.index(best)
    for first, second in zip(offered[max(0, place - 1) : place + 1], offered[max(1, place) : place + 2], strict=False):
        gap = text[first.end : second.start]
        before = text[max(0, first.start - 30) : first.start].lower()
        is_range = _RANGE.fullmatch(gap) and ("between" in before or ("to" in gap and "from" not in before))
        is_list = _COMMA.fullmatch(gap) and not (first.weak or second.weak or first.result or second.result)
        is_list = (
            is_list
            and (marked or "and" in gap or len(offered) > 2)
            and not re.match(r" [a-z]", text[second.end : second.end + 2])
        )
        is_list = is_list or (
            marked and gap == " " and not second.weak and not text[second.end : second.end + 2].strip(" .").isalpha()
        )
        is_choice = _OR.fullmatch(gap) and not re.match(r" (?:more|less|fewer)", text[second.end : second.end + 6])
        if first is not second and (is_choice or is_range or is_list) and not reader.agree(first, second):
            return True
    return False
