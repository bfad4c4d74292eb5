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
        "tonne": "1e6",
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
    "calendar": {"month": "1", "yr year": "12", "decade": "120", "century centuries": "1200"},
    "area": {"acre": "4046.8564224", "hectare": "1e4"},
    "volume": {
        "ml milliliter millilitre": "1e-6",
        "l liter litre": "1e-3",
        "pint": "0.473176473e-3",
        "quart": "0.946352946e-3",
        "gal gallon": "3.785411784e-3",
    },
    "money": {"cent": "0.01", "dollar usd": "1"},
    "speed": {"kph kmh": "5/18", "mph": "0.44704"},
}
_IN_METRES = {"area^1": "length^2", "volume^1": "length^3", "speed^1": "length^1/time^1"}
_EVERYDAY = {
    spelling: (dimension, Fraction(size))
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for spelling in ((name, name + "s") if len(name) > 1 else (name,))
}
"""These are read in either case."""

_PREFIXES = {
    "": ("", 0),
    "p": ("pico", -12),
    "n": ("nano", -9),
    "μ": ("micro", -6),
    "m": ("milli", -3),
    "h": ("hecto", 2),
    "k": ("kilo", 3),
    "M": ("mega", 6),
    "G": ("giga", 9),
}
# Only the prefixes in common use, for any other pair of letters is more likely a product, as kT and MN are.
_SCIENTIFIC = [
    ("m", "nμ", "length", "1", "meter metre"),
    ("Å", "", "length", "1e-10", "angstrom"),
    ("g", "nμ", "mass", "1", "gram"),
    ("s", "nμ", "time", "1", "second"),
    ("L", "μ", "volume", "1e-3", "liter litre"),
    ("mol", "nμmk", "amount", "1", ""),
    ("K", "", "temperature", "1", "kelvin"),
    ("N", "k", "force", "1", "newton"),
    ("J", "mkMG", "energy", "1", "joule"),
    ("eV", "kMG", "energy", "1.602176634e-19", "electronvolt"),
    ("Wh", "kMG", "energy", "3600", ""),
    ("W", "mkMG", "power", "1", "watt"),
    ("Pa", "hkMG", "pressure", "1", "pascal"),
    ("atm", "", "pressure", "101325", ""),
    ("Hz", "kMG", "frequency", "1", "hertz"),
    ("V", "μmk", "voltage", "1", "volt"),
    ("A", "μm", "current", "1", "ampere amp"),
    ("C", "pnμm", "charge", "1", "coulomb"),
    ("F", "pnμ", "capacitance", "1", "farad"),
    ("Ω", "kM", "resistance", "1", "ohm"),
]
_SYMBOLS: dict[str, tuple[str, Fraction]] = {}
"""Their case matters: mW is not MW."""
_NAMES = dict(_EVERYDAY)
for _symbol, _prefixes, _dimension, _size, _names in _SCIENTIFIC:
    for _prefix in ("", *_prefixes):
        _spelled, _exponent = _PREFIXES[_prefix]
        _SYMBOLS[_prefix + _symbol] = _measure = (_dimension, Fraction(_size) * Fraction(10) ** _exponent)
        _NAMES |= {_spelled + name + plural: _measure for name in _names.split() for plural in ("", "s")}

ABBREVIATIONS = frozenset(_EVERYDAY) | {"sq", "cu", "rad", "mol", "hz", "kj", "kw", "kwh", "pa", "kpa", "ev", "cal"}
LETTERS = frozenset("msghLNJWVKACF")
"""A lone letter after a number may be one of these units, or a variable."""
SYMBOLS = frozenset(_SYMBOLS).difference(LETTERS) | {"dB", "rpm", "ha", "kB", "KB", "MB", "GB", "TB"}
"""These are units only after a number and a space."""

_RIVALS = [
    [frozenset(names.split()) for names in rivals.split(",")]
    for rivals in (
        "north, south, east, west",
        "left, right",
        "up upward upwards, down downward downwards",
        "clockwise, counterclockwise anticlockwise",
        "increase gain profit, decrease loss",
        "dollar dollars usd, euro euros eur",
        "bit bits, byte bytes, kb kilobytes, mb megabytes, gb gigabytes, tb terabytes",
    )
]
"""Words that exclude each other, with no fixed rate between them."""

_POWERS = {"square": 2, "sq": 2, "squared": 2, "2": 2, "cubic": 3, "cu": 3, "cubed": 3, "3": 3}
_COMMON = {dimension for dimension, _ in _EVERYDAY.values()}


def named(word: str) -> tuple[str, Fraction] | None:
    """The dimension and size of one word or symbol."""
    return _NAMES.get(word.lower()) or _SYMBOLS.get(word)


def measure(unit: str) -> tuple[str, Fraction] | None:
    """The dimension and size of a unit such as "square feet" or "km / h", if it is known."""
    above, *below = re.split(r"(?i)/|\bper\b", unit, maxsplit=1)
    words = _words(above)
    power = next((_POWERS[word.lower()] for word in words if word.lower() in _POWERS), 1)
    if not (found := named(next((word for word in words if word.lower() not in _POWERS), ""))):
        return None
    dimension, size = f"{found[0]}^{power}", found[1] ** power
    dimension = _IN_METRES.get(dimension, dimension)
    if not below:
        return dimension, size
    rate = measure(below[0][:40])
    return rate and (f"{dimension}/{rate[0]}", size / rate[1])


def _words(unit: str) -> list[str]:
    """From LaTeX, μm comes as "micro m", and kΩ as "k ohm"."""
    return re.findall(r"[^\W\d]+|\d", re.sub(r"\b([kM]) ohms?\b", r"\1Ω", unit.replace("micro ", "μ")))


def conversion(unit: str, target: str) -> Fraction | None:
    """What turns a count of `unit` into a count of `target`. None unless both measure the same thing."""
    first, second = measure(unit), measure(target)
    return first[1] / second[1] if first and second and first[0] == second[0] else None


def clash(unit: str, other: str) -> bool:
    """Whether two units are known to measure different things, as metres and hours do."""
    if unit.startswith("mod ") and other.startswith("mod "):
        return unit != other
    said = [set(_words(each.lower())) for each in (unit, other)]
    for rivals in _RIVALS:
        ours, theirs = ({index for index, names in enumerate(rivals) if names & words} for words in said)
        if ours and theirs and ours != theirs:
            return True
    first, second = measure(unit), measure(other)
    if not first or not second:
        return False
    dimensions = {each[0].partition("^")[0] for each in (first, second)}
    if dimensions - _COMMON and len(_words(unit) + _words(other)) > 2:  # It may be spelled out, as J is by N m.
        return False
    return len(dimensions) > 1 and "money" not in dimensions
