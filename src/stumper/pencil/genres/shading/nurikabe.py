"""Nurikabe: numbered islands in one sea."""

from stumper.pencil.clues import numbers
from stumper.pencil.constraints.connectivity import area, lowest
from stumper.pencil.constraints.kinds import Check, Constraints, Fault, Faults, Fresh, Holds
from stumper.pencil.constraints.regions import numbers_in
from stumper.pencil.constraints.terms import exactly
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import SHADING
from stumper.pencil.making.recipe import Canvas, Dice, Recipe, lowest_roll
from stumper.pencil.making.shadings import flips, is_sea, sea
from stumper.pencil.notation.codecs import Spaced
from stumper.pencil.notation.sections import CLUES_AND_MARKS
from stumper.pencil.puzzle import Given, Puzzle
from stumper.pencil.rules.shading import no_shaded_block, shaded_connected


def islands(p: Puzzle, fresh: Fresh) -> Constraints:
    owners: dict[int, list[int]] = {cell: [] for cell in p.grid.cells}
    for clue in p.clues:
        within = p.grid.mask & ~p.grid.grown(p.clued ^ 1 << clue)
        lemma, island = area(p, fresh, clue, p.numbers.get(clue), within, lambda _, cell: p.unshaded(cell))
        yield lemma
        for cell, member in island.items():
            owners[cell].append(member)
    for cell, candidates in owners.items():
        yield Holds(exactly(1, [p.shaded(cell), *candidates]), [cell])


@rule("Each island, a group of unshaded cells, holds exactly one clue.", "An island has no clue, or several")
def one_clue(p: Puzzle) -> Constraints:
    def find(on: int, off: int, near: int) -> Faults:
        for island in p.grid.groups(off & p.grid.mask, near):
            if (island & p.clued).bit_count() > 1:
                yield Fault(island, 0, island)
        for patch in p.grid.groups(p.grid.mask & ~on, p.grid.grown(near) & ~p.clued) if off & ~p.clued else ():
            if patch & off and not patch & p.clued:
                yield Fault(patch, p.grid.grown(patch) & on, lowest(patch & off))

    yield Check(find)


@rule("A number is the size of its island.", "An island has the wrong size", lemmas=islands)
def island_size(p: Puzzle) -> Constraints:
    def find(on: int, off: int, near: int) -> Faults:
        for island in p.grid.groups(off & p.grid.mask, near):
            if any(size < island.bit_count() for size in numbers_in(p, island)):
                yield Fault(island, 0, island)
        for patch in p.grid.groups(p.grid.mask & ~on, p.grid.grown(near)):
            if any(size > patch.bit_count() for size in numbers_in(p, patch)):
                yield Fault(patch, p.grid.grown(patch) & on)

    yield Check(find)


def middling(canvas: Canvas, shaded: int) -> int:
    """Islands should be few, but none so large that nothing pins it down."""
    sizes = [each.bit_count() for each in canvas.grid.groups(canvas.grid.mask & ~shaded)]
    return -sum(1 + 2 * (size == 1) + 2 * max(0, size - 7) for size in sizes)


def sizes(canvas: Canvas, shaded: int, dice: Dice) -> Given:
    found = canvas.grid.groups(canvas.grid.mask & ~shaded)
    return {"clues": {lowest_roll(dice, island): island.bit_count() for island in found}}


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
