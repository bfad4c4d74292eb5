"""The choices that a marker must make, stated once."""

from dataclasses import dataclass

from stumper.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Policy:
    strict: bool = False
    """Pay only for one marked answer outside closed thinking, as a reward should."""
    evaluated: bool = False
    """A formula will not do: "12 + 30" earns nothing, and "12 + 30 = 42" counts."""
    modulo: int | None = None
    """Answers count modulo this."""
    rounding: int | None = 3
    """A decimal with this many significant digits may stand for a value that rounds to it. None allows no rounding."""
    thinking: bool = False
    """The prompt opened the thinking, so a response that never closes it has given no answer."""

    def __post_init__(self) -> None:
        for name, least in (("modulo", 2), ("rounding", 1)):
            value = getattr(self, name)
            if value is not None and (type(value) is not int or value < least):
                raise InputError(f"{name} is {value!r}, but it must be a whole number from {least} up.")
