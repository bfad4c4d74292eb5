"""Heyawake: shade so that no open stretch crosses two walls."""

from itertools import pairwise

from stumper.pencil.clues import in_corner, numbers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import any_of, exactly
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import SHADING_OVER_CLUES
from stumper.pencil.notation.codecs import Spaced, Walls
from stumper.pencil.notation.sections import MARKS, ROOM_CLUES, EdgeJottings, Rooms
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.shading import shaded_apart, unshaded_connected


@rule("A number says how many cells of its room are shaded.", "A room has too many shaded cells or too few")
def room_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        room = p.rooms[p.room_of[cell]]
        yield Holds(exactly(number, map(p.shaded, room)), room)


@rule("No straight run of unshaded cells crosses two walls.", "A run of unshaded cells crosses two walls")
def short_runs(p: Puzzle) -> Constraints:
    for line in (*p.grid.rows, *p.grid.columns):
        walls = [index for index, pair in enumerate(pairwise(line)) if pair in p.walls]
        for first, second in pairwise(walls):
            yield Holds(any_of(map(p.shaded, line[first : second + 2])))


GENRE = Genre(
    name="heyawake",
    title="Heyawake",
    goal="Shade some cells. A cell with a number may be shaded too.",
    rules=(shaded_apart, unshaded_connected, room_count, short_runs),
    clues=numbers(0, look=in_corner),
    marks=SHADING_OVER_CLUES,
    url=(Walls(), Spaced(by_room=True)),
    file=(Rooms(), ROOM_CLUES, MARKS, EdgeJottings()),
    brush="checkered",
    example="4/4/mr8u3oh1i00g",
)
