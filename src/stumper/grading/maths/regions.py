"""Subsets of the real line: intervals, inequalities, their unions and the like."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key
from itertools import islice, pairwise

from stumper.grading.maths import arithmetic
from stumper.grading.maths.arithmetic import Budget, Value, equal, less
from stumper.grading.maths.evaluate import Point, evaluate
from stumper.grading.maths.points import points
from stumper.grading.maths.tree import Node, Unreadable, variables, walk

Test = Callable[[Value], bool]
_INFINITY = Node("variable", (), "infinity")
_HOLDS: dict[str, Callable[[Value, Value], bool]] = {
    "<": less,
    ">": lambda a, b: less(b, a),
    "≤": lambda a, b: not less(b, a),
    "≥": lambda a, b: not less(a, b),
    "=": equal,
    "≠": lambda a, b: not equal(a, b),
}


def named_set(node: Node) -> Node:
    """The sets that have a name in words: "all real numbers" and "no solution"."""
    if node.op == "words" and re.fullmatch(r"(?:all |any )?real(?:s| numbers?| values?)", node.text):
        return Node("variable", (), "reals")
    if node.op == "words" and re.fullmatch(r"no (?:real )?(?:solution|root)s?|(?:the )?empty set", node.text):
        return Node("set")
    return node


def is_region(node: Node) -> bool:
    """Whether the tree can only be a region. "(1, 2)" may also be a point."""
    if node.op == "chain":
        return bool(set(node.text) & set("<>≤≥≠")) or ("∈" in node.text and is_region(node.args[-1]))
    if node.op == "list":
        return any(map(is_region, node.args))
    if node.op == "tuple":
        return len(node.args) == 2 and (node.text in ("(]", "[)") or _INFINITY in walk(node))
    return node.op in ("union", "intersection", "without", "such_that") or node.text == "reals"


def same_region(first: Node, second: Node, budget: Budget) -> bool:
    """Two regions are the same if they agree at each end point and between each pair of them."""
    for point in islice(points(first, second), 3):
        reader = _Reader(budget, point)
        in_first, in_second = reader.test(first), reader.test(second)
        budget.spend(40 * len(reader.ends) ** 2)
        ends = sorted(reader.ends, key=cmp_to_key(lambda a, b: less(b, a) - less(a, b))) or [0]
        between = [arithmetic.multiply(arithmetic.add(a, b), Fraction(1, 2)) for a, b in pairwise(ends)]
        beyond = [
            arithmetic.add(end, way * (1 + abs(arithmetic.real(end)))) for end, way in ((ends[0], -1), (ends[-1], 1))
        ]
        if any(in_first(probe) != in_second(probe) for probe in (*ends, *between, *beyond)):
            return False
    return True


class _Reader:
    """Turns a tree into a test of membership, and gathers its end points."""

    def __init__(self, budget: Budget, point: Point) -> None:
        self.budget, self.point = budget, point
        self.ends: list[Value] = []

    def end(self, node: Node) -> Value:
        value = evaluate(node.args[0] if node.op == "degrees" else node, self.budget, self.point)
        self.budget.spend(20 * arithmetic.cost(value))
        if _INFINITY not in walk(node):
            self.ends.append(value)
        return value

    def test(self, node: Node) -> Test:
        match node.op, node.args:
            case "variable", _ if node.text in ("reals", "R"):
                return lambda _: True
            case "tuple", (first, last):
                low, high = self.end(first), self.end(last)
                if not less(low, high):
                    raise Unreadable("the interval is empty")
                above, below = _HOLDS["<" if node.text[0] == "(" else "≤"], _HOLDS["<" if node.text[1] == ")" else "≤"]
                return lambda x: above(low, x) and below(x, high)
            case "set", members:
                values = [self.end(member) for member in members]
                return lambda x: any(equal(x, value) for value in values)
            case "such_that", (_, conditions):
                return self.test(conditions)
            case "chain", (_, region) if node.text == "∈" or (node.text == "=" and region.op in ("tuple", "union")):
                return self.test(region)
            case "chain", _:
                return self.inequality(node)
            case "without", (whole, *parts):
                inside, outside = self.test(whole), [self.test(part) for part in parts]
                return lambda x: inside(x) and not any(test(x) for test in outside)
            case "union" | "intersection" | "list", parts:
                return self.combined(node, [self.test(part) for part in parts])
        return self.test(Node("set", (node,)))

    def combined(self, node: Node, tests: list[Test]) -> Test:
        def in_all(x: Value) -> bool:
            return all(test(x) for test in tests)

        conditions = [part for part in node.args if part.op == "chain"]
        if len({_subject(part) for part in conditions}) > 1:
            raise Unreadable("it constrains several things")
        # "x < 1 and x > 3" is loose talk for a union: nothing meets both.
        if node.op == "list" and node.text != "or" and len(conditions) == len(tests):
            self.budget.spend(40 * len(self.ends) ** 2)
            near = [arithmetic.add(end, Fraction(way, 10**9)) for end in self.ends for way in (-1, 1)]
            if any(map(in_all, near)):
                return in_all
        return in_all if node.op == "intersection" else lambda x: any(test(x) for test in tests)

    def inequality(self, node: Node) -> Test:
        subject = _subject(node)
        if not set(node.text) <= set(_HOLDS):
            raise Unreadable("it is not an inequality")
        values = [None if part == subject else self.end(part) for part in node.args]
        is_size = subject.op == "call"
        if is_size:
            self.ends += [arithmetic.multiply(-1, value) for value in values if value is not None]

        def holds(x: Value) -> bool:
            filled = [(abs(arithmetic.real(x)) if is_size else x) if value is None else value for value in values]
            return all(_HOLDS[sign](a, b) for sign, (a, b) in zip(node.text, pairwise(filled), strict=True))

        return holds


def _subject(chain: Node) -> Node:
    """What an inequality is about: x, f(x) or |x|."""
    parts = chain.args[1:2] if len(chain.args) == 3 else chain.args
    for part in parts:
        inner = part.args[0] if (part.op, part.text) == ("call", "abs") else part
        if inner.op in ("variable", "apply", "words") and variables(inner):
            return part
    raise Unreadable("it is not solved for one variable")
