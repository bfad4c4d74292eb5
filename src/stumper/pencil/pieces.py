"""Banks of pieces, and puzz.link's way to spell a piece: its width, its height, and its cells five to a character."""

import re
from collections.abc import Mapping

from stumper.pencil.clues import Clues, Look

Piece = tuple[str, ...]
"""Its rows, with # for each of its cells and a full stop elsewhere."""
BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"
MAX_PIECES = 200
BANK = Clues(on="bank", look=lambda pieces: Look(""))
"""A layer whose one clue is a tuple of pieces."""


def read_piece(code: str) -> Piece | None:
    """None unless the code spells a piece that reaches all four sides of its box."""
    if not re.fullmatch("[1-9a-z]{2}[0-9a-v]+", code):
        return None
    width, height = int(code[0], 36), int(code[1], 36)
    bits = "".join(f"{int(digit, 32):05b}" for digit in code[2:]).ljust(width * height, "0")[: width * height]
    cells = bits.translate(str.maketrans("01", ".#"))
    rim = cells[:width], cells[-width:], cells[::width], cells[width - 1 :: width]
    return (
        tuple(cells[at : at + width] for at in range(0, len(cells), width))
        if all("#" in each for each in rim)
        else None
    )


def write_piece(piece: Piece) -> str:
    bits = "".join(piece).translate(str.maketrans(".#", "01"))
    digits = "".join(BASE_36[int(bits[at : at + 5].ljust(5, "0"), 2)] for at in range(0, len(bits), 5))
    return BASE_36[len(piece[0])] + BASE_36[len(piece)] + digits.rstrip("0")


def bank_of(codes: str) -> tuple[Piece, ...]:
    return tuple(filter(None, map(read_piece, codes.split())))


def points_of(piece: Piece) -> list[tuple[int, int]]:
    return [(row, column) for row, line in enumerate(piece) for column, mark in enumerate(line) if mark == "#"]


Presets = Mapping[str, tuple[Piece, ...]]
"""The banks that have a letter of their own in URLs and files."""
POLYOMINOES: Presets = {
    "p": bank_of("337k 15v 24as 24bo 23fg 337i 23rg 334u 335s 33bk 24bk 337o"),
    "t": bank_of("14u 23bg 22u 23f 23eg"),
    "z": (),
}
