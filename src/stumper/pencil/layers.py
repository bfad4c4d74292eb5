"""Answer layers: what a player may put on a board. Moves, text, pictures and input all follow from these.

Facts come in planes of `grid.size` bits. A layer in cells has a plane for each value, and a layer on edges has two:
the edge to the right of each node, and the one below it. In a mask of places, plane 0 means the cells themselves.
"""

from dataclasses import dataclass
from typing import Literal

from stumper.pencil.constraints.terms import FALSE, Term, any_of
from stumper.pencil.grid import DIRECTIONS, Grid, flood, mask_of


@dataclass(frozen=True)
class CellLayer:
    verb: str
    glyph: Literal["shade", "bulb", "triangle", "number"]
    values: tuple[str, ...]
    """As moves and text boards spell them. None at all means the numbers from 1 to the board's width."""
    legend: str
    on_clues: bool = False
    """Whether a cell with a clue can take an answer."""


@dataclass(frozen=True)
class EdgeLayer:
    verb: str
    kind: Literal["link", "lattice", "border"]
    """A link joins two cells, a lattice line joins two corners, and a border parts two cells."""
    loop: bool = False
    """The answer is one loop, so once that closes every other edge is blank."""
    on_clues: bool = True


SHADING = CellLayer("shade", "shade", ("#",), "# is a shaded cell")
SHADING_OVER_CLUES = CellLayer("shade", "shade", ("#",), "# is a shaded cell", on_clues=True)
DIGITS = CellLayer("write", "number", (), "")
LOOP = EdgeLayer("line", "link", loop=True)
FENCE = EdgeLayer("line", "lattice", loop=True)
LINES = EdgeLayer("line", "link")
BORDERS = EdgeLayer("border", "border")


class Marks:
    """A cell layer laid over one puzzle."""

    def __init__(self, layer: CellLayer, grid: Grid, clues: int) -> None:
        self.layer, self.grid = layer, grid
        self.values = layer.values or tuple(str(number + 1) for number in range(grid.width))
        # With one value it takes plane 0, so that a mask of its facts is a mask of cells.
        self.base = grid.size if len(self.values) > 1 else 0
        self.end = self.base + len(self.values) * grid.size
        self.stack = mask_of(range(self.base, self.end, grid.size))
        """Shifted by a cell, all the facts of that cell."""
        self.all = self.stack * grid.mask
        self.barred = 0 if layer.on_clues else self.stack * clues

    def fact(self, cell: int, value: int = 0) -> int:
        return self.base + value * self.grid.size + cell

    def has(self, cell: int, value: int = 0) -> int:
        """The cell holds the value at this index. It is FALSE off the grid, and where a clue rules it out."""
        fact = self.base + value * self.grid.size + cell
        return fact if cell in self.grid.inside and not self.barred >> fact & 1 else FALSE

    def filled(self, cell: int) -> Term:
        return any_of(self.has(cell, value) for value in range(len(self.values)))

    def value(self, on: int, cell: int) -> int | None:
        held = on >> cell & self.stack
        return (held.bit_length() - 1 - self.base) // self.grid.size if held else None


class Edges:
    """An edge layer laid over one puzzle. Its nodes are corners for a lattice, and cells otherwise."""

    def __init__(self, layer: EdgeLayer, grid: Grid, clues: int, base: int) -> None:
        self.layer, self.grid, self.base = layer, grid, base
        self.end = base + 2 * grid.size
        self.nodes = grid.corners if layer.kind == "lattice" else grid.cells
        self.mask = nodes = mask_of(self.nodes)
        self.right, self.down = nodes & nodes >> 1, nodes & nodes >> grid.stride
        self.all = self.join(self.right, self.down)
        self.barred = 0 if layer.on_clues else self.inside(clues) | self.boundary(clues)
        self._free = self.all & ~self.barred
        self._offsets = (base + grid.size - grid.stride, base + grid.size, base - 1, base)

    def fact(self, node: int, direction: int) -> int | None:
        fact = node + self._offsets[direction]
        return fact if node >= 0 and self.mask >> node & self.all >> fact & 1 else None

    def at(self, node: int, direction: int) -> int:
        """The edge is drawn. It is FALSE off the grid, and where a clue rules it out."""
        fact = node + self._offsets[direction]
        return fact if node >= 0 and self.mask >> node & self._free >> fact & 1 else FALSE

    def between(self, node: int, other: int) -> int:
        return self.at(node, self.grid.steps.index(other - node))

    def around(self, node: int) -> list[int]:
        return [self.at(node, direction) for direction in DIRECTIONS]

    def visits(self, node: int) -> Term:
        return any_of(self.around(node))

    def joins(self, cell: int, direction: int) -> int:
        """There is a cell that way, and no border parts it from this one."""
        border = self.at(cell, direction)
        return FALSE if border == FALSE else -border

    def ends(self, fact: int) -> tuple[int, int]:
        downward, node = divmod(fact - self.base, self.grid.size)
        return node, node + (self.grid.stride if downward else 1)

    def split(self, facts: int) -> tuple[int, int]:
        """Edges as two masks of nodes: those with one to their right, and those with one below."""
        return facts >> self.base & self.right, facts >> self.base + self.grid.size & self.down

    def join(self, right: int, down: int) -> int:
        return (right | down << self.grid.size) << self.base

    def touched(self, facts: int) -> int:
        right, down = self.split(facts)
        return right | right << 1 | down | down << self.grid.stride

    def inside(self, nodes: int) -> int:
        return self.join(nodes & nodes >> 1, nodes & nodes >> self.grid.stride)

    def boundary(self, nodes: int) -> int:
        return self.join((nodes ^ nodes >> 1) & self.right, (nodes ^ nodes >> self.grid.stride) & self.down)

    def reach(self, seed: int, facts: int) -> int:
        right, down = self.split(facts)
        return flood(seed, right, down, self.grid.stride)

    def loose_ends(self, facts: int) -> int:
        """The nodes with an odd number of these edges."""
        right, down = self.split(facts)
        return right ^ right << 1 ^ down ^ down << self.grid.stride
