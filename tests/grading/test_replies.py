"""Whole replies as chat and reasoning models write them, and replies that try for a reward without an answer."""

from pathlib import Path

import pytest

from stumper.grading import Policy, grade
from tests.support.replies import replies


@pytest.mark.parametrize(("response", "mark", "terms"), replies(Path(__file__).with_name("replies.txt")))
def test_a_reply_gets_a_careful_markers_mark(response, mark, terms):
    verdict = grade(response, terms["G"], terms["Q"], policy=Policy(strict=mark.startswith("S")))
    assert verdict.rule != "grader_fault"
    assert verdict.correct == mark.endswith("+")


@pytest.mark.parametrize(
    ("chain", "paid"),
    [
        (" = ".join(f"{guess} = 0.0e3" for guess in range(1, 80)) + " = 5", [5]),
        (" = ".join(f"{guess} = 0.1e3" for guess in range(60, 99)), [98]),
        (r"47 \approx 100", [47]),
        ("47 = 0.1e3", [47]),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_a_chain_of_roundings_is_one_guess(chain, paid, strict):
    policy = Policy(strict=strict)
    assert [gold for gold in range(101) if grade(rf"\boxed{{{chain}}}", gold, policy=policy).correct] == paid


def test_a_count_stands_beside_its_rounding():
    assert grade(r"\boxed{\binom{52}{5} = 2.599 \times 10^6}", 2598960).correct
    assert grade(r"\boxed{1234 \approx 1200}", 1200, "How many, to the nearest hundred?").correct
