from collections import Counter
from dataclasses import dataclass

import pytest
from scipy.stats import chisquare

from stumper import Family, InputError, Item, Rng, generate, setting


def test_shuffles_are_even():
    rng = Rng("even")
    counts = Counter(tuple(rng.shuffled("abcd")) for _ in range(12_000))
    assert len(counts) == 24 and chisquare(list(counts.values())).pvalue > 0.001


def coin(*fields):
    @dataclass(frozen=True)
    class Plain:
        sides: int = setting(6, "Faces.", low=2)

    @dataclass(frozen=True)
    class Grown(Plain):
        loaded: bool = setting(False, "Added later.")

    def make(settings, rng):
        face = rng.below(settings.sides)
        return {"short": Item(question=f"{face}"), "long": Item(question=f"Face {face}")}

    kind = Grown if fields else Plain
    return Family(name="die", version=1, summary="", settings=kind, make=make, forms=("short", "long"))


def questions(family, n, **settings):
    return [item.question for item in generate(family, n, settings=settings)]


def test_a_problem_is_the_same_whatever_the_count_the_forms_or_settings_added_later():
    whole = questions(coin(), 5, sides=10**9)
    assert questions(coin(), 2, sides=10**9) == whole[:4]
    assert questions(coin(), 5, sides="1000000000", form="long") == whole[1::2]
    assert questions(coin("loaded"), 5, sides=10**9) == whole


def test_problems_are_distinct_until_there_are_no_more():
    assert sorted(questions(coin(), 6, form="short")) == list("012345")
    with pytest.raises(InputError, match="ran out after 6 distinct problems"):
        questions(coin(), 7)
