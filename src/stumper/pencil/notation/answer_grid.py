"""A finished grid, as a model may write it: one token for each cell or dot, or the text board filled in."""

import re

from stumper.pencil.grid import DIRECTIONS, mask_of, members
from stumper.pencil.moves import Refusal
from stumper.pencil.notation.text import cell_token, draw_board, room_label
from stumper.pencil.puzzle import Puzzle, walls_between

JUNCTIONS = ".╵╷│╴┘┐┤╶└┌├─┴┬┼"
"""By the directions that they join, a bit for each."""
_RULING = re.compile(r"[\s+|:=-]*|[\s|]*(c\d+[\s|]*)+", re.IGNORECASE)
_LABEL = re.compile(r"^[\s|]*r\d+:?", re.IGNORECASE)
_ALIKE = str.maketrans("■█⬛□⬜·╭╮╰╯", "###...┌┐└┘")


def grid_form(p: Puzzle) -> str:
    marks, edges = p.genre.marks, p.genre.edges
    if edges and edges.kind == "border":
        return "a label for each cell, the same for all the cells of one region and different from its neighbours'"
    parts = [f"{' '.join(p.marks.values)} for a cell's answer"] if marks else []
    if edges:
        parts.append("─ │ ┌ ┐ └ ┘" + ("" if edges.loop else " ├ ┤ ┬ ┴ ┼ ╴ ╵ ╶ ╷") + " for the line there")
    node = "dot" if edges and edges.kind == "lattice" else "cell"
    blank = "a full stop" if node == "dot" else "its clue or a full stop"
    return f"a symbol for each {node}: {', '.join(parts)}, and otherwise {blank}"


def write_grid(p: Puzzle, on: int) -> str:
    layer, grid = p.genre.edges, p.grid
    tokens = {cell: cell_token(p, on, 0, cell) for cell in grid.cells}
    if layer and layer.kind == "border":
        regions = grid.parts(grid.mask, *p.edges.split(~on))
        tokens = {cell: room_label(index) for index, region in enumerate(regions) for cell in members(region)}
    elif layer:
        ways = {
            node: mask_of(way for way in DIRECTIONS if on >> (p.edges.fact(node, way) or 0) & 1)
            for node in p.edges.nodes
        }
        tokens = {
            node: JUNCTIONS[way] if way or layer.kind == "lattice" else tokens[node] for node, way in ways.items()
        }
    else:
        tokens = {cell: "#" if token[0] == "#" else token for cell, token in tokens.items()}
    rows: dict[int, list[str]] = {}
    for place in sorted(tokens):
        rows.setdefault(place // grid.stride, []).append(tokens[place])
    return "\n".join(map(" ".join, rows.values()))


def read_grid(p: Puzzle, text: str) -> int | None:
    """The facts that a grid sets, or None if the text holds no grid of this size. Refuses one that is inconsistent."""
    text = text.partition("Rooms, a letter each:")[0].translate(_ALIKE)
    if p.genre.edges and (drawn := _read_drawing(p, text)) is not None:
        return drawn
    lattice = bool(p.genre.edges and p.genre.edges.kind == "lattice")
    width, height = p.grid.width + lattice, p.grid.height + lattice
    rows = [_row(_LABEL.sub("", line), width) for line in text.splitlines() if not _RULING.fullmatch(line)]
    if len(rows) != height or any(len(row) != width for row in rows):
        return None
    tokens = dict(zip(p.grid.corners if lattice else p.grid.cells, (each for row in rows for each in row), strict=True))
    if p.genre.edges and p.genre.edges.kind == "border":
        return mask_of(p.edges.between(*pair) for pair in walls_between(p.grid, list(tokens.values())))
    joins = {
        node: JUNCTIONS.index(token) for node, token in tokens.items() if p.genre.edges and token in set(JUNCTIONS)
    }
    on = mask_of(_mark(p, node, token) for node, token in tokens.items() if node not in joins) & ~1
    for node, ways in joins.items():
        for way in members(ways):
            # A neighbour written as its clue does not say where its lines go.
            if not (fact := p.edges.fact(node, way)) or not (
                joins.get(other := node + p.grid.steps[way], 15 * (other in p.clues)) >> (way ^ 1) & 1
            ):
                raise Refusal(f"the line at {p.grid.name(node)} is not met by its neighbour")
            on |= 1 << fact
    return on


def _row(line: str, width: int) -> list[str]:
    if line.lstrip().startswith("[") and line.count(",") >= width - 1 > 0:
        return re.sub(r"""[\[\]"',]""", " ", line).split()
    tokens = line.replace("|", " ").split()
    if len(tokens) != width and line.count(",") >= width - 1:
        tokens = line.replace(",", " ").split()
    return tokens if len(tokens) == width else list("".join(tokens))


def _mark(p: Puzzle, cell: int, token: str) -> int:
    """The fact that a cell's token sets, or 0."""
    clue = cell_token(p, 0, 0, cell)
    blanks = (".", "x", "_", clue, f"x{clue}", clue.strip("()[]"))
    for value, spelled in enumerate(p.marks.values if p.genre.marks else ()):
        if token.upper() in (spelled, spelled + clue) and token != clue:
            return p.marks.fact(cell, value)
    if token not in blanks:
        raise Refusal(f"{token[:20]!r} cannot stand at {p.grid.name(cell)}")
    return 0


def _read_drawing(p: Puzzle, text: str) -> int | None:
    """The text board with lines added. It is read by position, and only if drawing the result gives it back."""
    canvas, blank = draw_board(p, 0, 0)
    header, lines = blank.splitlines()[0], text.splitlines()
    start = next((index for index, line in enumerate(lines) if line.strip() == header.strip()), None)
    if start is None:
        return None
    lines = lines[start:] if p.edges.layer.kind != "link" else [header, "", *lines[start + 1 :]]
    indent = lines[2].find("r1") if len(lines) > 2 and "r1" in lines[2] else 0

    def at(y: int, x: int) -> str:
        return lines[y][indent + x : indent + x + 1] if y < len(lines) else ""

    lattice = p.edges.layer.kind == "lattice"
    on = mask_of(
        fact for fact in members(p.edges.all) if at(*canvas.edge_spot(*p.edges.ends(fact), lattice)) in ("|", "-")
    )
    if p.genre.marks:
        on |= mask_of(p.marks.fact(cell) for cell in p.grid.cells if at(*canvas.spot(cell, True)) == p.marks.values[0])
    ink = [re.sub(r"[\sx.]", "", each) for each in (draw_board(p, on, 0)[1], "".join(lines))]
    return on if ink[0] == ink[1] else None
