"""Norinori: dominoes, two cells to a room."""

from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import exactly, implies
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import SHADING
from stumper.pencil.notation.codecs import Walls
from stumper.pencil.notation.sections import MARKS, Rooms
from stumper.pencil.puzzle import Puzzle


@rule("Each room has exactly two shaded cells.", "A room does not have two shaded cells")
def two_per_room(p: Puzzle) -> Constraints:
    for room in p.rooms:
        yield Holds(exactly(2, map(p.shaded, room)), room)


@rule("Each shaded cell shares a side with exactly one other, in any room.", "Shaded cells do not make a domino")
def dominoes(p: Puzzle) -> Constraints:
    for cell, others in p.grid.neighbours.items():
        yield Holds(implies(p.shaded(cell), exactly(1, map(p.shaded, others))))


GENRE = Genre(
    name="norinori",
    title="Norinori",
    goal="Shade some cells.",
    rules=(two_per_room, dominoes),
    marks=SHADING,
    url=(Walls(),),
    file=(Rooms(), MARKS),
    brush="domino",
    example="4/4/i401so",
)
