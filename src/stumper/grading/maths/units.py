"""Units of measure. They matter only when the answer and the gold both give one."""

import re
from fractions import Fraction

_SIZES = {
    "length": {
        "mm millimeter millimetre": "0.001",
        "cm centimeter centimetre": "0.01",
        "dm decimeter": "0.1",
        "m meter metre": "1",
        "km kilometer kilometre": "1000",
        "in inch inches": "0.0254",
        "ft foot feet": "0.3048",
        "yd yard": "0.9144",
        "mi mile": "1609.344",
    },
    "mass": {
        "mg milligram": "0.001",
        "g gram": "1",
        "kg kilogram": "1000",
        "lb pound": "453.59237",
        "oz ounce": "28.349523125",
    },
    "time": {
        "ms millisecond": "0.001",
        "s sec second": "1",
        "min minute": "60",
        "h hr hour": "3600",
        "day": "86400",
        "week": "604800",
    },
    "calendar": {"month": "1", "yr year": "12"},
    "volume": {"ml milliliter millilitre": "0.001", "l liter litre": "1", "gal gallon": "3.785411784"},
    "money": {"cent": "0.01", "dollar usd": "1"},
    "speed": {"kph kmh": "1", "mph": "1.609344"},
}
MEASURES = {
    spelling: (dimension, Fraction(size))
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for spelling in ((name, name + "s") if len(name) > 1 else (name,))
}
ABBREVIATIONS = frozenset(MEASURES) | {"sq", "cu", "rad", "mol", "hz", "kj", "kw", "kwh", "pa", "kpa", "ev", "cal"}
LETTERS = frozenset("msghLNJWVKACF")
"""A lone letter after a number may be one of these units, or a variable."""

_POWERS = {"square": 2, "sq": 2, "squared": 2, "2": 2, "cubic": 3, "cu": 3, "cubed": 3, "3": 3}


def measure(unit: str) -> tuple[str, Fraction] | None:
    """The dimension and size of a unit such as "square feet" or "km / h", if it is known."""
    above, *below = re.split(r"/|\bper\b", unit.lower(), maxsplit=1)
    words = re.findall(r"[a-z]+|\d", above)
    power = next((_POWERS[word] for word in words if word in _POWERS), 1)
    name = next((word for word in words if word not in _POWERS), "")
    if name not in MEASURES:
        return None
    dimension, size = MEASURES[name]
    if not below:
        return f"{dimension}^{power}", size**power
    rate = measure(below[0][:40])
    return rate and (f"{dimension}^{power}/{rate[0]}", size**power / rate[1])


def conversion(unit: str, target: str) -> Fraction | None:
    """What turns a count of `unit` into a count of `target`. None unless both measure the same thing."""
    first, second = measure(unit), measure(target)
    return first[1] / second[1] if first and second and first[0] == second[0] else None


def clash(unit: str, other: str) -> bool:
    """Whether two units are known to measure different things, as metres and hours do."""
    if unit.startswith("mod ") and other.startswith("mod "):
        return unit != other
    first, second = measure(unit), measure(other)
    if not first or not second:
        return False
    dimensions = {each[0].partition("^")[0] for each in (first, second)}
    return len(dimensions) > 1 and not dimensions & {"speed", "money"} and dimensions != {"length", "volume"}
