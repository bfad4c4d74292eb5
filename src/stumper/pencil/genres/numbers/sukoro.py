"""Sukoro: joined numbers that each count their neighbours."""

from stumper.pencil.clues import numbers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import all_of, exactly, implies, not_all
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import members
from stumper.pencil.layers import written
from stumper.pencil.making.recipe import Canvas, Recipe
from stumper.pencil.making.squares import Numbers, solution_of, values_of
from stumper.pencil.notation.codecs import Spaced
from stumper.pencil.notation.sections import CLUES, Cells
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.numbers import numbered, numbers_connected


@rule(
    "A number says how many of the cells that share a side with it have a number.",
    "A number has too many neighbours or too few",
)
def neighbour_count(p: Puzzle) -> Constraints:
    for cell, others in p.grid.neighbours.items():
        around = [numbered(p, other) for other in others]
        counts = (implies(p.marks.holds(cell, number), exactly(number, around)) for number in range(1, 5))
        yield Holds(all_of(counts), [cell])


@rule("Equal numbers never share a side.", "Two equal numbers share a side")
def unlike_numbers(p: Puzzle) -> Constraints:
    for pair in p.grid.pairs:
        yield Holds(all_of(not_all(p.marks.has(cell, value) for cell in pair) for value in range(4)))


def planted(canvas: Canvas) -> Numbers:
    """Numbers spread from one cell, as joining up scattered ones takes the solver long."""
    grid, rng = canvas.grid, canvas.rng
    p, rings = Puzzle(GENRE, grid, {}), grid.layers(1 << rng.choice(grid.cells), grid.mask)
    wishes = [fact for ring in rings for fact in rng.shuffled(members(ring * p.marks.stack))]
    return {cell: int(value) for cell, value in values_of(p, solution_of(canvas, p, wishes) or 0).items()}


GENRE = Genre(
    name="sukoro",
    title="Sukoro",
    goal="Write a number from 1 to 4 in some cells.",
    rules=(neighbour_count, unlike_numbers, numbers_connected),
    clues=numbers(1, 4),
    marks=written(lambda p: 4),
    url=(Spaced("a"),),
    file=(CLUES, Cells(marks=True, empty="-")),
    recipe=Recipe(
        start=planted, given=lambda canvas, numbers, dice: {"clues": numbers}, thinned_by=(), density=0.22, side=8
    ),
    example="4/4/a2e3a23e",
)
