"""Ice Walk: a loop that slides straight over the ice, with numbers that count its steps on dry ground."""

from stumper.pencil.clues import Look, numbers, patches
from stumper.pencil.drawing.shapes import ICE
from stumper.pencil.genre import Genre
from stumper.pencil.making.loops import icy, is_one_loop, loop, measured, reroutes, roaming, sides
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.puzzle import Given
from stumper.pencil.rules.lines import ICY_LOOP, LOOP_GOAL, LOOP_ON_ICE, every_clue, full_loop, over_line
from stumper.pencil.rules.walks import WALK_FILE, WALK_URL, numbers_on_tint, walk_length

WALK_LENGTH = walk_length("ice")


def frozen(canvas: Canvas, inside: int, dice: Dice) -> Given:
    _, down, _, right = sides(canvas.grid, inside)
    return measured(canvas.grid, right, down, icy(canvas.grid, inside, dice), dice)


GENRE = Genre(
    name="icewalk",
    title="Ice Walk",
    goal=f"{LOOP_GOAL} Each cell is ice or plain.",
    rules=(*ICY_LOOP, every_clue, WALK_LENGTH, full_loop),
    clues=numbers(1, look=over_line),
    layers={"terrain": patches(Look("~", wash=ICE), "~ is ice")},
    edges=LOOP_ON_ICE,
    url=WALK_URL,
    file=WALK_FILE,
    flags={"f": "f"},
    objection=numbers_on_tint,
    paper="dashed",
    recipe=Recipe(
        start=loop,
        merit=roaming,
        sweeps=15,
        change=reroutes(is_one_loop),
        given=frozen,
        thinned_by=(every_clue, WALK_LENGTH),
        density=0.16,
        side=8,
        largest=16,
    ),
    example="5/5/i8a28g2x4i5",
)
