"""Pencil Puzzle Bench's files as items. Its authors hide their solutions, so none is copied into an item."""

from collections.abc import Mapping
from hashlib import md5
from typing import Any

from stumper.core.errors import InputError
from stumper.core.item import Item, Tag

COLUMNS = ("puzzlink_url",)


def pencil_item(cells: Mapping[str, Any]) -> Item:
    from stumper.pencil.board import read_puzzle
    from stumper.pencil.items import puzzle_item

    url = cells.get("puzzlink_url")
    if not isinstance(url, str) or not (url := url.strip()):
        raise InputError("puzzlink_url is empty. Give the puzzle's URL.")
    p = read_puzzle(url)[0]
    tags: dict[str, Tag] = {"source": "ppbench"}
    if (moves := str(cells.get("number_required_moves")).strip().removesuffix(".0")).isdecimal():
        tags["moves"] = int(moves)
    # The benchmark's own id, so that its published runs line up with ours.
    name = f"{p.genre.name}_{md5(url.encode(errors='replace'), usedforsecurity=False).hexdigest()[:8]}"
    return puzzle_item(p, id=name, tags=tags)
