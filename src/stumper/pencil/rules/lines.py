"""Rules about lines and loops."""

from stumper.pencil.constraints.connectivity import linked
from stumper.pencil.constraints.kinds import Constraint, Constraints, Holds
from stumper.pencil.constraints.terms import FALSE, all_of, any_of, at_most
from stumper.pencil.genre import rule
from stumper.pencil.puzzle import Puzzle


def cell_at(p: Puzzle, node: int) -> list[int]:
    """The cell to point at for a fault at a node. On a lattice the edges say where it is."""
    return [] if p.edges.layer.kind == "lattice" else [node]


def unbranched(p: Puzzle, node: int) -> Constraint:
    return Holds(at_most(2, p.edges.around(node)), cell_at(p, node))


def passes_through(p: Puzzle, node: int) -> Constraint:
    """A line that comes to this node goes on."""
    edges = [edge for edge in p.edges.around(node) if edge != FALSE]
    return Holds(
        all_of(any_of(-edge if edge == way_in else edge for edge in edges) for way_in in edges), cell_at(p, node)
    )


@rule("The line never branches or crosses itself.", "The line branches or crosses itself")
def no_branch(p: Puzzle) -> Constraints:
    return (unbranched(p, node) for node in p.edges.nodes)


@rule("The line has no loose end.", "The line has a loose end")
def no_loose_end(p: Puzzle) -> Constraints:
    return (passes_through(p, node) for node in p.edges.nodes)


@rule("There is only one loop.", "Some of the line is cut off from the rest")
def one_loop(p: Puzzle) -> Constraints:
    yield linked(p)


@rule("The loop passes through every point that it could.", "The loop misses a point", when="f")
def full_loop(p: Puzzle) -> Constraints:
    for node in p.edges.nodes:
        yield Holds(p.edges.visits(node), cell_at(p, node))


SINGLE_LOOP = (no_branch, no_loose_end, one_loop)
