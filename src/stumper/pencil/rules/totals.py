"""Numbers outside the grid that count the shaded cells of a line."""

from stumper.pencil.clues import Clues, hexadecimal, plain
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import exactly
from stumper.pencil.genre import rule
from stumper.pencil.grid import MAX_SIDE, Grid, mask_of
from stumper.pencil.puzzle import Puzzle

TOTALS = Clues(values=range(MAX_SIDE + 1), url=hexadecimal, look=plain, on="outside")


@rule(
    "A number outside the grid counts the shaded cells of its row or column. A line with no number may have any.",
    "A line has too many shaded cells or too few",
)
def line_total(p: Puzzle) -> Constraints:
    for place, total in p.layer("totals").items():
        yield Holds(exactly(total, map(p.shaded, line := p.grid.facing(place))), line)


def totals_of(grid: Grid, shaded: int) -> dict[int, int]:
    return {place: (shaded & mask_of(grid.facing(place))).bit_count() for place in TOTALS.places(grid)}
