"""Numbers with arrows that count shaded cells."""

from stumper.pencil.clues import ARROWS, UNKNOWN, Look, Pointer, pointers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import FALSE, exactly
from stumper.pencil.genre import rule
from stumper.pencil.grid import DIRECTIONS, Grid, mask_of
from stumper.pencil.puzzle import Puzzle


def _look(clue: Pointer) -> Look:
    if clue.direction is None:
        return Look(str(clue.number), str(clue.number))
    return Look(f"{clue.number}{ARROWS[clue.direction]}", str(clue.number), arrow=clue.direction)


ARROW_NUMBERS = pointers(_look, "2^, 2v, 2< and 2> point up, down, left and right, and ? is a number that is not given")


@rule(
    "A number counts the shaded cells in its arrow's direction, as far as the side of the grid.",
    "An arrow points at too many shaded cells or too few",
)
def arrow_count(p: Puzzle) -> Constraints:
    for cell, (direction, number) in p.clues.items():
        if number != UNKNOWN and direction is not None:
            yield Holds(exactly(number, map(p.shaded, p.grid.ray(cell, direction))), [cell])
        elif number != UNKNOWN:
            yield Holds(FALSE, [cell])


def true_arrow(grid: Grid, shaded: int, cell: int, roll: int) -> Pointer:
    """An arrow for a cell. One that sees more shaded cells says more, so it is likelier."""
    rays = {way: mask_of(ray) for way in DIRECTIONS if len(ray := grid.ray(cell, way)) > 1}
    ways = [way for way, ray in rays.items() for _ in range(1 + (ray & shaded).bit_count() ** 2)]
    way = ways[roll % len(ways)]
    return Pointer(way, (rays[way] & shaded).bit_count())
