"""Rules about shaded cells."""

from stumper.pencil.constraints.connectivity import connected
from stumper.pencil.constraints.kinds import Constraints, Fresh, Holds
from stumper.pencil.constraints.terms import exactly, implies, in_sight, not_all
from stumper.pencil.genre import rule
from stumper.pencil.grid import DIRECTIONS
from stumper.pencil.puzzle import Puzzle


@rule("No two shaded cells share a side.", "Two shaded cells share a side")
def shaded_apart(p: Puzzle) -> Constraints:
    for a, b in p.grid.pairs:
        yield Holds(not_all([p.shaded(a), p.shaded(b)]))


@rule("No 2×2 block is wholly shaded.", "A 2×2 block is wholly shaded")
def no_shaded_block(p: Puzzle) -> Constraints:
    for block in p.grid.blocks:
        yield Holds(not_all(map(p.shaded, block)))


@rule("No 2×2 block is wholly unshaded.", "A 2×2 block is wholly unshaded")
def no_unshaded_block(p: Puzzle) -> Constraints:
    for block in p.grid.blocks:
        yield Holds(not_all(map(p.unshaded, block)), block)


@rule("The shaded cells form one group, joined through their sides.", "Some shaded cells are cut off from the rest")
def shaded_connected(p: Puzzle) -> Constraints:
    yield connected(p, shaded=True)


@rule("The unshaded cells form one group, joined through their sides.", "Some unshaded cells are cut off from the rest")
def unshaded_connected(p: Puzzle) -> Constraints:
    yield connected(p, shaded=False, apart=shaded_apart in p.rules)


def no_checkerboard(p: Puzzle, fresh: Fresh) -> Constraints:
    """A lemma for genres where two colours that cross at a corner would cut one of them in two."""
    for block in p.grid.blocks:
        for a, b, c, d in (block, block[::-1]):
            yield Holds(not_all([p.shaded(a), p.unshaded(b), p.shaded(c), p.unshaded(d)]), block)


@rule("Each shaded cell shares a side with exactly one other.", "Shaded cells do not make a domino")
def dominoes(p: Puzzle) -> Constraints:
    for cell, others in p.grid.neighbours.items():
        yield Holds(implies(p.shaded(cell), exactly(1, map(p.shaded, others))))


@rule(
    "Each group of shaded cells, joined through their sides, is a filled rectangle or square.",
    "A shaded group is not a rectangle",
)
def shaded_rectangles(p: Puzzle) -> Constraints:
    # Any other shape has an inner corner.
    for block in p.grid.blocks:
        for corner in block:
            yield Holds(not_all(p.unshaded(cell) if cell == corner else p.shaded(cell) for cell in block), block)


@rule(
    "A number counts the unshaded cells that it sees along its row and column, itself included. "
    "A shaded cell blocks the view.",
    "A number sees too many cells or too few",
)
def view_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        rays = [[p.unshaded(seen) for seen in p.grid.ray(cell, direction)] for direction in DIRECTIONS]
        yield Holds(in_sight(number - 1, rays), [cell])
