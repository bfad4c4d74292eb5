"""Finds the sentence that gives the answer, in a response that marks none."""

import re

from stumper.grading.find.picking import Pick, is_bold, pick
from stumper.grading.find.reader import Reader, stems
from stumper.grading.find.sentences import Span, sentences, trimmed
from stumper.grading.patterns import pattern

_TAIL, _HEAD, _MOST_SENTENCES = 4000, 600, 10
_LONGEST_CHECK = 700
_DECISIVE = 5
"""No earlier sentence is likely to outweigh one that scores this."""
_CONCLUDES = pattern(
    r"^\W*(?:so|therefore|thus|hence|finally|overall|altogether|consequently|in (?:total|all|conclusion|summary|short)|"
    r"conclusion|result|total|that (?:means|leaves|gives|makes)|this (?:means|leaves|gives)|∴)\b|"
    r"\b(?:so|therefore|thus|hence|answer|(?:we|to) get|(?:right|correct) one|in total|altogether|a total of|"
    r"I (?:choose|pick|conclude|would go with))\b",
    re.I,
)
_SUMS_UP = pattern(r"\W*(?:So|Therefore|Thus|Hence)\b")
_SETS_UP = pattern(r"\W*(?:Let|To|First|Given|Suppose|We (?:need|are|want|know)|I need|The (?:problem|question))\b")
_ASIDE = pattern(
    r"^\W*(?:note|(?:please )?let me know|n\.b|p\.?s|as an aside|by the way|incidentally|fun fact|for (?:example|"
    r"instance|comparison|"
    r"reference)|"
    r"(?:to |let['’]s |let me |we can |you can |quick |sanity )?(?:double-)?(?:check|verif|confirm)|please note|"
    r"(?:this|that|it) is because|here['’]?s? (?:is |are )?(?:why|how)|had (?:there|we|the)|remember|bonus|tip)",
    re.I,
)
_CHECKING = pattern(
    r"\n[\W\d]{0,9}(?:Step \d\W{1,4})?(?:(?:Verif(?:y|ication)|(?:Quick |Sanity |Double-)?[Cc]heck)\b[^\n.]{0,40}[:\n]|"
    r"(?:Why|Explanation|Notes?)\W{0,4}\n)"
)
_SUPPOSES = pattern(
    r"\W*(?:(?:however,|but) if\b|if\b.*\b(?:had \w+(?:ed|en)|instead|meant)\b).*\bwould\b|\(.*\)\W*$|"
    r"(?<!\\)\([A-Z][a-z]+[ -]",
    re.I,
)
_EXPLAINS = pattern(
    r"\W*(?:here['’]?s? (?:is |are )?(?:why|how|the|a)|(?:this|that)(?: is|['’]s) because|explanation|reason|to see|"
    r"why\b|because|solution|steps?\b|(?:this|that) (?:follows|comes|is (?:found|calculated|obtained))|I (?:found|got)|"
    r"(?:we|you) can see|proof|breakdown)",
    re.I,
)
_BARE_SEQUEL = pattern(
    r"\W*$|\W{0,3}[,—] ?[a-zA-Z]| [a-z]+\W*$|[.)] [^.]{1,30}$|\W{0,3} is (?:the )?(?:correct|right|answer)"
)
GIVES_UP = pattern(
    r"(?:can(?:not|['’]t| not)|unable to|not (?:possible|able) to|impossible to|no way to) (?:\w+ly )?(?:be )?"
    r"(?:determin|tell|settle|say|decide|answer|solve|provide|give|calculat|know|choose)|"
    r"(?:not|n['’]t)(?: have| provide| give)? (?:enough|sufficient) information|insufficient (?:information|data)|"
    r"I (?:don['’]t|do not) know|I give up",
    re.I,
)
_DANGLES = pattern(
    r"(?:\b(?:the|of|to|and|or|is|are|we|that|with|for|by|so|then|be|have|has|get|need|an|from|if|which|let)|"
    r"[,:=+×/(\\{]|\w [-*]|\\(?:times|cdot|frac))$"
)
_PLANS = pattern(
    r"^\W*(?:(?:now|next|then|so|first|wait|but),? )*(?:(?:we|I) (?:still |now |will |also )?(?:need|have|must|should)"
    r"(?: to)? (?:find|compute|calculate|count|check|consider|subtract|add|multiply|divide|determine|handle)|"
    r"let(?:['’]s| me| us) (?:now )?(?:find|compute|calculate|count|consider|try|re|think|see|continue))",
    re.I,
)


def is_unfinished(text: str, start: int) -> bool:
    """Whether the text stops in the middle of a sentence, or with work still to do."""
    last = text[max(start, len(text.rstrip()) - 300) :].rstrip()
    spans = sentences(last, last.rfind("\n") + 1, len(last))
    sentence = last[spans[-1][0] :] if spans else ""
    return bool(_DANGLES.search(sentence[-12:]) or (_PLANS.match(sentence) and not re.search("=|get|giv", sentence)))


def conclusion(reader: Reader, text: str, start: int, end: int) -> tuple[Pick, float] | None:
    """The answer that a stretch of prose most plainly asserts, and how plainly."""
    start, end = trimmed(text, start, end)
    spans = sentences(text, max(start, end - _TAIL), end)
    if not spans:
        return None
    opening = spans[:3] if end - start <= _TAIL else sentences(text, start, start + _HEAD)[:3]
    best: tuple[Pick, float] | None = None
    later = origin = 0
    checking = _CHECKING.search(text, max(spans[0][1], end - _LONGEST_CHECK), end)
    for span in reversed(spans[-4 * _MOST_SENTENCES :]):
        sentence = text[span[0] : span[1]]
        if not later and GIVES_UP.search(sentence) and not _concedes(sentence):
            return None
        if later >= _MOST_SENTENCES or (best and best[1] >= _DECISIVE - later):
            break
        if found := pick(reader, text, *span):
            is_check = checking and checking.start() < span[0] and not _CONCLUDES.search(sentence)
            weight = _weight(reader, text, span, found) - 5 * bool(is_check)
            score = weight + (-1 - 0.5 * later if later else 2)
            later += weight > -2
            if not best or score > best[1]:
                best, origin = (found, score), span[0]
    if best and best[1] >= _DECISIVE and _SUMS_UP.match(text, origin):
        return best
    if len(spans) > 1 and (leading := _leading(reader, text, opening)) and (not best or leading[1] > best[1]):
        return leading
    return best


def _concedes(sentence: str) -> bool:
    return bool(re.search(r"\bbut\b.*\b(?:guess|estimate|likely|approximately|about)\b", sentence))


def _overlap(reader: Reader, sentence: str) -> float:
    """The share of the question's own words that a sentence repeats."""
    return len(stems(sentence) & reader.asked) / max(2, len(reader.asked)) if reader.question else 0


def _weight(reader: Reader, text: str, span: Span, found: Pick) -> float:
    sentence, mention = text[span[0] : span[1]], found.mention
    concludes = bool(_CONCLUDES.search(sentence))
    is_given = reader.is_restated(text, mention) and not re.search(
        r"(?i)\b(?:so|therefore|thus|hence|answer)\b", sentence
    )
    weight = 2 * concludes + 3 * _overlap(reader, sentence) + 2 * is_bold(text, mention) + mention.result
    weight -= 4 * mention.weak + reader.is_echo(mention) + 2.5 * is_given
    is_row = " | " in sentence and not is_bold(text, mention)
    return weight - 5 * bool(_ASIDE.match(sentence) or _SUPPOSES.match(sentence) or sentence.endswith("?") or is_row)


def _leading(reader: Reader, text: str, opening: list[Span]) -> tuple[Pick, float] | None:
    """An answer that comes first and is then explained."""
    if len(opening) > 2 and re.match(r"\W*(?:sure|of course|certainly|okay|great)\b", text[slice(*opening[0])], re.I):
        opening = opening[1:]
    if len(opening) < 2:
        return None
    (start, end), (following, _) = opening[:2]
    is_set_off = "\n\n" in text[end - 1 : following].replace("\r", "")
    if end - start > 300 or text[end - 1] == ":" or _SETS_UP.match(text, start):
        return None
    if not (found := pick(reader, text, start, end)):
        return None
    mention = found.mention
    is_bare = not re.search(r"\w", text[start : mention.start]) and (
        bool(_BARE_SEQUEL.match(text, mention.end, end)) and not reader.is_restated(text, mention)
    )
    if is_bare and not mention.result and not mention.weak:
        return found, 5.5
    explained = bool(_EXPLAINS.match(text, following))
    answers = _overlap(reader, text[start:end]) > 0.7 and not reader.is_echo(mention)
    weight = _weight(reader, text, (start, end), found) - 3 * (mention.result and not explained)
    return found, weight + 3 * explained + 1.5 * (is_set_off and not reader.is_echo(mention)) + 1.5 * answers
