"""Shakashaka: black triangles that leave white rectangles."""

from itertools import groupby

from stumper.pencil.clues import UNKNOWN, Clues, digits, hexadecimal, on_block
from stumper.pencil.constraints.kinds import Constraints, Holds, Patterns, Table
from stumper.pencil.constraints.terms import FALSE, exactly, none_of
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import DOWN, LEFT, RIGHT, UP
from stumper.pencil.layers import CellLayer
from stumper.pencil.notation.codecs import Fused
from stumper.pencil.notation.sections import CLUES, Cells
from stumper.pencil.puzzle import Puzzle

CORNERS = ("SW", "SE", "NE", "NW")
COVERING = {UP: (2, 3), DOWN: (0, 1), LEFT: (0, 3), RIGHT: (1, 2)}
"""The triangles that cover each side of a cell."""
EIGHTHS = ((DOWN, RIGHT), (LEFT, DOWN), (UP, LEFT), (RIGHT, UP))
"""Clockwise round a corner, the two sides of each of its cells that meet there."""


def square_angles(white: list[bool]) -> bool:
    start = white.index(False) if False in white else 0
    return all(len(list(run)) in (2, 4, 8) for light, run in groupby(white[start:] + white[:start]) if light)


ANGLES = Patterns(8, square_angles)


@rule("Every white area is a rectangle, upright or at 45 degrees.", "A white area is not a rectangle")
def white_rectangles(p: Puzzle) -> Constraints:
    # An area is a rectangle exactly when every angle on its outline is a right angle or a straight one.
    white = {
        (cell, side): none_of(p.marks.has(cell, value) for value in values)
        for cell in p.grid.cells
        if cell not in p.clues
        for side, values in COVERING.items()
    }
    for cells in map(p.grid.round_corner, p.grid.corners):
        eighths = [white.get((cell, side), FALSE) for cell, sides in zip(cells, EIGHTHS, strict=True) for side in sides]
        yield Table(eighths, ANGLES, p.grid.inside.intersection(cells).difference(p.clues))


@rule("A number says how many cells beside its block hold triangles.", "A block has too many triangles or too few")
def triangle_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        yield Holds(exactly(number, map(p.marks.filled, p.grid.neighbours[cell])), [cell])


BLOCKS = Clues(
    values=[UNKNOWN, *range(5)],
    url=hexadecimal,
    file=lambda clue: digits(clue) or "5",
    look=on_block,
    legend="[2] is a black block with a number, and [] is one without",
)
GENRE = Genre(
    name="shakashaka",
    title="Shakashaka",
    goal="Put black triangles in some white cells. Each fills half of its cell.",
    rules=(triangle_count, white_rectangles),
    clues=BLOCKS,
    marks=CellLayer(
        "triangle", "triangle", CORNERS, "NW, NE, SW and SE are triangles, named for the corner that is black"
    ),
    url=(Fused(),),
    file=(CLUES, Cells(marks=True, tokens=("2", "3", "4", "5"))),
    paper="dashed",
    example="4/4/.mbk",
)
