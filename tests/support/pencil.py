"""Pencil puzzles for tests: the outside sets, random small ones, and pzpr.js as an oracle."""

import gzip
import json
import subprocess
from functools import cache

from stumper.pencil.catalog import find_genre
from stumper.pencil.clues import UNKNOWN, Pointer
from stumper.pencil.grid import grid_of
from stumper.pencil.notation.codecs import Walls, label_cell
from stumper.pencil.puzzle import Puzzle, rooms_within, walls_between
from tests.support.needs import outside_data, peer_python, program

ORACLE = """
const pzpr = require(process.argv[1] + "/dist/js/pzpr.js");
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(([source, moves]) => {
  const puzzle = new pzpr.Puzzle().open(source);
  puzzle.setMode("play");
  for (const [name, ...fields] of moves.map(move => move.split(","))) {
    if (name === "key") puzzle.key.inputKeys(...fields);
    else puzzle.mouse.inputPath(fields[0], ...fields.slice(1).map(Number));
  }
  return {complete: puzzle.check(false).complete, board: puzzle.getFileData()};
})));
"""


def oracle(cases):
    """What the pzpr.js inside ppbench makes of each (URL or file, moves)."""
    library = next(peer_python("ppbench").parents[1].glob("lib/*/site-packages/ppbench/vendor/pzprjs"))
    command = [program("node"), "-e", ORACLE, library]
    return json.loads(
        subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


@cache
def rows(name):
    with gzip.open(outside_data(f"pencil/{name}.jsonl.gz"), "rt") as lines:
        return [json.loads(line) for line in lines]


def random_puzzle(name, width, height, rng):
    """Clues at random, with no promise of a solution."""
    genre, grid = find_genre(name), grid_of(width, height)
    given, places, density = {}, grid.cells, 1 if name == "hitori" else rng.choice([0.1, 0.2, 0.3, 0.45])
    if isinstance(genre.url[0], Walls):
        label = {cell: cell for cell in grid.cells}
        for a, b in rng.sample(grid.pairs, int(len(grid.cells) * (0.4 if name == "nurimaze" else rng.uniform(0.7, 1)))):
            if name != "heyawake":
                label = {cell: label[a] if room == label[b] else room for cell, room in label.items()}
        if name == "heyawake":
            tall, wide = rng.choice([(2, 2), (1, 2), (2, 1)])
            label = {cell: (grid.position(cell)[0] // tall, grid.position(cell)[1] // wide) for cell in grid.cells}
        given["walls"] = walls_between(grid, list(label.values()))
        places = [label_cell(grid, room) for room in rooms_within(grid, given["walls"])]
    if name == "dbchoco":
        given["grey"] = dict.fromkeys(rng.sample(grid.cells, len(grid.cells) // 2), True)
    top = 2 if name in ("yajilin", "firefly") else 4
    small = [
        value
        for value in genre.clues.values
        if (
            value.direction is not None and value.number in (UNKNOWN, *range(top + 1))
            if isinstance(value, Pointer)
            else not isinstance(value, int) or value <= top
        )
        and not (type(value) is tuple and (len(value) > 2 or (UNKNOWN in value and len(value) > 1)))
    ]
    given["clues"] = {cell: rng.choice(small) for cell in places if small and rng.random() < density}
    if name == "nurimaze":
        given["clues"] = dict(zip(rng.sample(grid.cells, 4), "sgot"[: rng.randint(2, 4)], strict=False))
    return Puzzle(genre, grid, given, rng.choice(["", "", *genre.flags]))
