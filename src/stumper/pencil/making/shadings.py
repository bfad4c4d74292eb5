"""Random shadings, as masks of the shaded cells."""

from collections.abc import Callable

from stumper.pencil.grid import Grid, flood, mask_of
from stumper.pencil.making.recipe import Canvas

Change = Callable[[Canvas, int, int], int | None]


def is_joined(grid: Grid, cells: int) -> bool:
    return grid.reach(cells & -cells, cells) == cells


def blocks_in(grid: Grid, cells: int) -> int:
    """The upper left cell of each 2 × 2 block."""
    pairs = cells & cells >> 1
    return pairs & pairs >> grid.stride


def beside(grid: Grid, cells: int) -> int:
    return (cells << 1 | cells >> 1 | cells << grid.stride | cells >> grid.stride) & grid.mask


def dead_ends(grid: Grid, cells: int) -> int:
    a, b, c, d = cells << 1, cells >> 1, cells << grid.stride, cells >> grid.stride
    return cells & (a ^ b ^ c ^ d) & ~(a & b | c & d)


def in_view(grid: Grid, blocked: int, cell: int) -> int:
    """The cell, and those along its row and column as far as a blocked one."""
    white, stride = grid.mask & ~blocked, grid.stride
    return flood(1 << cell, white & white >> 1, 0, stride) | flood(1 << cell, 0, white & white >> stride, stride)


def flips(allows: Callable[[Grid, int], bool]) -> Change:
    """A change that turns over a cell, and perhaps one near it, if the result is allowed."""

    def change(canvas: Canvas, shaded: int, cell: int) -> int | None:
        flipped = 1 << cell
        if canvas.rng.bits(1):
            flipped |= 1 << canvas.grid.ring(cell)[canvas.rng.bits(3)] & canvas.grid.mask
        return shaded ^ flipped if allows(canvas.grid, shaded ^ flipped) else None

    return change


def is_scatter(grid: Grid, shaded: int) -> bool:
    """Shaded cells are apart, and the rest are joined."""
    return not shaded & beside(grid, shaded) and is_joined(grid, grid.mask & ~shaded)


def scatter(canvas: Canvas, shaded: int = 0) -> int:
    """A scatter with no room for another cell."""
    for cell in canvas.rng.shuffled(canvas.grid.cells):
        if is_scatter(canvas.grid, shaded | 1 << cell):
            shaded |= 1 << cell
    return shaded


def rescatter(canvas: Canvas, shaded: int, cell: int) -> int:
    return scatter(canvas, shaded & ~canvas.grid.grown(1 << cell))


def is_sea(grid: Grid, shaded: int) -> bool:
    """Shaded cells are joined, with no 2 × 2 block."""
    return bool(shaded) and not blocks_in(grid, shaded) and is_joined(grid, shaded)


def sea(canvas: Canvas) -> int:
    """A sea grown from one cell until it has no more room."""
    grid = canvas.grid
    shaded, refused = 1 << canvas.rng.choice(grid.cells), 0
    while shore := beside(grid, shaded) & ~shaded & ~refused:
        cell = 1 << canvas.pick(shore)
        if blocks_in(grid, shaded | cell):
            refused |= cell
        else:
            shaded |= cell
    return shaded


def is_maze(grid: Grid, shaded: int) -> bool:
    """Unshaded cells are joined, and no 2 × 2 block is of one colour."""
    return not blocks_in(grid, shaded) and is_sea(grid, grid.mask & ~shaded)


def comb(canvas: Canvas) -> int:
    """A maze to start from: every other line is a wall with one gap."""
    lines = canvas.rng.choice([canvas.grid.rows, canvas.grid.columns])
    return mask_of(cell for line in lines[1::2] for cell in canvas.rng.sample(line, len(line) - 1))
