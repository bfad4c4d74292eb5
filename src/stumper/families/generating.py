"""Streams of distinct items from a family."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import Any

from stumper.core.digest import digest
from stumper.core.errors import InputError, unknown
from stumper.core.family import Family
from stumper.core.item import Item
from stumper.core.settings import changed, read_settings
from stumper.families.registry import find_family

Maker = Callable[[Family[Any], Any, int, int], list[Item]]
"""Gives what `Family.problem` would, perhaps from a cache."""


def afresh(family: Family[Any], settings: Any, seed: int, index: int) -> list[Item]:
    return family.problem(settings, seed, index)


def generate(
    family: str | Family[Any], n: int = 1, *, seed: int = 0, settings: Mapping[str, object] | None = None
) -> Iterator[Item]:
    """`n` distinct problems for each combination of settings, each in all its forms.

    A list as a setting's value sweeps it. The setting `form` picks forms. A larger `n` only adds items.
    """
    return generate_with(afresh, family, n, seed, settings or {})


def generate_with(
    make: Maker, family: str | Family[Any], n: int, seed: int, settings: Mapping[str, object]
) -> Iterator[Item]:
    found = find_family(family) if isinstance(family, str) else family
    sweeps = {name: _listed(name, value) for name, value in settings.items()}
    forms = [str(form) for form in sweeps.pop("form", found.forms)]
    try:
        for form in forms:
            if form not in found.forms:
                raise unknown("form", form, found.forms)
        combinations = [dict(zip(sweeps, values, strict=True)) for values in product(*sweeps.values())]
        points = list(dict.fromkeys(read_settings(found.settings, each) for each in combinations))
    except InputError as error:
        raise InputError(f"{found.name}: {error}") from None
    if n < 0:
        raise InputError(f"cannot make {n} problems: ask for 0 or more.")
    for point in points:
        if found.size and n > (size := found.size(point)):
            raise _too_few(found, point, f"has only {size:,} distinct problems", n)
    return (
        item
        for point in points
        for problem in _distinct(make, found, point, seed, n)
        for item in problem
        if not forms or item.tags["form"] in forms
    )


def _listed(name: str, value: object) -> Sequence[object]:
    values = value if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise InputError(f"setting {name} is an empty list: give it a value or leave it out.")
    return values


def _distinct(make: Maker, family: Family[Any], settings: object, seed: int, n: int) -> Iterator[list[Item]]:
    seen: set[str] = set()
    repeats_in_a_row = 0
    for index in count():
        if len(seen) == n:
            return
        problem = make(family, settings, seed, index)
        fingerprint = digest(problem[0].question)
        if fingerprint not in seen:
            seen.add(fingerprint)
            repeats_in_a_row = 0
            yield problem
        # Were one more equally likely problem left, this many draws would miss it about once in 20,000 times.
        elif (repeats_in_a_row := repeats_in_a_row + 1) > 100 + 10 * len(seen) and not family.size:
            raise _too_few(family, settings, f"ran out after {len(seen):,} distinct problems", n)


def _too_few(family: Family[Any], settings: object, finding: str, n: int) -> InputError:
    spelled = ", ".join(f"{name} = {value}" for name, value in changed(settings).items()) or "its default settings"
    return InputError(
        f"{family.name} with {spelled} {finding}, and {n:,} were asked for. Ask for fewer, or raise a setting."
    )
