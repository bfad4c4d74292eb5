"""Chocona: shaded rectangles, counted by room."""

from stumper.pencil.clues import in_corner, numbers
from stumper.pencil.genre import Genre
from stumper.pencil.layers import SHADING_OVER_CLUES
from stumper.pencil.making.floors import Plan, counts, random_rooms, rework, telling
from stumper.pencil.making.recipe import Canvas, Recipe
from stumper.pencil.making.shadings import are_rectangles, pack
from stumper.pencil.notation.codecs import Spaced, Walls
from stumper.pencil.notation.sections import MARKS, ROOM_CLUES, Rooms
from stumper.pencil.rules.rooms import room_count
from stumper.pencil.rules.shading import shaded_rectangles

SIZES = [(3, 3), (2, 3), (3, 2), (2, 2), (1, 4), (4, 1), (2, 2), (1, 3), (3, 1), (1, 2), (2, 1), (1, 1), (1, 1)]


def planted(canvas: Canvas) -> Plan:
    return pack(canvas, [*canvas.rng.shuffled(SIZES[:-2]), *SIZES[-4:]]), random_rooms(canvas, 3)


GENRE = Genre(
    name="chocona",
    title="Chocona",
    goal="Shade some cells. A cell with a number may be shaded too, and shaded groups may cross walls.",
    rules=(shaded_rectangles, room_count),
    clues=numbers(0, look=in_corner),
    marks=SHADING_OVER_CLUES,
    url=(Walls(), Spaced(by_room=True)),
    file=(Rooms(), ROOM_CLUES, MARKS),
    recipe=Recipe(
        start=planted,
        change=rework(lambda grid, shaded, rooms: are_rectangles(grid, shaded)),
        merit=telling,
        sweeps=10,
        given=counts,
    ),
    example="5/5/bdljedbs322131113",
)
