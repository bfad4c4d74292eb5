"""The answer to a Pencils puzzle in a file, which outlines each pencil where a board marks its cells."""

from dataclasses import replace

from stumper.pencil.grid import DIRECTIONS, Grid, mask_of, members
from stumper.pencil.notation.sections import BLANK, Lines, Sheet, rows
from stumper.pencil.puzzle import Puzzle

TIP = 4
"""Added to the direction of a pencil's body, the value of its tip."""
EMPTY = "-0"
LOOSE = {f"0{way + 1}": way for way in DIRECTIONS}
"""puzz.link cannot spell a piece of body with no tip. It takes these for tips with no pencil, so rejects them too."""
TIPS = {f"{note}{way + 1}": TIP + way for way in DIRECTIONS for note in ("", "+", "-")}
TOKENS: dict[str, int | None] = {".": None, **TIPS, **LOOSE, "+": None, "-": None, EMPTY: BLANK}


def run_behind(grid: Grid, cell: int, way: int, cells: int) -> int:
    """The unbroken run of these cells that ends just before a cell, when going that way."""
    run = 0
    while (cell := cell - grid.steps[way]) in grid.inside and cells >> cell & 1:
        run |= 1 << cell
    return run


class Pencils:
    """Grids of borders, of lines and of tips."""

    def read(self, sheet: Sheet) -> None:
        borders = replace(sheet, edges={})
        Lines().read(borders)
        Lines().read(sheet)
        for cell, token in sheet.table(sheet.grid.cells, sheet.grid.width, "tips"):
            if (value := sheet.meaning(token, TOKENS, "a tip")) is not None:
                sheet.marks[cell] = value
        sheet.later.append(lambda p: self._fill(sheet, p, [place for place, drawn in borders.edges.items() if drawn]))

    def _fill(self, sheet: Sheet, p: Puzzle, borders: list[tuple[int, int]]) -> None:
        grid, given = p.grid, {cell: p.marks.value(p.printed, cell) or 0 for cell in p.clues}
        tips = {cell: value - TIP for cell, value in (given | sheet.marks).items() if value >= TIP}
        borders += [(cell, tips[cell] ^ 1) for cell in given if given[cell] >= TIP]
        drawn = mask_of(fact for place in borders if (fact := p.edges.fact(*place)))
        for room in grid.parts(grid.mask, *p.edges.split(~drawn)):
            ways = [way for cell, way in tips.items() if run_behind(grid, cell, way, room) == room]
            if ways and not room & mask_of(tips):
                sheet.marks |= {cell: ways[0] for cell in members(room) if sheet.marks.get(cell, BLANK) == BLANK}

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        assert p.genre.implied
        grid, marks, played = p.grid, p.marks, on & ~p.printed
        on = p.genre.implied(p, on | p.printed, off)[0]
        tips = [(tip, way) for way in DIRECTIONS for tip in members(marks.plane(on, TIP + way))]
        # An outline cannot say which of two tips it belongs to.
        disputed = mask_of(end for tip, way in tips if marks.value(on, end := tip - grid.steps[way]) != way)
        bodies = outlines = 0
        for tip, way in tips:
            if not (body := run_behind(grid, tip, way, marks.plane(on, way))) & disputed:
                bodies |= body
                if (p.cells_of(played) | p.edges.touched(played)) & (body | 1 << tip):
                    outlines |= p.edges.boundary(body)

        def token(cell: int) -> str:
            if (value := marks.value(on & ~p.printed, cell)) is None:
                return EMPTY if (off & p.free) >> cell & marks.stack else "."
            if value >= TIP:
                return str(value - TIP + 1)
            return f"0{value + 1}" if not bodies >> cell & 1 and played >> cell & marks.stack else "."

        return [*Lines().write(p, outlines, 0), *Lines().write(p, on, off), *rows(grid.cells, grid.width, token)]
