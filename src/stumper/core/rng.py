"""Random draws that are the same on every machine and Python version."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from stumper.core.digest import digest

T = TypeVar("T")


class Rng:
    """A stream keyed by any JSON values.

    Python may change how `shuffle` or `randrange` use the generator, so these are built on its raw bits.
    """

    def __init__(self, *key: object) -> None:
        self._key = digest(*key)
        self.bits = random.Random(int(self._key, 16)).getrandbits

    def fork(self, *label: object) -> "Rng":
        """An independent stream, the same however much of this one has been drawn."""
        return Rng(self._key, *label)

    def below(self, limit: int) -> int:
        if limit < 1:
            raise ValueError("there is nothing to draw from")
        width = (limit - 1).bit_length()
        while (drawn := self.bits(width)) >= limit:
            pass
        return drawn

    def between(self, low: int, high: int) -> int:
        """An integer from low to high, both included."""
        return low + self.below(high - low + 1)

    def fraction(self) -> float:
        return self.bits(53) / 2**53

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """Distinct draws in random order. Never pass a set: its order differs between processes."""
        pool = list(options)
        for place in range(count):
            other = place + self.below(len(pool) - place)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        pool = list(options)
        return self.sample(pool, len(pool))
