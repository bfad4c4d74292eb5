"""Nurikabe: numbered islands in one sea."""

from stumper.pencil.clues import numbers
from stumper.pencil.genre import Genre
from stumper.pencil.layers import SHADING
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.making.shadings import flips, group_sizes, is_sea, sea
from stumper.pencil.notation.codecs import Spaced
from stumper.pencil.notation.sections import CLUES_AND_MARKS
from stumper.pencil.puzzle import Given
from stumper.pencil.rules.islands import island_size, one_clue
from stumper.pencil.rules.shading import no_shaded_block, shaded_connected


def middling(canvas: Canvas, shaded: int) -> int:
    """Islands should be few, but none so large that nothing pins it down."""
    sizes = [each.bit_count() for each in canvas.grid.groups(canvas.grid.mask & ~shaded)]
    return -sum(1 + 2 * (size == 1) + 2 * max(0, size - 7) for size in sizes)


def sizes(canvas: Canvas, shaded: int, dice: Dice) -> Given:
    return group_sizes(canvas.grid, canvas.grid.mask & ~shaded, dice)


GENRE = Genre(
    name="nurikabe",
    title="Nurikabe",
    goal="Shade some cells, but none with a clue.",
    rules=(no_shaded_block, shaded_connected, one_clue, island_size),
    clues=numbers(1),
    marks=SHADING,
    url=(Spaced(),),
    file=(CLUES_AND_MARKS,),
    recipe=Recipe(start=sea, merit=middling, sweeps=25, change=flips(is_sea), given=sizes),
    brush="free",
    example="4/4/1h3g2p",
)
