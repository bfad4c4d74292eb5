"""The answer to a Pencils puzzle in a file, which outlines each pencil where a board marks its cells.

Outlines cannot say everything that a board can. The rest is spelled as tips with leading zeros, so that puzz.link,
which takes them for tips with no pencil, also finds the board unsolved.
"""

from dataclasses import replace

from stumper.pencil.grid import DIRECTIONS, Grid, mask_of, members
from stumper.pencil.notation.sections import BLANK, Lines, Sheet, rows
from stumper.pencil.puzzle import Puzzle

TIP = 4
"""Added to the direction of a pencil's body, the value of its tip."""
TOKENS: dict[str, int | None] = {
    ".": None,
    **{f"{note}{way + 1}": TIP + way for note in ("", "+", "-") for way in DIRECTIONS},
    **{f"0{way + 1}": way for way in DIRECTIONS},
    "+": None,
    "-": None,
    "001": None,
    "-0": BLANK,
    "-001": BLANK,
}
"""After the tips: a body with no outline; notes; and a cell with no mark, which has 001 if it merely looks outlined."""


def run_behind(grid: Grid, cell: int, way: int, cells: int) -> int:
    """The unbroken run of these cells that ends just before a cell, when going that way."""
    run = 0
    while (cell := cell - grid.steps[way]) in grid.inside and cells >> cell & 1:
        run |= 1 << cell
    return run


def tips_of(p: Puzzle, on: int) -> dict[int, int]:
    return {tip: way for way in DIRECTIONS for tip in members(p.marks.plane(on, TIP + way))}


def outlined(p: Puzzle, borders: int, tips: dict[int, int]) -> dict[int, int]:
    """The direction of each cell that borders enclose in a strip behind a tip. A given tip comes with its border."""
    grid, found = p.grid, dict[int, int]()
    borders |= mask_of(edge for tip, way in tips_of(p, p.printed).items() if (edge := p.edges.fact(tip, way ^ 1)))
    for room in grid.parts(grid.mask, *p.edges.split(~borders)):
        ways = [way for tip, way in tips.items() if run_behind(grid, tip, way, room) == room]
        if ways and not room & mask_of(tips):
            found |= dict.fromkeys(members(room), min(ways))
    return found


class Pencils:
    """Grids of borders, of lines and of tips."""

    def read(self, sheet: Sheet) -> None:
        borders = replace(sheet, edges={})
        Lines().read(borders)
        Lines().read(sheet)
        tokens = dict(sheet.table(sheet.grid.cells, sheet.grid.width, "tips"))
        for cell, token in tokens.items():
            if (value := sheet.meaning(token, TOKENS, "a tip")) is not None:
                sheet.marks[cell] = value

        def fill(p: Puzzle) -> None:
            drawn = mask_of(p.edges.fact(*place) or 0 for place, count in borders.edges.items() if count)
            tips = tips_of(p, p.printed) | {cell: value - TIP for cell, value in sheet.marks.items() if value >= TIP}
            if drawn or any(sheet.edges.values()):
                sheet.marks |= {cell: way for cell, way in outlined(p, drawn, tips).items() if "0" not in tokens[cell]}

        sheet.later.append(fill)

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        assert p.genre.implied
        grid, marks, on = p.grid, p.marks, p.genre.implied(p, on | p.printed, off)[0]
        tips, borders = tips_of(p, on), 0
        for tip, way in tips.items():
            borders |= p.edges.boundary(run_behind(grid, tip, way, marks.plane(on, way)))
        seen = outlined(p, borders, tips) if borders or on & p.edges.all else {}

        def token(cell: int) -> str:
            if (value := marks.value(on & ~p.printed, cell)) is None:
                is_empty = (off & p.free) >> cell & marks.stack
                return ("-001" if cell in seen else "-0") if is_empty else "001" if cell in seen else "."
            return str(value - TIP + 1) if value >= TIP else "." if seen.get(cell) == value else f"0{value + 1}"

        return [*Lines().write(p, borders, 0), *Lines().write(p, on, off), *rows(grid.cells, grid.width, token)]
