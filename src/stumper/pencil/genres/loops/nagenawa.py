"""Nagenawa: rectangular loops that visit a given number of cells in each room."""

from stumper.pencil.clues import in_corner, numbers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import exactly
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import LINES
from stumper.pencil.making.loops import numbered_rooms, patchwork
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.making.rings import Ring, covered, crossing_merit, relaid, with_rings
from stumper.pencil.notation.codecs import Spaced, Walls
from stumper.pencil.notation.sections import ROOM_CLUES, Jottings, Lines, Rooms
from stumper.pencil.puzzle import Given, Puzzle
from stumper.pencil.rules.rings import RINGS, RINGS_GOAL


@rule("A number says how many cells of its room are on a loop.", "The loops visit too many cells of a room or too few")
def visit_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        room = p.rooms[p.room_of[cell]]
        yield Holds(exactly(number, map(p.edges.visits, room)), room)


def counted_rooms(canvas: Canvas, rings: list[Ring], dice: Dice) -> Given:
    return numbered_rooms(canvas.grid, patchwork(canvas.grid, dice, covered(rings)), covered(rings))


def spread(canvas: Canvas, rings: list[Ring]) -> int:
    """The loops should leave about a quarter of the cells free, and cross."""
    return crossing_merit(canvas, rings) - abs(covered(rings).bit_count() - 3 * len(canvas.grid.cells) // 4) // 2


GENRE = Genre(
    name="nagenawa",
    title="Nagenawa",
    goal=f"{RINGS_GOAL} They may cross walls, and need not visit every cell.",
    rules=(*RINGS, visit_count),
    clues=numbers(0, look=in_corner),
    edges=LINES,
    url=(Walls(), Spaced(by_room=True)),
    file=(Rooms(), ROOM_CLUES, Lines(), Jottings("0")),
    paper="dashed",
    recipe=Recipe(
        start=with_rings,
        merit=spread,
        sweeps=1,
        change=relaid,
        given=counted_rooms,
        thinned_by=(visit_count,),
        density=0.2,
        side=8,
        largest=12,
    ),
    example="5/5/7ku2kedk330561",
)
