"""Whether an answer means the same as a gold, whatever their shapes."""

import re
from collections.abc import Sequence

from stumper.grading.maths import arithmetic
from stumper.grading.maths.chains import Claim, claim, is_equality, is_label, standing
from stumper.grading.maths.matrices import worked_out
from stumper.grading.maths.points import difference, proportion
from stumper.grading.maths.regions import is_region, same_region
from stumper.grading.maths.scalars import Comparison, same_scalar
from stumper.grading.maths.tree import COLLECTIONS, Node, TooBig, Unreadable, renamed, variables, walk
from stumper.grading.patterns import pattern

ASKS_FOR_ORDER = pattern(
    r"\b(?:(?<!any )order(?! to\b| does)|sort(?:ed)?|respectively|(?:least|smallest|greatest|largest) to)\b", re.I
)
_FLIPPED = str.maketrans("<>≤≥", "><≥≤")


def same(answer: Node, gold: Node, terms: Comparison) -> bool:
    """Raises Unreadable when it cannot tell."""
    terms.budget.spend(10)
    if answer == gold:
        return True
    if answer.op == gold.op == "number":
        return same_scalar(answer, gold, terms)
    if answer.op == "either":
        return any(_surely(reading, gold, terms) for reading in answer.args)
    if is_region(answer) or is_region(gold):
        try:
            return same_region(answer, gold, terms.budget) and not _about_other_axes(answer, gold)
        except Unreadable:
            terms.budget.spend(10)
    answer, gold = (_both_signs(worked_out(each, terms.budget)) for each in (answer, gold))
    if "list" not in (answer.op, gold.op) and "chain" in (answer.op, gold.op):
        return _same_statement(answer, gold, terms)
    if answer.op in COLLECTIONS or gold.op in COLLECTIONS:
        return _same_collection(answer, gold, terms)
    if answer.op == gold.op == "ratio" and len(answer.args) == len(gold.args):
        shares = [[Node("divide", (part, each.args[-1])) for part in each.args] for each in (answer, gold)]
        return _in_order(shares[0], shares[1], terms)
    return same_scalar(answer, gold, terms)


def in_the_golds_parameter(answer: Node, gold: Node, question: str) -> Node:
    """A family such as 2kπ may use any letter that the question has not given a meaning."""
    own, other = (variables(claim(each).values[0]) for each in (answer, gold))
    if not question or len(own - other) != 1 or len(other - own) != 1:
        return answer
    (letter,), (wanted,) = own - other, other - own
    is_free = len(letter) == len(wanted) == 1 and not re.search(
        rf"(?<![A-Za-z\\])[{letter}{wanted}](?![a-z]{{2}})", question
    )
    return renamed(answer, "variable", {letter: wanted}) if is_free and (letter + wanted).isascii() else answer


def _surely(answer: Node, gold: Node, terms: Comparison) -> bool:
    try:
        return same(answer, gold, terms)
    except TooBig:
        raise
    except Unreadable:
        return False


def _both_signs(node: Node) -> Node:
    """1 ± √2 as a list of two, and likewise inside a list or a set."""
    if node.op in ("list", "set"):
        members = [_both_signs(member) for member in node.args]
        return node._replace(args=tuple(each for m in members for each in (m.args if m.text == "±" else (m,))))
    if node.op == "chain" and node.args[-1].op == "set":
        return node._replace(args=tuple(map(_both_signs, node.args)))
    if not any(part.op == "either_sign" for part in walk(node)):
        return node
    return Node("list", (_with_sign(node, "+"), _with_sign(node, "-")), "±")


def _with_sign(node: Node, sign: str) -> Node:
    args = tuple(_with_sign(arg, sign) for arg in node.args)
    if node.op == "either_sign":
        return args[0] if node.text == sign else Node("negate", args)
    return node._replace(args=args)


def _about_other_axes(answer: Node, gold: Node) -> bool:
    """x = 3 and y = 3 are different lines, though k = 3 and n = 3 are the same answer."""
    first, second = variables(answer), variables(gold)
    return len(first) == len(second) == 1 and first != second and first | second <= set("xyz")


def _same_statement(answer: Node, gold: Node, terms: Comparison) -> bool:
    moduli = [{part.text for part in walk(each) if part.text.startswith("mod ")} for each in (answer, gold)]
    if all(moduli) and moduli[0] != moduli[1]:
        return False
    if answer.op == gold.op == "chain" and _same_relation(answer, gold, terms):
        return True
    given, wanted = claim(answer), claim(gold)
    if any(each.op == "chain" for each in (*given.values, *wanted.values)):
        return False
    if given.label and wanted.label and _about_other_axes(given.label, wanted.label):
        return False
    if is_equality(gold) and not _gives_a_value(gold, wanted, terms):
        return False
    if is_equality(answer) and not given.label and variables(answer) and not variables(gold):
        return False
    values = _in_the_same_letters(given._replace(values=standing(answer, terms)), wanted).values
    return any(_surely(value, target, terms) for value in values for target in standing(gold, terms))


def _gives_a_value(gold: Node, wanted: Claim, terms: Comparison) -> bool:
    """Whether the gold's right side is an answer on its own: "k = 3" but not "2x + z = 1"."""
    if not wanted.label:
        return not variables(gold)
    asked = len(variables(wanted.label)) > 1 and re.search(r"(?i)\b(?:value|find|compute|what)\b", terms.question)
    return is_label(wanted.label) or bool(asked and not re.search(r"(?i)equation|line|plane|curve", terms.question))


def _in_the_same_letters(given: Claim, wanted: Claim) -> Claim:
    """f(m) = 2m is f(n) = 2n."""
    if not (given.label and wanted.label and given.label.op == wanted.label.op == "apply"):
        return given
    pairs = zip(given.label.args, wanted.label.args, strict=False)
    names = {own.text: other.text for own, other in pairs if own.op == other.op == "variable"}
    return given._replace(values=tuple(renamed(value, "variable", names) for value in given.values))


def _same_relation(answer: Node, gold: Node, terms: Comparison) -> bool:
    """Whether one equation or inequality is a multiple of the other, or the same chain from either end."""
    ways = [answer, Node("chain", answer.args[::-1], answer.text[::-1].translate(_FLIPPED))]
    if len(gold.args) > 2 or len(answer.args) > 2:
        return any(way.text == gold.text and _in_order(way.args, gold.args, terms) for way in ways)
    if not variables(gold) or not variables(answer):
        return False
    for way in ways:
        if way.text == gold.text:
            try:
                ratio = proportion(difference(*way.args), difference(*gold.args), terms.budget)
                if ratio is not None and (gold.text in "=≠" or arithmetic.sign(ratio) > 0):
                    return True
            except Unreadable:
                return _in_order(way.args, gold.args, terms)
    return False


def _same_collection(answer: Node, gold: Node, terms: Comparison) -> bool:
    answer, gold = _as_tuple(answer, gold), _as_tuple(gold, answer)
    kinds = {answer.op, gold.op}
    if kinds == {"tuple"}:
        is_interval = len(gold.args) == 2 and "matrix" not in (answer.text, gold.text)
        nested = any(member.op == "tuple" for member in gold.args)
        if answer.text != gold.text and is_interval and not nested and "confidence" not in terms.question:
            return False
        return _in_order(answer.args, gold.args, terms)
    first, second = _members(answer), _members(gold)
    names, wanted = _names(first), _names(second)
    if names and wanted and set(names) == set(wanted):
        return _in_order([first[names.index(name)] for name in wanted], second, terms)
    if kinds == {"tuple", "list"} and not any(claim(each).values[0].op == "tuple" for each in (*first, *second)):
        listed = answer if answer.op == "list" else gold
        if listed.text in ("or", "±"):
            return False
        if answer.op == "list" and names and all(len(name) == 1 for name in names):
            first = [first[names.index(name)] for name in sorted(names)]
        return _in_order(first, second, terms)
    if "tuple" in kinds:
        first, second = ([each] if each.op == "tuple" else _members(each) for each in (answer, gold))
        if answer.op == "tuple" and answer.text == "[]" and not _names(second) and len(second) > 1:
            first = list(answer.args)
    first, second = _as_rows(first, second), _as_rows(second, first)
    if not kinds & {"list", "set"}:
        return answer.op == gold.op and _in_any_order(answer.args, gold.args, terms, repeats=answer.op != "without")
    in_letters = all(each.op in ("variable", "words") for each in second) and gold.text == ","
    if gold.op == "list" and gold.text == "," and (wanted or in_letters or ASKS_FOR_ORDER.search(terms.question)):
        return _in_order(first, second, terms)
    return _in_any_order(first, second, terms, repeats="set" not in kinds)


def _as_tuple(node: Node, other: Node) -> Node:
    """A matrix as its rows, a vector as its entries, and the point P(1, 2) as (1, 2)."""
    if is_equality(node) and other.op == "list" and (value := claim(node).values[0]).op in ("tuple", "set"):
        return value
    if node.op == "apply" and other.op == "tuple":
        return Node("tuple", node.args, "()")
    if node.op != "matrix" or node.text:
        return node
    if other.op != "matrix" and (len(node.args) == 1 or all(len(row.args) == 1 for row in node.args)):
        return Node("tuple", tuple(cell for row in node.args for cell in row.args), "matrix")
    return Node("tuple", node.args, "matrix")


def _members(node: Node) -> list[Node]:
    return list(node.args) if node.op in ("list", "set", "tuple") else [node]


def _labels(members: Sequence[Node]) -> list[str]:
    labels = [claim(member).label for member in members]
    return [label.text for label in labels if label and label.op in ("variable", "words")]


def _names(members: Sequence[Node]) -> list[str]:
    """The names in "x = 1, y = 2". Roots numbered x_1, x_2 have none, since their order is free."""
    names = [name.casefold() if len(name) > 1 else name for name in _labels(members)]
    numbered = len({name.partition("_")[0] for name in names}) == 1 and {n[-2:] for n in names} >= {"_1", "_2"}
    return names if len(set(names)) == len(members) > 1 and not numbered else []


def _as_rows(members: list[Node], others: list[Node]) -> list[Node]:
    """ "p = 5, q = 2; p = 7, q = 2" as two pairs, when the other side lists pairs."""
    labels = _labels(members)
    width = len(set(labels))
    if width < 2 or len(labels) != len(members) or not any(other.op == "tuple" for other in others):
        return members
    return [Node("tuple", tuple(members[start : start + width]), "()") for start in range(0, len(members), width)]


def _in_order(first: Sequence[Node], second: Sequence[Node], terms: Comparison) -> bool:
    return len(first) == len(second) and all(_surely(a, b, terms) for a, b in zip(first, second, strict=True))


def _in_any_order(first: Sequence[Node], second: Sequence[Node], terms: Comparison, *, repeats: bool) -> bool:
    if not repeats:
        first, second = list(dict.fromkeys(first)), list(dict.fromkeys(second))
    if len(first) != len(second):
        return False
    left = list(second)
    for member in first:
        found = member if member in left else next((each for each in left if _surely(member, each, terms)), None)
        if found is None:
            return False
        left.remove(found)
    return True
