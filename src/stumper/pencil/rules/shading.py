"""Rules about shaded cells."""

from stumper.pencil.constraints.connectivity import connected
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import in_sight, not_all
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


@rule(
    "A number counts the unshaded cells that it sees along its row and column, itself included. "
    "A shaded cell blocks the view.",
    "A number sees too many cells or too few",
)
def view_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        rays = [[p.unshaded(seen) for seen in p.grid.ray(cell, direction)] for direction in DIRECTIONS]
        yield Holds(in_sight(number - 1, rays), [cell])
