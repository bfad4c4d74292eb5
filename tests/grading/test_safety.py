"""Whatever a response holds, it gets a verdict, in any thread or process, and nothing else happens."""

import decimal
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stumper.grading import Policy, grade

HOSTILE = {
    "tower": "9^{" * 30 + "9" + "}" * 30,
    "bare tower": "9^" * 3000 + "9",
    "factorials": "9" + "!" * 5000,
    "factorial of a tower": "(9^{9^9})!",
    "braces": "{" * 10_000 + "6" + "}" * 10_000,
    "brackets": "(" * 10_000 + "6" + ")" * 10_000,
    "signs": "-" * 3000 + "6",
    "roots": r"\sqrt" * 3000 + "6",
    "long sum": r"\sum_{k=1}^{10^{12}} k",
    "nested sums": r"\sum_{a=1}^{999}\sum_{b=1}^{999}\sum_{c=1}^{999} abc",
    "harmonic": r"\sum_{k=1}^{30000} 1/k",
    "binomial": r"\binom{10^{18}}{10^{17}}",
    "exponent": "1e999999999999",
    "sine": r"\sin(10^{10^{10}})",
    "exponential": r"e^{e^{e^{e^{9}}}}",
    "code": "__import__('os').system('exit 5')",
    "surrogate": "\ud800\x00",
    "megabyte of digits": "6" * 1_000_000,
    "megabyte of boxes": r"\boxed{" * 140_000,
    "megabyte of markers": "The answer is 6. " * 60_000,
}
PIECES = r"""\boxed{ } { ( ) [ ] \frac \sqrt \binom ^ _ ! = ≈ < , : | % ° ± - + / * . 0 1 2.5 10 x n e i C P \pi \infty
\sum_{k=1}^ \log \sin \cup \{ \} \text{ cm or and not one $ ** answer: <think> </think> <answer> " (B) Ann yes
\begin{pmatrix} \end{pmatrix} & \\ 4:30 _2 \bmod""".split()  # noqa: SIM905
texts = st.lists(st.sampled_from([*PIECES, " ", " ", "\n"]), max_size=14).map("".join)


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_answer_gets_a_verdict(name):
    for response in (HOSTILE[name], rf"\boxed{{{HOSTILE[name]}}}"):
        verdict = grade(response, "7")
        assert verdict.scored and not verdict.correct and verdict.rule != "grader_fault"


@settings(max_examples=1000)
@given(texts, texts, st.sampled_from([Policy(), Policy(strict=True, evaluated=True), Policy(modulo=7)]))
def test_any_response_and_gold_get_a_verdict(answer, gold, policy):
    for response in (answer, rf"\boxed{{{answer}}}"):
        verdict = grade(response, gold, policy=policy)
        assert verdict.rule != "grader_fault", verdict.review
        assert verdict.span is None or 0 <= verdict.span[0] <= verdict.span[1] <= len(response)


@pytest.mark.parametrize("response", [None, 7, b"7", ["7"], {"answer": 7}])
def test_a_response_that_is_not_text_does_not_raise(response):
    assert grade(response, 8).outcome in ("wrong", "no_answer")


@pytest.mark.parametrize("exponent", [6000, 40_000])
def test_integers_of_any_length_are_exact(exponent):
    limit = sys.get_int_max_str_digits()
    digits = format(decimal.Context(prec=40_000).power(7, exponent), "f")
    for gold in (digits, 7**exponent, f"7^{{{exponent}}}"):
        assert grade(f"The answer is {digits}.", gold).correct
        assert grade(rf"\boxed{{49^{{{exponent // 2}}}}}", gold).correct
        assert grade(rf"\boxed{{{digits[:-1]}3}}", gold).outcome == "wrong"
    assert sys.get_int_max_str_digits() == limit


def irrational(n):
    gold = rf"\ln({n}^2) + \sqrt{{{4 * n}}}"
    answers = [rf"2\ln {n} + 2\sqrt{{{n}}}", rf"2\ln {n} + 2\sqrt{{{n}}} + 10^{{-50}}"]
    return [grade(answer, gold).correct for answer in answers]


def test_threads_agree_and_leave_mpmaths_own_precision_alone():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with mpmath.workdps(5), ThreadPoolExecutor(8) as pool:
            assert list(pool.map(irrational, range(2, 200))) == [[True, False]] * 198
            assert mpmath.mp.dps == 5
    finally:
        sys.setswitchinterval(interval)


def test_verdicts_cross_processes():
    arguments = [r"\boxed{\sqrt8}", "It is 3."], [r"2\sqrt2", 4]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(grade, *arguments)) == list(map(grade, *arguments))


def test_grading_a_plain_number_loads_no_library():
    script = "import sys; from stumper.grading import grade; grade('It is 1/2.', 0.5); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "stumper.grading" in loaded and not {"mpmath", "sympy", "numpy", "polars", "signal"} & set(loaded)
