"""The text of a board, redrawn only where it changes. Drawing it whole takes many times as long as a move."""

from typing import NoReturn

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory

from stumper.core.errors import InputError
from stumper.pencil.grid import members
from stumper.pencil.notation.text import between_cells, cell_token, draw_board, footnotes
from stumper.pencil.puzzle import Puzzle


class BoardText(Text):
    """Gymnasium reads text from shared memory only once, so a vector would see the same filler at every step."""


@create_shared_memory.register(BoardText)
def _refuse_shared_memory(*_: object, **__: object) -> NoReturn:
    raise InputError('an asynchronous vector of text observations needs vector_kwargs={"shared_memory": False}.')


class LiveText:
    def __init__(self, p: Puzzle) -> None:
        self._puzzle, self._kind = p, p.genre.edges.kind if p.genre.edges else None
        self._footnotes = footnotes(p)
        self._plain = not (between_cells(p) or (p.genre.edges and p.genre.edges.bridges))
        """Other boards are drawn whole each time."""
        self._redraw(p.printed, 0)

    def __str__(self) -> str:
        if not self._plain:
            return self._whole + self._footnotes
        lines = [self._lines[0], *self._lines[2:]] if self._kind == "link" else filter(None, self._lines)
        return "\n".join(lines).rstrip() + self._footnotes

    def update(self, on: int, off: int, changed: int) -> None:
        if not self._plain:
            self._redraw(on, off)
            return
        p, canvas, rows = self._puzzle, self._canvas, set[int]()
        edges = changed & p.edges.all if self._kind else 0
        for fact in members(edges):
            a, b = p.edges.ends(fact)
            y, x = canvas.edge_spot(a, b, self._kind == "lattice")
            level = (b - a == 1) != (self._kind == "border")
            line = "-" * (canvas.pitch - 1) if level else "|"
            canvas.put(y, x, line if on >> fact & 1 else ("x" if off >> fact & 1 else " ").center(len(line)))
            rows.add(y)
        # A line runs under the ends of a wide clue.
        crossed = p.edges.touched(edges) if self._kind == "link" else 0
        for cell in members(crossed | (p.cells_of(changed & ~edges) if p.genre.marks else 0)):
            old, new = self._tokens[cell], cell_token(p, on, off, cell)
            if len(old) != len(new) and (self._kind or max(len(old), len(new)) > 3):
                self._redraw(on, off)  # The columns may have to widen or narrow.
                return
            y, x = canvas.spot(cell, True)
            canvas.put(y, x, " " * len(old))
            canvas.put(y, x, new)
            self._tokens[cell] = new
            rows.add(y)
        for y in rows:
            self._lines[y] = "".join(canvas.lines[y]).rstrip()

    def _redraw(self, on: int, off: int) -> None:
        p = self._puzzle
        self._canvas, self._whole = draw_board(p, on, off)
        self._lines = ["".join(line).rstrip() for line in self._canvas.lines]
        self._tokens = {cell: cell_token(p, on, off, cell) for cell in p.grid.cells}
