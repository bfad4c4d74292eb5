"""What every genre must do, with no outside data."""

import random
from contextlib import suppress
from io import BytesIO
from itertools import product
from xml.etree import ElementTree

import pytest
from PIL import Image

from stumper.core.errors import InputError
from stumper.families.checking import check
from stumper.pencil import Board, genre_names
from stumper.pencil.catalog import find_genre
from stumper.pencil.grid import members
from stumper.pencil.hints import open_places
from stumper.pencil.items import puzzle_item
from stumper.pencil.moves import move_for, place_name
from stumper.pencil.notation.answer_grid import write_grid
from stumper.pencil.notation.url import example_of
from stumper.pencil.referee import Referee
from stumper.pencil.solving import Search
from tests.support.pencil import random_puzzle

pytestmark = pytest.mark.parametrize("genre", genre_names())


def example(genre):
    p = example_of(find_genre(genre))
    (solution,) = Search(p).solutions()
    return p, solution


def test_checker_and_solver_agree_on_every_filling_of_tiny_boards(genre):
    rng, solvable, tried = random.Random(genre), 0, 0
    while tried < 8 or solvable < 3:
        if genre == "sudoku":
            p, solution = example(genre)
            p = p.with_clues({cell: p.marks.value(solution, cell) + 1 for cell in rng.sample(p.grid.cells, 12)})
        else:
            p = random_puzzle(genre, *rng.choice([(2, 2), (3, 2), (2, 3), (3, 3), (4, 2), (2, 4)]), rng)
        choices = [[0, *(1 << fact for fact in members(place))] for place in open_places(p, 0, 0)]
        if len(choices) > {"shakashaka": 4, "slither": 12}.get(genre, 10):
            continue
        referee, fillings = Referee(p), (p.printed + sum(each) for each in product(*choices))
        solved = {on for on in fillings if referee.report(on, 0, final=True).status == "solved"}
        assert set(Search(p).solutions(2000)) == solved, Board(p).url
        for on in solved:
            known = rng.getrandbits(p.facts.bit_length()) | p.printed
            assert referee.report(on & known, p.free & ~on & known).status != "broken"
        solvable, tried = solvable + bool(solved), tried + 1


def test_checking_move_by_move_agrees_with_checking_afresh(genre):
    rng, (p, _) = random.Random(genre), example(genre)
    board = Board(p)
    for turn in range(400):
        fact = rng.choice(list(members(p.free)))
        move = rng.choice([move_for(p, fact), f"empty {place_name(p, fact)}", f"clear {place_name(p, fact)}"])
        report = board.reset() if turn % 25 == 0 else board.undo() if rng.random() < 0.1 else board.play(move)
        fresh = Board.load(board.pzprv3()).check()
        assert (report.status, report.violations) == (fresh.status, fresh.violations)


def test_hints_lead_to_the_solution_and_find_a_mistake(genre):
    p, solution = example(genre)
    board = Board(p)
    wrong = next(members(p.free & ~solution))
    board.play(move_for(p, wrong))
    assert board.dead_end()
    assert (board.hint().kind, board.hint().move) == ("mistake", f"clear {place_name(p, wrong)}")
    board.undo()
    while board.status != "solved":
        hint = board.hint()
        assert hint.kind == "move" and hint.rules and hint.cells
        assert board.play(hint.move).status != "broken"


def test_every_form_of_answer_is_marked(genre):
    p, solution = example(genre)
    item, solved = puzzle_item(p, solution), Board(p, solution)
    for form in (item.gold, write_grid(p, solution), solved.text(), solved.pzprv3()):
        for response in (f"<answer>\n{form}\n</answer>", f"Final answer:\n```\n{form}\n```\nThat is all."):
            assert check(item, response, strict=True).correct, response
        assert check(item, f"Here it is:\n\n```\n{form}\n```").correct
    assert check(item, f"Final answer: {item.gold}", strict=True).correct
    assert check(item, item.solution, strict=True).correct
    bad = move_for(p, next(members(p.free & ~solution)))
    verdict = check(item, f"<answer>{item.gold}; {bad}</answer>")
    assert (verdict.outcome, verdict.details["first_bad_text"]) == ("wrong", bad)
    assert verdict.details["broken_rule"] in {rule.id for rule in p.rules}
    assert check(item, "<answer>newboard,1,1; mouse,left,1,1</answer>").outcome == "wrong"


def test_mangled_urls_files_and_answers_are_read_or_refused(genre):
    rng, (p, solution) = random.Random(genre), example(genre)
    board, item = Board(p, solution), puzzle_item(p)
    for source in [board.url, board.pzprv3(), write_grid(p, solution), "; ".join(board.moves())] * 100:
        at = rng.randrange(len(source))
        mangled = source[:at] + rng.choice(["", *"0159agz.-+/#%,: \n²", "999"]) + source[at + rng.choice([0, 1, 9]) :]
        assert check(item, f"<answer>{mangled}</answer>").scored
        with suppress(InputError):
            read = Board.load(mangled)
            assert Board.load(read.url).url == read.url
            assert Board.load(read.pzprv3()).pzprv3() == read.pzprv3()
    with pytest.raises(InputError, match=f"character {len(board.url)}: it ends"):
        Board.load(board.url[:-1])


def test_pictures_show_the_answers(genre):
    p, solution = example(genre)
    bare, solved = (ElementTree.fromstring(Board(p, on).svg()) for on in (0, solution))
    assert len(solved) >= len(bare) + (solution & p.free).bit_count()
    assert Image.open(BytesIO(Board(p, solution).png())).width > 48 * p.grid.width
