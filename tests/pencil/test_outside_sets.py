"""The engine against Pencil Puzzle Bench's puzzles, pzpr.js's rule cases, and pzpr.js itself."""

import random

import pytest

from stumper.pencil import Board, genre_names
from stumper.pencil.board import read_puzzle
from stumper.pencil.grid import members
from stumper.pencil.moves import move_for, place_name
from tests.support.pencil import oracle, rows

OUR_RULES = {
    "lnBranch lnCross": "no-branch",
    "lnDeadEnd lcDeadEnd": "no-loose-end",
    "lnPlLoop lcDivided": "one-loop one-network",
    "brNoLine brNoShade brNoTriangle": "not-empty",
    "bkPassTwice": "one-visit",
    "bkLineNe": "visit-count",
    "bkNoLine": "every-room",
    "cbNoLine": "no-bare-wall",
    "bkSubLt2 bkSubGt2": "two-blocks",
    "bdDeadEnd": "no-stray-border",
    "bkSizeLt bkSizeGt bkSizeNe": "block-size island-size region-size",
    "bkDifferentShape": "same-shape",
    "lcInvDirB lcInvDirW": "one-dot",
    "lcCurveNe": "turn-count",
    "nmNoLine": "every-dot",
    "csAdjacent": "shaded-apart",
    "cuDivideRB cuDivide": "unshaded-connected",
    "csDivide": "shaded-connected",
    "bkShadeNe": "room-count",
    "bkUnshadeConsecGt3": "short-runs",
    "nmDupRow": "no-repeat line-repeat",
    "nmSumViewNe": "view-count",
    "nmAkariNe": "bulb-count",
    "akariDup": "bulbs-apart",
    "ceDark": "all-lit",
    "cs2x2": "no-shaded-block",
    "cu2x2": "no-unshaded-block",
    "bkShadeGt4 bkShadeLt4 bkNoShade bkShadeGt2 bkShadeLt2": "four-per-room two-per-room",
    "bkShadeDivide": "one-piece",
    "bsSameShape": "unlike-neighbours",
    "mashuWCurve": "white-straight",
    "mashuWStNbr": "white-turn",
    "mashuBStrig": "black-turn",
    "mashuBCvNbr": "black-straight",
    "mashuOnLine": "every-pearl",
    "csGt2 csLt2": "dominoes",
    "bkNoNum bkNumGe2": "one-clue",
    "bkMixed": "whole-rooms",
    "objShaded": "off-clues",
    "cuLoop": "no-ring",
    "routeIgnoreCP routePassDeadEnd": "route",
    "circleNotPromontory": "circle-is-cape",
    "nonCirclePromontory": "cape-has-circle",
    "arBlkEdge arNotPtCnr": "arrow-at-end",
    "ciNotOnCnr": "circle-at-bend",
    "bkNotLshape": "l-shaped",
    "nmTriangleGt nmTriangleLt": "triangle-count",
    "cuNotRectx": "white-rectangles",
    "bkNotRect": "rectangular",
    "nmLineNe": "side-count",
    "cxNoLine": "full-loop",
    "bkDupNum": "box-repeat",
    "ceNoNum": "all-filled",
    "ceTapaNe": "ring-runs",
    "anNoArrow anShadeNe": "arrow-count",
    "lnOnShade": "loop-unshaded",
    "ceEmpty": "all-used",
    "shInside": "shaded-outside",
}
pytestmark = pytest.mark.parametrize("genre", genre_names())


def of(genre, name="golden_boards"):
    found = [row for row in rows(name) if row["type"] == genre]
    assert found
    return found


def test_rule_cases_name_the_rule_and_overlap_its_cells(genre):
    for case in of(genre, "rule_cases"):
        report = Board.load(case["board"]).check(final=True)
        assert report.status == ("broken" if case["expected"] else "solved"), case
        if case["expected"]:
            ours = next(rules for codes, rules in OUR_RULES.items() if case["expected"] in codes.split()).split()
            found = [each for each in report.violations if each.rule in ours]
            assert found, (case["expected"], report)
            theirs = {(row + 1, column + 1) for row, column in case["error_cells"]}
            assert not theirs or theirs & {cell for each in found for cell in each.cells}, (case["expected"], found)


def test_golden_puzzles_round_trip_and_have_one_solution_that_the_oracle_accepts(genre):
    cases = []
    for row in of(genre):
        board = Board.load(row["url"])
        found = board.solve()
        assert found.count == 1, row["url"]
        assert found.boards[0].moves() == Board.load(row["solved"]).moves()
        assert Board.load(board.url).pzprv3() == Board.load(row["start"]).pzprv3()
        cases += [(found.boards[0].pzprv3(), []), (board.url, [])]
    answers = oracle(cases)
    assert all(each["complete"] for each in answers[::2])
    assert [each["board"] for each in answers[1::2]] == [row["start"] for row in of(genre)]


def test_no_part_of_a_golden_solution_is_broken_in_any_order(genre):
    rng = random.Random(genre)
    for row in of(genre):
        p, solution, _ = read_puzzle(row["solved"])
        filled = {place_name(p, fact) for fact in members(solution)}
        blanks = sorted({place_name(p, fact) for fact in members(p.free)} - filled)
        plain = Board.load(row["solved"]).moves() + [f"empty {place}" for place in blanks]
        for moves in (row["moves"], plain):
            board = Board.load(row["url"])
            for move in moves if moves is row["moves"] else rng.sample(moves, len(moves)):
                assert board.play(move).status != "broken", (row["url"], move)
            assert board.status == "solved", row["url"]


def test_damaged_solutions_get_the_oracles_verdict(genre):
    rng, boards = random.Random(genre), []
    for row in of(genre):
        p, solution, _ = read_puzzle(row["solved"])
        board = Board(p, solution)
        for _ in range(4):
            board.reset()
            facts = rng.sample(list(members(p.free)), rng.randint(0, 2))
            for fact in facts:
                board.play(f"clear {place_name(p, fact)}" if solution >> fact & 1 else move_for(p, fact))
            boards.append((board.pzprv3(), board.status))
    theirs = oracle([(text, []) for text, _ in boards])
    assert [status == "solved" for _, status in boards] == [each["complete"] for each in theirs]


def test_random_clicks_drags_and_keys_do_what_they_do_in_the_oracle(genre):
    rng, cases = random.Random(genre), []
    url = min((row["url"] for row in of(genre)), key=len)
    for _ in range(25):
        moves = []
        for _ in range(12):
            x, y = (rng.randint(0, 7) + rng.choice([0, 0, 0.5]) for _ in "xy")
            drags = [f",{x + 4},{y + 4}", f",{x + 2},{y}", f",{x},{y + 4}", f",{x + 2},{y},{x + 2},{y + 2}"]
            drag = rng.choice(["", "", *drags])
            moves.append(f"mouse,{rng.choice(['left', 'left', 'right'])},{x},{y}{drag}")
            moves += [f"key,{rng.randint(0, 9)}"] * (genre == "sudoku")
        cases.append((url, moves))
    for (_, moves), theirs in zip(cases, oracle(cases), strict=True):
        board = Board.load(url)
        board.play(";".join(moves))
        assert board.moves() == Board.load(theirs["board"]).moves(), (url, moves)
