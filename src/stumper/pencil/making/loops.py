"""Random loops. A loop is the mask of the squares inside it, each named by the node at its upper left."""

from collections.abc import Callable
from functools import lru_cache

from stumper.pencil.grid import Grid
from stumper.pencil.making.recipe import Canvas, anneal
from stumper.pencil.making.shadings import blocks_in


@lru_cache(maxsize=4096)
def _can_flip(window: int, stride: int) -> bool:
    """Whether the loop stays one loop when the middle of these 3 × 3 squares changes sides."""
    ring = [window >> place & 1 for place in (0, 1, 2, stride + 2, 2 * stride + 2, 2 * stride + 1, 2 * stride, stride)]
    return sum(ring[place - 1] != ring[place] for place in range(8)) == 2 and 0 < sum(ring[1::2]) < 4


def _bent(grid: Grid, inside: int, square: int) -> int | None:
    stride = grid.stride
    window = inside >> square - stride - 1 & (7 | 5 << stride | 7 << 2 * stride)
    return inside ^ 1 << square if _can_flip(window, stride) else None


def bend_fence(canvas: Canvas, inside: int, cell: int) -> int | None:
    """For a loop along the grid lines."""
    return _bent(canvas.grid, inside, cell)


def bend_loop(canvas: Canvas, inside: int, cell: int) -> int | None:
    """For a loop through the cells."""
    grid = canvas.grid
    return _bent(grid, inside, cell) if cell + grid.stride + 1 in grid.inside else None


def sides(grid: Grid, inside: int) -> tuple[int, int, int, int]:
    """The nodes that the loop leaves upward, downward, leftward and rightward."""
    right, down = inside ^ inside << grid.stride, inside ^ inside << 1
    return down << grid.stride, down, right << 1, right


def visited(grid: Grid, inside: int) -> int:
    up, down, left, right = sides(grid, inside)
    return up | down | left | right


def path(grid: Grid, inside: int) -> list[int]:
    """The loop's nodes in order."""
    leaves, nodes = sides(grid, inside), [(inside & -inside).bit_length() - 1]
    way = 3
    while (node := nodes[-1] + grid.steps[way]) != nodes[0]:
        nodes.append(node)
        way = next(each for each in range(4) if each != way ^ 1 and leaves[each] >> node & 1)
    return nodes


def length(canvas: Canvas, inside: int) -> int:
    return visited(canvas.grid, inside).bit_count()


def loop(canvas: Canvas, bend: Callable[[Canvas, int, int], int | None] = bend_loop) -> int:
    """Grown from one square."""
    grid = canvas.grid
    inside = 1 << canvas.pick(blocks_in(grid, grid.mask))
    return anneal(canvas, inside, bend, lambda *shape: 2 * length(*shape), max(grid.width, grid.height))
