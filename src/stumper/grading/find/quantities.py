"""Reads numbers, formulas and collections of them."""

import re
from functools import cached_property

from stumper.grading.find.formulas import formulas
from stumper.grading.find.reader import Mention, Reader
from stumper.grading.find.sentences import trimmed
from stumper.grading.maths import numerals
from stumper.grading.maths.chains import claim, is_rounding
from stumper.grading.maths.compare import same
from stumper.grading.maths.parser import read
from stumper.grading.maths.scalars import Comparison
from stumper.grading.maths.tree import Node, Unreadable, is_constant, number, variables, walk

_HAS_NUMBER = re.compile(rf"[\dπ∞½-¾¼\\]|\b(?:{'|'.join(numerals.SMALL)}|pi|infinity|dozen|hundred|thousand)\b", re.I)
_PLAIN_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|[a-z]+")
_NONE = re.compile(r"\b(?:there (?:are|is|were) (?:no|none)\b|none of the)", re.I)
_JOINS = re.compile(r"(?:[\s$*,;]|\\[()\[\]]|\\q?quad)*+(?:(and|or)\b)?(?:[\s$*•]|\\[()\[\]]|- )*+")
_LEADS_TO_BOX = re.compile(
    r"(?:^|[$=&\n:]|\\[(\[]|[a-z]{2} )(?P<left>(?:(?![a-z]{2} [\d(CP])[^$=&\n:]){1,300}?)&?(?P<sign>=|≈|"
    r"\\approx)\s{0,3}\$?$"
)
_FOLLOWS_BOX = re.compile(r"\}\s?=\s?(?P<right>[\d,{}]+)(?:\s?(?:\.?\$|\\[)\]])|\.(?!\d)|\s*$)")


class Quantities(Reader):
    """`shape` is `number`, `formula`, `pair` (a tuple, interval or matrix), `region` or `list`."""

    def __init__(self, question: str, shape: str, terms: Comparison, *, strict: bool) -> None:
        super().__init__(question)
        self.shape, self.terms, self.strict = shape, terms, strict
        self.several = shape in ("list", "region")

    def whole(self, text: str, start: int, end: int) -> Mention | None:
        start, end = trimmed(text, start, end, ' \t\r\n*"“”`')
        end -= text.endswith(".", start, end) and not text.endswith("right.", start, end)
        start, end = trimmed(text, start, end, ' *"“”`')
        written = text[start:end]
        if self.shape == "number" and re.fullmatch(r"-?\d+,\d\d?", written):  # A decimal comma.
            written = written.replace(",", ".")
        elif self.shape != "number" and re.fullmatch(r"-?\d+(?:,[1-9]\d\d)+", written):
            written = written.replace(",", ", ")
        value = read(written)
        if not value or not self.fits(value) or any(_is_prose(part) for part in (value, *value.args[-1:])):
            return None
        if self.shape == "number" and value.op == "list" and not all(_is_bare(each) for each in value.args):
            return None
        return self.exclaimed(text, Mention(start, end, value))

    def fits(self, value: Node) -> bool:
        if value.op == "number":
            return True
        if self.shape == "number" or value.op == "unit":
            return (
                any(
                    part.op in ("number", "base", "clock") or part.text in ("pi", "e", "infinity")
                    for part in walk(value)
                )
                or value.text == "i"
            )
        return value.op != "words"

    def exclaimed(self, text: str, mention: Mention) -> Mention:
        """A sentence that ends in "42!" may be a factorial or an exclamation, so either reading will do."""
        value = mention.value
        if self.strict or not value or value.text != "factorial" or value.args[0].op != "number":
            return mention
        if not re.match(r"!\**(?:\s*$|\s*\n| [^a-z=])", text[mention.end - 1 : mention.end + 5]):
            return mention
        return mention._replace(value=Node("chain", (value, value.args[0]), "≈"))

    def mentions(self, text: str, start: int, end: int) -> list[Mention]:
        if self.shape == "number" and not _HAS_NUMBER.search(text, start, end):
            none = _NONE.search(text, start, end) if self.ask.lower().startswith("how many") else None
            return [Mention(*none.span(), number(0), weak=True)] if none else []
        found = [
            self.exclaimed(text, each) for each in formulas(text, start, end) if not each.value or self.fits(each.value)
        ]
        found = [each._replace(weak=True) if each.value and not self.has_shape(each.value) else each for each in found]
        return self.gathered(text, found) if self.shape in ("list", "region", "pair") else found

    def has_shape(self, value: Node) -> bool:
        last = claim(value).values[0]
        if self.shape == "number":
            return is_constant(last)
        if self.shape == "formula":
            return bool(variables(value)) and value.op not in ("variable", "apply")
        if self.shape == "list":
            return not (value.op in ("variable", "apply", "tuple") and variables(value))
        return value.op == "chain" or (
            value.op not in ("variable", "apply")
            and not is_constant(last)
            and not all(part.op == "variable" for part in value.args)
        )

    def gathered(self, text: str, found: list[Mention]) -> list[Mention]:
        """Joins "x = 2, x = 3 and x = 5" into one answer."""
        groups: list[list[Mention]] = []
        for mention in found:
            last = groups[-1][-1] if groups else None
            if last and last.value and mention.value and _JOINS.fullmatch(text, last.end, mention.start):
                groups[-1].append(mention)
            else:
                groups.append([mention])
        return [self.joined(group, text) if len(group) > 1 else group[0] for group in groups]

    def joined(self, mentions: list[Mention], text: str = "") -> Mention:
        start, end = mentions[0].start, mentions[-1].end
        if not all(each.value for each in mentions):
            return Mention(start, end, None)
        members = [part for each in mentions for part in (each.value.args if each.value.op == "list" else [each.value])]
        joint = "or" if " or " in text[start:end] else "and" if " and " in text[start:end] else ","
        return Mention(start, end, Node("list", tuple(members), joint))

    def in_context(self, text: str, boxed: Mention, opening: int) -> Mention:
        """A box at the end of "C(11,2) = …" is part of that chain."""
        before = text[max(0, opening - 320) : opening]
        if self.shape != "number" or not boxed.value or not is_constant(boxed.value):
            return boxed
        if "mod" in before[-100:] or "mod" in text[boxed.end : boxed.end + 30] or boxed.value.op == "base":
            return boxed
        if before.rstrip(" $\n").endswith(("=", "≈", "approx")) and (lead := _LEADS_TO_BOX.search(before)):
            left = read(lead["left"])
            if left and is_constant(left) and left.op not in ("number", "unit"):
                sign = "=" if lead["sign"] == "=" else "≈"
                return boxed._replace(value=Node("chain", (left, boxed.value), sign))
        if (sequel := _FOLLOWS_BOX.match(text, boxed.end)) and (right := read(sequel["right"])):
            return boxed._replace(value=Node("chain", (boxed.value, right), "="))
        return boxed

    def agree(self, first: Mention, second: Mention) -> bool:
        if not first.value or not second.value:
            return False
        terms = Comparison(budget=self.terms.budget, modulo=self.terms.modulo)
        a, b = claim(first.value).values[0], claim(second.value).values[0]
        try:
            if same(first.value, second.value, terms) or same(second.value, first.value, terms):
                return True
            return is_constant(a) and is_constant(b) and (is_rounding(a, b, terms) or is_rounding(b, a, terms))
        except Unreadable:
            return False

    @cached_property
    def given(self) -> set[str]:
        words = _PLAIN_NUMBER.findall(self.question.lower())
        return {str(numerals.SMALL.get(word, word.replace(",", ""))) for word in words}

    def is_echo(self, mention: Mention) -> bool:
        value = mention.value
        while value and value.op in ("unit", "percent", "degrees"):
            value = value.args[0]
        return bool(value) and value.op == "number" and not mention.result and value.text in self.given


def _is_prose(value: Node) -> bool:
    """Whether words were read as a unit of something that cannot have one, as in "I think"."""
    return value.op == "unit" and value.args[0].op in ("variable", "words") and value.args[0].text != "pi"


def _is_bare(value: Node) -> bool:
    return value.op == "chain" or is_constant(value)
