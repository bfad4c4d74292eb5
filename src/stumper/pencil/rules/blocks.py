"""Cells that each hold a number or a block. The block is the last value."""

from collections.abc import Callable
from dataclasses import replace

from stumper.pencil.layers import CellLayer, counting
from stumper.pencil.notation.sections import Cells
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.numbers import line_repeat, lines, once_each
from stumper.pencil.symbols import SHADED


def numbers_or_blocks(high: Callable[[Puzzle], int]) -> CellLayer:
    return CellLayer("write", lambda p: {**counting(high(p)), "block": SHADED}, "# is a block", prints=str)


def block_of(p: Puzzle) -> int:
    return p.marks.index["block"]


digit_repeat = replace(line_repeat, expand=lambda p: once_each(p, lines(p), block_of(p)))


class NumbersAndBlocks(Cells):
    def _spelled(self, p: Puzzle) -> tuple[str, ...]:
        return *p.marks.values[:-1], "-"
