"""The functions that an answer may call. Each pays for its work before it starts."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from stumper.grading.maths import precise
from stumper.grading.maths.arithmetic import (
    PRIME,
    Budget,
    Huge,
    Value,
    add,
    divide,
    equal,
    is_exact,
    less,
    multiply,
    power,
    real,
    settled,
    sign,
    size,
)
from stumper.grading.maths.tree import TooBig, Unreadable

_EXACT_FACTORS = 5000
_FINGERPRINT_FACTORS = 200_000


def integer(value: Value) -> int:
    """The value as an int, which it may be only to within rounding error."""
    if type(value) is int:
        return value
    if isinstance(value, Huge):
        raise TooBig("it is too large")
    if not is_exact(value) and equal(nearest := _floor(add(value, Fraction(1, 2))), value):
        return nearest
    raise Unreadable("a whole number is needed")


def _floor(value: Value) -> int:
    if is_exact(value):
        return math.floor(value)
    value = precise.limited(real(value), 200)
    if not precise.context().isfinite(value):
        raise Unreadable("it has no value")
    nearest = int(precise.context().nint(value))
    return nearest if precise.close(nearest, value) or nearest < value else nearest - 1


def _product(budget: Budget, factors: range) -> Value:
    """The product of a run of positive integers, from the largest down."""
    count = max(0, (factors.start - factors.stop - factors.step - 1) // -factors.step)
    length = count * factors.start.bit_length()
    if length <= 13 * _EXACT_FACTORS:
        budget.spend(count + (length >> 10) ** 2)
        return settled(math.prod(factors))
    budget.spend(20_000)
    top = precise.limited(Fraction(factors.start, -factors.step), 100)
    leading = precise.apply("ff", top, count) * precise.approximate(-factors.step) ** count
    if count > _FINGERPRINT_FACTORS:
        return Huge(leading, None)
    budget.spend(count // 4)
    return Huge(leading, reduce(lambda residue, factor: residue * factor % PRIME, factors, 1))


def _natural(value: Value) -> int:
    if (whole := integer(value)) < 0:
        raise Unreadable("a count cannot be negative")
    return whole


def _factorial(budget: Budget, value: Value) -> Value:
    return _product(budget, range(_natural(value), 0, -1))


def _double_factorial(budget: Budget, value: Value) -> Value:
    return 1 if value == -1 else _product(budget, range(_natural(value), 0, -2))


def _arrange(budget: Budget, total: Value, taken: Value) -> Value:
    total, taken = _natural(total), _natural(taken)
    return 0 if taken > total else _product(budget, range(total, total - taken, -1))


def _choose(budget: Budget, total: Value, *parts: Value) -> Value:
    if len(parts) != 1:
        if sum(map(_natural, parts)) != total:
            raise Unreadable("the parts of a multinomial do not add up")
        return reduce(divide, [_factorial(budget, each) for each in (total, *parts)])
    taken = integer(parts[0])
    if type(total) is int and total >= 0:
        taken = min(taken, total - taken)
        return 0 if taken < 0 else divide(_arrange(budget, total, taken), _factorial(budget, taken))
    budget.spend(max(0, taken) ** 2 * 20)
    if is_exact(total):
        precise.limited(total.numerator * total.denominator, 200)
    terms = (divide(add(total, -step), step + 1) for step in range(taken))
    return 0 if taken < 0 else reduce(multiply, terms, 1)


def _derangements(budget: Budget, value: Value) -> Value:
    count = _natural(value)
    budget.spend(count**2 // 100)
    return settled(reduce(lambda last, step: step * last + (-1) ** step, range(1, count + 1), 1))


def _smooth(name: str, budget: Budget, value: Value) -> Value:
    """A function that mpmath supplies. At its zeros and poles mpmath gives only rounding error."""
    budget.spend(3000 if name == "gamma" else 300)
    argument = precise.limited(size(value), 60 if name == "gamma" else 200)
    result = precise.apply(name, argument)
    if name in ("sin", "cos", "tan", "cot", "sec", "csc") and abs(argument) > 1:
        if abs(result) * precise.NOISE > 1:
            raise Unreadable("it has no value")
        if abs(result) < abs(argument) * precise.NOISE:
            return 0
    return result


def _logarithm(budget: Budget, value: Value, base: Value = None) -> Value:
    budget.spend(300)
    if value == 0:
        raise Unreadable("it has no value")
    natural = 0 if equal(value, 1) else precise.apply("ln", size(value))
    return natural if base is None else divide(natural, _logarithm(budget, base))


def _remainder(_: Budget, value: Value, modulus: Value) -> Value:
    return add(value, multiply(multiply(-1, modulus), _floor(divide(value, modulus))))


def _absolute(_: Budget, value: Value) -> Value:
    return multiply(sign(value), value) if isinstance(value, Huge) else abs(value)


def _common(combine: Callable[[int, int], int], budget: Budget, *values: Value) -> Value:
    budget.spend((sum(integer(each).bit_length() for each in values) >> 9) ** 2)
    return settled(reduce(combine, map(integer, values)))


_SMOOTH = "sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan acot asinh acosh atanh exp gamma"
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_smooth, name) for name in _SMOOTH.split()},
    "factorial": _factorial,
    "double_factorial": _double_factorial,
    "derangements": _derangements,
    "choose": _choose,
    "arrange": _arrange,
    "multinomial": lambda budget, *parts: _choose(budget, sum(map(_natural, parts)), *parts),
    "ln": _logarithm,
    "log": _logarithm,
    "log_base": _logarithm,
    "lg": lambda budget, value: _logarithm(budget, value, 10),
    "sqrt": lambda _, value: power(value, Fraction(1, 2)),
    "cbrt": lambda _, value: power(value, Fraction(1, 3)),
    "root": lambda _, value, degree: power(value, divide(1, degree)),
    "pow": lambda _, base, exponent: power(base, exponent),
    "floor": lambda _, value: _floor(value),
    "ceil": lambda _, value: -_floor(multiply(-1, value)),
    "abs": _absolute,
    "mod": _remainder,
    "min": lambda _, *values: reduce(lambda a, b: b if less(b, a) else a, values),
    "max": lambda _, *values: reduce(lambda a, b: b if less(a, b) else a, values),
    "gcd": partial(_common, math.gcd),
    "lcm": partial(_common, math.lcm),
}
VARIADIC = frozenset({"choose", "multinomial", "min", "max", "gcd", "lcm"})
BINARY = frozenset({"arrange", "log_base", "root", "pow", "mod"})


def takes(name: str, count: int) -> bool:
    if name in VARIADIC:
        return count > 1
    return count in (1, 2) if name == "log" else count == 1 + (name in BINARY)
