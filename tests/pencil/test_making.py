"""Generated puzzles are sound, of the level asked for, and the same everywhere."""

import json
from functools import cache

import pytest

from stumper.core.digest import digest
from stumper.core.errors import InputError
from stumper.core.rng import Rng
from stumper.families.checking import check
from stumper.families.generating import generate
from stumper.pencil import Board, genre_names
from stumper.pencil.board import read_puzzle
from stumper.pencil.catalog import find_genre
from stumper.pencil.grid import grid_of, members
from stumper.pencil.making import search
from stumper.pencil.making.recipe import Canvas
from stumper.pencil.making.squares import fill
from stumper.pencil.reasoning.deducing import Deducer
from stumper.pencil.reasoning.theory import Theory
from stumper.pencil.solving import Search
from tests.support.pencil import oracle

LEVELS = ("easy", "medium", "hard")
every_genre = pytest.mark.parametrize("name", genre_names())


QUICK_SEEDS = {
    ("dbchoco", "hard"): 5,
    ("lits", "medium"): 3,
    ("lits", "hard"): 3,
    ("nurikabe", "hard"): 2,
    ("shakashaka", "medium"): 2,
    ("shakashaka", "hard"): 6,
    ("sudoku", "hard"): 4,
    ("yajilin", "hard"): 3,
}
"""Small boards have few hard puzzles, so some seeds take long to find one."""


@cache
def made(name, difficulty):
    width, height = (9, 9) if name == "sudoku" else (7, 6)
    seed = QUICK_SEEDS.get((name, difficulty), 1)
    return next(generate(name, seed=seed, settings={"width": width, "height": height, "difficulty": difficulty}))


@every_genre
@pytest.mark.parametrize("difficulty", LEVELS)
def test_a_puzzle_has_one_solution_which_is_its_gold(name, difficulty):
    item = made(name, difficulty)
    found = Board.load(item.data["url"]).solve()
    assert found.count == 1
    assert "; ".join(found.boards[0].moves()) == item.gold
    assert check(item, item.solution, strict=True).correct


@every_genre
def test_each_level_defeats_the_one_below(name):
    def stops(difficulty):
        p = read_puzzle(made(name, difficulty).data["url"])[0]
        return [bool(Deducer(Theory(p)).deduce(rounds)) for rounds in p.genre.rounds]

    assert [stops(each) for each in LEVELS] == [[False, False], [True, False], [True, True]]


@pytest.mark.parametrize("name", sorted(set(genre_names()) - {"dbchoco", "shikaku"}))  # Those two take too long.
def test_the_gold_is_the_only_solution_without_the_lemmas_too(name):
    """A lemma that was too strong would hide a second solution from both the search and its proof."""
    for difficulty in LEVELS:
        p = read_puzzle(made(name, difficulty).data["url"])[0]
        (solution,) = Search(p).solutions()
        assert p.constraints
        p.rules = []  # The constraints are already listed, so this drops only the lemmas.
        assert Search(p, None).solutions() == [solution]


def test_pzprjs_accepts_every_solution():
    boards = []
    for item in (made(name, difficulty) for name in genre_names() for difficulty in LEVELS):
        boards.append(Board.load(item.data["url"]))
        boards[-1].play(item.gold)
    assert [each["complete"] for each in oracle([(board.pzprv3(), []) for board in boards])] == [True] * 60


def test_the_puzzles_of_this_version_never_change():
    urls = [made(name, difficulty).data["url"] for name in genre_names() for difficulty in LEVELS]
    assert digest(urls)[:16] == "bd24fb08b8832564"


@every_genre
def test_no_board_is_mostly_clues_or_one_cell_rooms(name):
    for p in (read_puzzle(made(name, difficulty).data["url"])[0] for difficulty in LEVELS):
        assert name == "hitori" or len(p.clues) < 0.7 * len(p.grid.cells)
        assert name == "nurimaze" or all(len(room) > 1 for room in p.rooms)


@pytest.mark.parametrize("name", [name for name in genre_names() if find_genre(name).recipe.symmetric])
def test_symmetric_clues_match_under_a_half_turn(name):
    p = read_puzzle(next(generate(name, settings={"width": 6, "height": 6, "symmetric": True})).data["url"])[0]
    assert {p.grid.size - 1 - cell for cell in members(p.clued)} == set(p.clues) != set()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("sudoku", {"width": 7, "height": 7}, "both to one of 4, 6, 9, 16"),
        ("dbchoco", {"width": 5, "height": 5}, "Make one side even"),
        ("lits", {"symmetric": True}, "cannot be symmetric"),
        ("tapa", {"width": 21}, "from 5 to 20"),
    ],
)
def test_what_cannot_be_made_is_refused_at_once(name, settings, message):
    with pytest.raises(InputError, match=message):
        generate(name, settings=settings)


def test_a_search_that_finds_nothing_ends_with_advice(monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 0)
    with pytest.raises(InputError, match=r"no hard puzzle of 4 × 4 turned up.*try a larger board"):
        next(generate("sudoku", settings={"width": 4, "height": 4, "difficulty": "hard"}))


@pytest.mark.parametrize("side", [4, 7, 12])
def test_a_filled_square_repeats_no_number(side):
    grid = grid_of(side, side)
    lines = [*grid.rows, *grid.columns]
    numbers = fill(Canvas(grid, Rng(side), False, "easy"), lines, side)
    assert all(sorted(numbers[cell] for cell in line) == list(range(1, side + 1)) for line in lines)


def test_the_command_gives_urls_and_every_genre_says_that_it_generates(stumper):
    row = json.loads(stumper("generate", "lightup", "-n", 1, "--set", "width=6").stdout)
    assert row["url"].startswith("https://puzz.link/p?akari/6/10/")
    assert row["tags"]["difficulty"] == "easy"
    assert [each["generates"] for each in json.loads(stumper("pencil", "genres", "--json").stdout)] == [True] * 20
