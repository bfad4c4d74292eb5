"""Simple Loop: one loop through every open cell."""

from stumper.pencil.genre import Genre
from stumper.pencil.grid import members
from stumper.pencil.layers import LOOP
from stumper.pencil.making.loops import is_plain_loop, missed, misses_share, reroutes, tour
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.notation.codecs import Omissible, Packed
from stumper.pencil.notation.sections import CLUES, Lines
from stumper.pencil.puzzle import Given
from stumper.pencil.rules.lines import LOOP_GOAL, SINGLE_LOOP, blocked, every_open_cell


def blocks(canvas: Canvas, inside: int, dice: Dice) -> Given:
    return {"clues": dict.fromkeys(members(missed(canvas.grid, inside)), True)}


GENRE = Genre(
    name="simpleloop",
    title="Simple Loop",
    goal=f"{LOOP_GOAL} It stays out of the blocked cells.",
    rules=(*SINGLE_LOOP, every_open_cell),
    clues=blocked("*"),
    edges=LOOP,
    url=(Omissible(Packed("clues", (True,), 5)),),
    file=(CLUES, Lines()),
    paper="dashed",
    recipe=Recipe(
        start=tour,
        merit=lambda canvas, inside: 3 * misses_share(0.14)(canvas, inside),
        sweeps=20,
        change=reroutes(is_plain_loop),
        given=blocks,
        largest=16,
    ),
    example="5/5/h42ig",
)
