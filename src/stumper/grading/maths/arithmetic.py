"""Arithmetic on three kinds of value: exact rationals, huge rationals, and mpmath's numbers for the rest."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeGuard

from stumper.grading.maths import precise
from stumper.grading.maths.numerals import from_digits
from stumper.grading.maths.tree import TooBig, Unreadable

EXACT_BITS = 1 << 16
EXACT_DIGITS = 19_000
EXPONENT_BITS = 400
PRIME = 0xB504F333F9DE6484597D89B3754ABEB7
"""The first prime above 2^127.5: nothing that an answer would hold is a multiple of it."""

Exact = int | Fraction
Value = Any


@dataclass(frozen=True)
class Huge:
    """A rational too long to write out, known by its leading digits and its remainder modulo PRIME."""

    size: Any
    """None once a subtraction has cancelled the leading digits."""
    residue: int | None
    """None where it would take too long to find."""


class Budget:
    """Counts operations, so that the same answer always gets the same verdict. One is about a microsecond."""

    def __init__(self, operations: int = 200_000) -> None:
        self.left = operations

    def spend(self, operations: int) -> None:
        self.left -= operations
        if self.left < 0:
            raise TooBig("it takes too much work")


def is_exact(value: Value) -> TypeGuard[Exact]:
    return type(value) is int or type(value) is Fraction


def bits(value: Exact) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def cost(value: Value) -> int:
    """Roughly what one more operation on this value will take."""
    if type(value) is int:
        return 2 + (value.bit_length() >> 10) ** 2 // 4
    return 5 + (bits(value) >> 9) ** 2 if is_exact(value) else 30


def settled(value: Exact) -> Value:
    if type(value) is int and value.bit_length() < EXACT_BITS:
        return value
    if bits(value) > EXACT_BITS:
        return huge(value)
    return value.numerator if value.denominator == 1 else value


def huge(value: Exact | Huge) -> Huge:
    if isinstance(value, Huge):
        return value
    inverse = pow(value.denominator, -1, PRIME) if value.denominator % PRIME else None
    return Huge(precise.approximate(value), inverse and value.numerator * inverse % PRIME)


def size(value: Value) -> Any:
    """The value to 100 digits."""
    if not isinstance(value, Huge):
        return precise.approximate(value)
    if value.size is None:
        raise TooBig("its size is lost")
    return value.size


def literal(text: str) -> Value:
    """The value of digits such as 12, 1.5e3 or 0.1|6, where the bar opens digits that repeat."""
    if len(text) < 300 and text.isdecimal():
        return int(text)
    if len(text) < 300 and (digits := text.replace(".", "", 1)).isdecimal():
        return settled(Fraction(int(digits), 10 ** len(text.partition(".")[2])))
    mantissa, _, exponent = text.partition("e")
    mantissa, _, cycle = mantissa.partition("|")
    whole, _, decimals = mantissa.partition(".")
    if len(exponent) > 100 or not (whole + decimals + cycle).isdecimal():
        raise Unreadable("it is not a number")
    value = _integer(whole + decimals)
    if cycle:
        value = add(value, divide(_integer(cycle), _integer("9" * len(cycle))))
    return multiply(value, power(10, int(exponent or 0) - len(decimals)))


def _integer(digits: str) -> Value:
    digits = digits.lstrip("0")
    if len(digits) <= EXACT_DIGITS:
        return from_digits(digits)
    leading = int(digits[:120]) * precise.context().mpf(10) ** (len(digits) - 120)
    return Huge(leading, from_digits(digits, PRIME))


def _rational_pair(first: Value, second: Value) -> tuple[Huge, Huge] | None:
    if all(is_exact(each) or isinstance(each, Huge) for each in (first, second)):
        return huge(first), huge(second)
    return None


def add(first: Value, second: Value) -> Value:
    if is_exact(first) and is_exact(second):
        return settled(first + second)
    if pair := _rational_pair(first, second):
        a, b = pair
        total = None if a.size is None or b.size is None else a.size + b.size
        lost = total is None or abs(total) < abs(a.size) * 1e-20
        return Huge(
            None if lost else total, None if a.residue is None or b.residue is None else (a.residue + b.residue) % PRIME
        )
    total = precise.tidy(size(first) + size(second))
    return 0 if abs(total) < abs(size(first)) * precise.NOISE else total


def multiply(first: Value, second: Value) -> Value:
    if is_exact(first) and is_exact(second):
        return settled(first * second)
    if pair := _rational_pair(first, second):
        a, b = pair
        product = None if a.size is None or b.size is None else a.size * b.size
        return Huge(product, None if a.residue is None or b.residue is None else a.residue * b.residue % PRIME)
    return precise.tidy(size(first) * size(second))


def divide(first: Value, second: Value) -> Value:
    if type(first) is type(second) is int and second:
        return settled(Fraction(first, second))
    return multiply(first, power(second, -1))


def power(base: Value, exponent: Value) -> Value:
    if is_exact(base) and base in (0, 1) and (base or (is_exact(exponent) and exponent > 0)):
        return base
    if type(exponent) is int:
        return _whole_power(base, exponent)
    if type(exponent) is Fraction and not isinstance(base, Huge):
        if exponent.denominator % 2 and size(base).imag == 0 and base < 0:  # The real root, as in school.
            return multiply(power(-1, exponent.numerator), power(-base, exponent))
        if is_exact(base) and base > 0 and (root := _exact_root(base, exponent.denominator)) is not None:
            return _whole_power(root, exponent.numerator)
    return precise.apply("power", precise.limited(size(base), 1 << 40), precise.limited(size(exponent), 200))


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0 and base == 0:
        raise Unreadable("it divides by zero")
    if is_exact(base):
        if base == -1:
            return -1 if exponent % 2 else 1
        if (bits(base) - 2) * abs(exponent) <= EXACT_BITS:
            return settled(Fraction(base) ** exponent if exponent < 0 else base**exponent)
        base = huge(base)
    if exponent.bit_length() > EXPONENT_BITS:
        raise TooBig("it is too large")
    if not isinstance(base, Huge):
        return precise.apply("power", precise.limited(base, 1 << 40), exponent)
    known = base.residue is not None and (base.residue or exponent > 0)
    return Huge(
        None if base.size is None else precise.limited(base.size, 1 << EXPONENT_BITS) ** exponent,
        pow(base.residue or 0, exponent, PRIME) if known else None,
    )


def _exact_root(value: Exact, degree: int) -> Exact | None:
    if bits(value) > 100 or degree > 100:
        return None
    root = Fraction(*(round(part ** (1 / degree)) for part in (value.numerator, value.denominator)))
    return root if root**degree == value else None


def equal(first: Value, second: Value) -> bool:
    """Raises TooBig when too little is known of two huge values to tell."""
    if is_exact(first) and is_exact(second):
        return first == second
    if not (pair := _rational_pair(first, second)):
        return precise.close(size(first), size(second))
    a, b = pair
    if a.size is not None and b.size is not None and not precise.close(a.size, b.size):
        return False
    if a.residue is None or b.residue is None:
        raise TooBig("it is too large")
    return a.residue == b.residue


def real(value: Value) -> Any:
    """The value as something that can be ordered."""
    if is_exact(value):
        return value
    if size(value).imag:
        raise Unreadable("it is not a real number")
    return size(value)


def sign(value: Value) -> int:
    value = real(value)
    return int(value > 0) - int(value < 0)


def less(first: Value, second: Value) -> bool:
    if is_exact(first) and is_exact(second):
        return first < second
    return not equal(first, second) and bool(size(real(first)) < size(real(second)))
