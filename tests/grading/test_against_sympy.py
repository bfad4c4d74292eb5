"""SymPy builds, prints, expands and evaluates random expressions; the grader must agree with it."""

import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from stumper.core.errors import InputError
from stumper.grading import Policy, calculate, equivalent, grade, group_answers

EXACT = Policy(rounding=None)
small = st.integers(1, 12)
numbers = st.integers(-30, 30).map(lambda n: (f"({n})", sympy.Integer(n)))
counts = st.one_of(
    small.map(lambda n: (f"({n}!)", sympy.factorial(n))),
    small.map(lambda n: (f"({n}!!)", sympy.factorial2(n))),
    st.tuples(small, small).map(lambda pair: ("C({},{})".format(*pair), sympy.binomial(*pair))),
    st.tuples(small, small).map(lambda pair: ("P({},{})".format(*pair), sympy.ff(*pair))),
)


def combined(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1])),
        pairs.map(lambda p: (f"({p[0][0]} − {p[1][0]})", p[0][1] - p[1][1])),
        pairs.map(lambda p: (rf"({p[0][0]} \cdot {p[1][0]})", p[0][1] * p[1][1])),
        pairs.filter(lambda p: p[1][1] != 0).map(lambda p: (rf"\frac{{{p[0][0]}}}{{{p[1][0]}}}", p[0][1] / p[1][1])),
        st.tuples(parts, st.integers(1, 3)).map(lambda p: (f"({p[0][0]})^{p[1]}", p[0][1] ** p[1])),
    )


def expressions(*leaves):
    return st.recursive(st.one_of(numbers, *leaves), combined, max_leaves=6)


irrationals = st.builds(
    lambda function, n: ("", function(n)), st.sampled_from([sympy.sqrt, sympy.log, sympy.sin, sympy.exp]), small
) | st.sampled_from([("", sympy.pi), ("", sympy.I)])
letters = st.sampled_from([(name, sympy.Symbol(name)) for name in "xyn"])


@settings(max_examples=200)
@given(expressions(counts))
def test_rational_arithmetic_is_exact(expression):
    text, value = expression
    assert Fraction(calculate(text)) == Fraction(value.p, value.q)


@settings(max_examples=100)
@given(expressions(irrationals))
def test_irrationals_match_to_forty_digits_and_no_fewer(expression):
    value = expression[1]
    assume(1e-9 < abs(value.evalf()) < 1e9)
    real, imaginary = (sympy.Rational(str(part.evalf(90))) for part in value.evalf(100).as_real_imag())
    for printed in (sympy.latex(value, ln_notation=True), str(value).replace("I", "i").replace("E", "e")):
        assert grade(rf"\boxed{{{printed}}}", f"{real} + ({imaginary})i", policy=EXACT).correct
        assert not grade(rf"\boxed{{{printed}}}", f"{real} + ({imaginary})i + 10^{{-40}}", policy=EXACT).correct


@settings(max_examples=100)
@given(expressions(letters), expressions(letters))
def test_expressions_are_equal_exactly_when_sympy_says_so(first, second):
    assume(sympy.cancel(first[1]).is_finite is not False and sympy.cancel(second[1]).is_finite is not False)
    assert equivalent(first[0], sympy.latex(sympy.expand(first[1])))
    assert equivalent(first[0], second[0]) == (sympy.cancel(first[1] - second[1]) == 0)


ends = st.lists(st.integers(-4, 4), min_size=2, max_size=2, unique=True).map(sorted)
intervals = st.lists(
    st.builds(lambda e, a, b: sympy.Interval(*e, a, b), ends, st.booleans(), st.booleans()), min_size=2, max_size=3
)


@settings(max_examples=60)
@given(intervals, intervals)
def test_unions_of_intervals(first, second):
    written = [r" \cup ".join(map(sympy.latex, parts)) for parts in (first, second)]
    assert equivalent(written[0], sympy.latex(sympy.Union(*first)))
    assert equivalent(*written) == (sympy.Union(*first) == sympy.Union(*second))


@settings(max_examples=50)
@given(st.integers(2, 99), st.integers(10**5, 10**20), st.integers(2, 10**6))
def test_remainders_of_huge_powers(base, exponent, modulus):
    assert calculate(f"{base}^{exponent} mod {modulus}") == str(pow(base, exponent, modulus))


def test_the_calculator_is_exact_where_it_can_be():
    assert [calculate(each) for each in ("0.1 + 0.2", "2**10 / 3", "sqrt(49)", "1,000 * 3 =")] == [
        "3/10",
        "1024/3",
        "7",
        "3000",
    ]
    assert calculate("sqrt(2)") == str(sympy.sqrt(2).evalf(30))
    assert len(calculate("10^5000")) == 5001


@pytest.mark.parametrize("expression", ["", "1/0", "9^9^9", "x + 1", "2 +", "open('f')", "1, 2", "5 apples"])
def test_the_calculator_refuses_with_a_reason(expression):
    with pytest.raises(InputError, match="cannot calculate"):
        calculate(expression)


def test_answers_are_grouped_by_meaning():
    answers = [
        "1/2",
        "Amy",
        "0.5",
        "May",
        r"\frac{2}{4}",
        r"\text{amy}",
        "0.333",
        "1/3",
        "(B)",
        "B",
        "??",
        "C(4,2) = 6",
        "6",
    ]
    assert group_answers(answers) == [0, 1, 0, 2, 0, 1, 3, 4, 5, 5, 6, 7, 7]


def test_a_formula_with_functions_equals_its_other_forms():
    rng, (x, y) = random.Random(1), sympy.symbols("x y", real=True)
    functions = [sympy.exp, sympy.sin, sympy.tanh, sympy.cosh, lambda inner: sympy.log(1 + inner**2)]

    def formula(depth):
        if not depth:
            return rng.choice([x, x, y, sympy.Integer(rng.randint(1, 5))])
        a, b = formula(depth - 1), formula(depth - 1)
        return rng.choice([a + b, a * b, a / (1 + b**2), rng.choice(functions)(a)])

    for _ in range(100):
        gold = (x * formula(2) + x**2).diff(x)
        other = rng.choice([sympy.together, sympy.expand, lambda each: each.rewrite(sympy.tanh, sympy.exp)])(gold)
        for printed in (sympy.latex, str):
            assert grade(rf"\boxed{{{printed(other)}}}", printed(gold)).correct, (other, gold)
            assert not grade(rf"\boxed{{{printed(other + 1)}}}", printed(gold)).correct, (other, gold)
