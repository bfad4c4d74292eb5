"""Slitherlink: one loop along the grid lines."""

from stumper.pencil.clues import numbers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import exactly
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import DOWN, LEFT, RIGHT, UP
from stumper.pencil.layers import FENCE
from stumper.pencil.making.loops import bend_fence, length, loop
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.notation.codecs import Fused
from stumper.pencil.notation.sections import CLUES, Jottings, Lines
from stumper.pencil.puzzle import Given, Puzzle
from stumper.pencil.rules.lines import SINGLE_LOOP, full_loop


@rule("A number says how many sides of its square the loop uses.", "A number has too many lines or too few")
def side_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        opposite = cell + p.grid.stride + 1
        sides = [p.edges.at(cell, RIGHT), p.edges.at(cell, DOWN), p.edges.at(opposite, LEFT), p.edges.at(opposite, UP)]
        yield Holds(exactly(number, sides), [cell])


def counts(canvas: Canvas, inside: int, dice: Dice) -> Given:
    grid = canvas.grid
    found = {cell: sum((inside >> cell ^ inside >> cell + step) & 1 for step in grid.steps) for cell in grid.cells}
    return {"clues": found}


GENRE = Genre(
    name="slither",
    title="Slitherlink",
    goal="Join neighbouring dots to make a loop.",
    rules=(*SINGLE_LOOP, side_count, full_loop),
    clues=numbers(0, 4),
    edges=FENCE,
    url=(Fused(),),
    file=(CLUES, Jottings("0", since="pzprv3.1"), Lines()),
    file_version="pzprv3.1",
    flags={"f": "f"},
    paper="dots",
    recipe=Recipe(
        start=lambda canvas: loop(canvas, bend_fence),
        merit=length,
        sweeps=4,
        change=bend_fence,
        given=counts,
        thinned_by=(side_count,),
        density=0.45,
        symmetric=True,
        smallest=4,
    ),
    brush="free",
    example="3/3/dgca",
)
