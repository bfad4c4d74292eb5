"""The labelled text board."""

from dataclasses import dataclass

from stumper.pencil.grid import members
from stumper.pencil.puzzle import Puzzle

MARGIN = 5


def cell_token(p: Puzzle, on: int, off: int, cell: int) -> str:
    clue = p.genre.clues.look(p.clues[cell]).token if cell in p.clues else ""
    mark = ""
    if p.genre.marks:
        value = p.marks.value(on & ~p.printed, cell)
        mark = p.marks.values[value] if value is not None else "x" * bool((off & p.free) >> cell & p.marks.stack)
    return "g" * (p.grey >> cell & 1) + mark + clue or "."


def room_label(index: int) -> str:
    return (room_label(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@dataclass
class Canvas:
    """Characters on a lattice where a cell is `pitch` wide and two lines tall."""

    p: Puzzle
    pitch: int

    def __post_init__(self) -> None:
        width = MARGIN + (self.p.grid.width + 1) * self.pitch
        self.lines = [[" "] * width for _ in range(2 * self.p.grid.height + 2)]

    def spot(self, place: int, centre: bool) -> tuple[int, int]:
        row, column = self.p.grid.position(place)
        return 2 * row - 1 + centre, MARGIN + (column - 1) * self.pitch + centre * (self.pitch // 2)

    def edge_spot(self, a: int, b: int, lattice: bool) -> tuple[int, int]:
        (y, x), (v, u) = self.spot(a, not lattice), self.spot(b, not lattice)
        return (y + v) // 2, (x + u) // 2

    def put(self, y: int, x: int, text: str) -> None:
        start = max(x - len(text) // 2, 0)
        self.lines[y][start : start + len(text)] = text

    def frame(self, walls: set[tuple[int, int]]) -> None:
        grid = self.p.grid
        for corner in grid.corners:
            y, x = self.spot(corner, False)
            self.put(y, x, "+")
            for other, spot, text in (
                (corner - 1, (y + 1, x), "|"),
                (corner - grid.stride, (y, x + self.pitch // 2), "-" * (self.pitch - 1)),
            ):
                if (other, corner) in walls or (other in grid.inside) != (corner in grid.inside):
                    self.put(*spot, text)

    def finished(self, tokens: dict[int, str], lattice: bool, spaced: bool) -> str:
        grid = self.p.grid
        for cell, token in tokens.items():
            self.put(*self.spot(cell, True), token)
        for column in range(1, grid.width + 1 + lattice):
            self.put(0, self.spot(grid.cell(1, column), not lattice)[1], f"c{column}")
        for row in range(1, grid.height + 1 + lattice):
            self.put(self.spot(grid.cell(row, 1), not lattice)[0], 0, f"r{row}")
        lines = ["".join(line).rstrip() for line in self.lines]
        return "\n".join(line for index, line in enumerate(lines) if line or (spaced and index > 1)).rstrip()


def _pitch(tokens: dict[int, str], least: int) -> int:
    return max(least, max(map(len, tokens.values())) // 2 * 2 + 2)


def draw_board(p: Puzzle, on: int, off: int) -> tuple[Canvas, str]:
    kind = p.genre.edges.kind if p.genre.edges else None
    tokens = {cell: cell_token(p, on, off, cell) for cell in p.grid.cells}
    if kind == "lattice":
        tokens = {cell: " " if token == "." else token for cell, token in tokens.items()}
    canvas = Canvas(p, _pitch(tokens, 4))
    drawn = {p.edges.ends(fact) for fact in members(on & p.edges.all)} if kind else set()
    if kind == "border" or (not kind and (p.walls or p.genre.boxes)):
        canvas.frame(drawn if kind else walls_of(p))
    elif kind:
        for corner in p.grid.corners if kind == "lattice" else ():
            canvas.put(*canvas.spot(corner, False), "+")
        for a, b in drawn:
            canvas.put(*canvas.edge_spot(a, b, kind == "lattice"), "-" * (canvas.pitch - 1) if b - a == 1 else "|")
    for fact in members(off & p.free & p.edges.all) if kind else ():
        canvas.put(*canvas.edge_spot(*p.edges.ends(fact), kind == "lattice"), "x")
    return canvas, canvas.finished(tokens, kind == "lattice", kind == "link")


def walls_of(p: Puzzle) -> set[tuple[int, int]]:
    return {(a, b) for a, b in p.grid.pairs if p.room_of[a] != p.room_of[b] or (a, b) in p.walls}


def write_text(p: Puzzle, on: int = 0, off: int = 0) -> str:
    text = draw_board(p, on, off)[1]
    if not p.walls:
        return text
    labels = {cell: room_label(room) for cell, room in p.room_of.items()}
    rooms = Canvas(p, _pitch(labels, 4))
    if p.genre.edges:
        rooms.frame(walls_of(p))
    return f"{text}\n\nRooms, a letter each:\n{rooms.finished(labels, False, False)}"


def legend(p: Puzzle) -> str:
    genre = p.genre
    parts = ["rows are r1, r2… from the top and columns are c1, c2… from the left"]
    if genre.edges and genre.edges.kind == "lattice":
        parts = [
            "+ is a dot, and the labels name dots, from r1c1 at the top left; numbers stand in the squares between"
        ]
    else:
        parts.append(". is a blank cell")
    if genre.edges:
        parts.append(f"| and - are {genre.edges.verb}s")
    if p.walls or genre.boxes:
        parts.append("in a framed grid, | and - are the walls of " + ("boxes" if genre.boxes else "rooms"))
    parts += [genre.clues.legend, genre.marks.legend if genre.marks else "", "x is marked as empty"]
    return f"On the board, {'; '.join(filter(None, parts))}."
