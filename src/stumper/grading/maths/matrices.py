"""Sums, multiples and products of matrices, worked out entry by entry as trees."""

from functools import reduce

from stumper.grading.maths.arithmetic import Budget
from stumper.grading.maths.tree import Node, Unreadable, number

Rows = list[list[Node]]


def worked_out(node: Node, budget: Budget) -> Node:
    """A single matrix, if the tree is arithmetic on matrices. Otherwise the tree itself."""
    if node.op not in ("add", "multiply", "negate", "divide"):
        return node
    args = [worked_out(arg, budget) for arg in node.args]
    matrices = [[list(row.args) for row in arg.args] for arg in args if arg.op == "matrix"]
    if not matrices:
        return node
    scalars = [arg for arg in args if arg.op != "matrix"]
    if node.op == "negate":
        scalars = [Node("negate", (number(1),))]
    elif node.op == "divide" and args[1].op != "matrix":
        scalars = [Node("divide", (number(1), args[1]))]
    elif node.op == "divide" or (node.op == "add" and scalars) or len(matrices) > 4:
        raise Unreadable("the matrices do not fit together")
    budget.spend(sum(map(len, matrices[0])) ** len(matrices))
    try:
        rows = reduce(_sum if node.op == "add" else _product, matrices)
    except ValueError:
        raise Unreadable("the matrices do not fit together") from None
    scaled = ([Node("multiply", (*scalars, cell)) for cell in row] for row in rows)
    return Node("matrix", tuple(Node("tuple", tuple(row), "[]") for row in scaled))


def _sum(first: Rows, second: Rows) -> Rows:
    return [[Node("add", pair) for pair in zip(a, b, strict=True)] for a, b in zip(first, second, strict=True)]


def _product(first: Rows, second: Rows) -> Rows:
    columns = list(zip(*second, strict=True))
    return [[_dot(row, column) for column in columns] for row in first]


def _dot(row: list[Node], column: tuple[Node, ...]) -> Node:
    return Node("add", tuple(Node("multiply", pair) for pair in zip(row, column, strict=True)))
