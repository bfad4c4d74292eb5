"""Double Choco: every region is a white block and a grey block of one shape."""

from collections.abc import Iterator

from stumper.pencil.clues import (
    UNKNOWN,
    Clues,
    digits,
    hexadecimal,
    plain,
)
from stumper.pencil.constraints.connectivity import area
from stumper.pencil.constraints.kinds import Constraints, Fresh, Holds
from stumper.pencil.constraints.regions import is_region, no_region, numbers_in
from stumper.pencil.constraints.terms import (
    FALSE,
    Term,
    all_of,
    any_of,
    exactly,
    implies,
    same,
)
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import mask_of, members, turned
from stumper.pencil.layers import BORDERS
from stumper.pencil.notation.codecs import Packed, Spaced
from stumper.pencil.notation.sections import (
    Cells,
    Lines,
)
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.regions import no_stray_border

SMALL = 6


def alike(p: Puzzle) -> int:
    """The edges between cells of one colour."""
    return p.edges.all & ~p.edges.boundary(p.grey)


def matchings(p: Puzzle) -> Iterator[dict[int, int]]:
    """Each rigid motion that could lay a white block on the grey one beside it, as a map over a patch of cells."""
    grid, white = p.grid, p.grid.mask & ~p.grey
    greys = {grid.position(cell): cell for cell in members(p.grey)}
    for way in range(8):
        motions: dict[tuple[int, int], dict[int, int]] = {}
        for cell in members(white):
            row, column = turned(*grid.position(cell), way)
            for (down, across), image in greys.items():
                if cell not in p.numbers or p.numbers.get(image, p.numbers[cell]) == p.numbers[cell]:
                    motions.setdefault((down - row, across - column), {})[cell] = image
        for motion in motions.values():
            pending = [mask_of(motion)]
            while pending:
                for patch in grid.groups(left := pending.pop(), grid.grown(p.grey) & left):
                    moved = {cell: motion[cell] for cell in members(patch)}
                    if grid.grown(patch) & mask_of(moved.values()):
                        sizes = (
                            (cell, p.numbers.get(cell) or p.numbers.get(image, 0)) for cell, image in moved.items()
                        )
                        if cramped := mask_of(cell for cell, size in sizes if size > len(moved)):
                            pending.append(patch & ~cramped)
                        else:
                            yield moved


def small_regions(p: Puzzle, moved: dict[int, int], size: dict[int, int]) -> Iterator[int]:
    """The regions with blocks of up to SMALL cells that one motion makes."""
    grid, patch = p.grid, mask_of(moved)
    blocks = {1 << cell: 1 << moved[cell] for cell in members(patch & grid.grown(mask_of(moved.values())))}
    for count in range(1, SMALL + 1):
        for block, image in blocks.items():
            if grid.grown(block) & image and all(number == count for number in numbers_in(p, block | image)):
                yield block | image
        blocks = {
            block | 1 << cell: image | 1 << moved[cell]
            for block, image in blocks.items()
            if count < SMALL
            for cell in members(grid.grown(block) & patch & ~block)
            if not size[cell] or count < size[cell] <= SMALL
        }


def motions(p: Puzzle, fresh: Fresh) -> Constraints:
    # Small regions are listed, since many motions make each. Large ones are too many, so the solver picks a motion.
    choices: dict[int, list[Term]] = {cell: [] for cell in p.grid.cells}
    small: set[int] = set()
    large = []
    for moved in matchings(p):
        size = {cell: p.numbers.get(cell) or p.numbers.get(image, 0) for cell, image in moved.items()}
        small.update(small_regions(p, moved, size))
        for patch in p.grid.groups(mask_of(cell for cell in moved if not 0 < size[cell] <= SMALL)):
            if patch.bit_count() > SMALL and p.grid.grown(patch) & mask_of(moved[cell] for cell in members(patch)):
                large.append({cell: moved[cell] for cell in members(patch)})
    for region in sorted(small):
        listed = fresh()
        yield Holds(same(listed, is_region(p, region)), list(members(region)))
        for cell in members(region):
            choices[cell].append(listed)
    for moved in large:
        chosen = {cell: fresh() for cell in moved}
        chosen |= {image: chosen[cell] for cell, image in moved.items()}
        terms = []
        for cell, choice in chosen.items():
            choices[cell].append(choice)
            for other in p.grid.neighbours[cell]:
                border = p.edges.between(cell, other)
                terms.append(any_of([-choice, border, chosen.get(other, FALSE)]))
                if cell in moved and other in moved and cell < other:
                    terms.append(implies(choice, same(border, p.edges.between(moved[cell], moved[other]))))
        yield Holds(all_of(terms), list(chosen))
    for cell, options in choices.items():
        yield Holds(exactly(1, options), [cell])


def block_areas(p: Puzzle, fresh: Fresh) -> Constraints:
    edges = alike(p)
    for cell, size in p.numbers.items():
        colour = p.grey if p.grey >> cell & 1 else p.grid.mask & ~p.grey
        within = colour & ~mask_of(other for other, number in p.numbers.items() if number != size)
        yield area(
            p, fresh, cell, size, within, lambda a, b: -edge if edges >> (edge := p.edges.between(a, b)) & 1 else FALSE
        )[0]


def blocks(p: Puzzle, cells: int) -> list[int]:
    return [*p.grid.groups(cells & p.grey), *p.grid.groups(cells & ~p.grey)]


@rule(
    "Each region is one block of white cells and one block of grey cells.",
    "A region is not one white block and one grey block",
)
def two_blocks(p: Puzzle) -> Constraints:
    yield no_region(
        p, enclosed=lambda cells: cells & p.grey in (0, cells), finished=lambda cells: len(blocks(p, cells)) != 2
    )


@rule(
    "The two blocks have the same shape, which may be turned or mirrored.",
    "A region's white and grey parts differ in shape",
    lemmas=motions,
)
def same_shape(p: Puzzle) -> Constraints:
    def unequal(cells: int) -> bool:
        return 2 * (cells & p.grey).bit_count() != cells.bit_count()

    yield no_region(
        p, enclosed=unequal, finished=lambda cells: p.grid.shapes(cells & p.grey) != p.grid.shapes(cells & ~p.grey)
    )


@rule(
    "A number is the size of its block, which is half of its region.", "A block has the wrong size", lemmas=block_areas
)
def block_size(p: Puzzle) -> Constraints:
    yield no_region(
        p,
        enclosed=lambda cells: any(size > cells.bit_count() for size in numbers_in(p, cells)),
        joined=lambda cells: any(size < cells.bit_count() for size in numbers_in(p, cells)),
        across=alike(p),
    )


GENRE = Genre(
    name="dbchoco",
    title="Double Choco",
    goal="Draw borders to divide the grid into regions. A region may hold any number of clues.",
    rules=(two_blocks, same_shape, block_size, no_stray_border),
    clues=Clues(
        values=[UNKNOWN, *range(1, 1251)],
        url=hexadecimal,
        file=lambda clue: digits(clue) or "0",
        look=plain,
        legend="g marks a grey cell",
    ),
    edges=BORDERS,
    url=(Packed("grey", (True,), 5), Spaced()),
    file=(Cells(clues=True, grey="-"), Lines()),
    paper="dashed",
    example="4/3/ps0k1j2g",
)
