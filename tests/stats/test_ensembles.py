from collections import Counter
from itertools import combinations, product
from math import comb
from statistics import mean

import numpy as np
import pytest

from stumper.stats.ensembles import ABSTAINS, Ballots, among_models, among_repeats, pass_at


def by_hand(drawn):
    """Answer 0 is right. Returns what a vote and the selector score."""
    cast = [(answer, merit) for answer, merit in drawn if answer != ABSTAINS]
    if not cast:
        return 0, 0
    tally = Counter(answer for answer, _ in cast)
    leaders = [answer for answer in tally if tally[answer] == max(tally.values())]
    picks = [answer for answer, merit in cast if merit == max(merit for _, merit in cast)]
    return leaders.count(0) / len(leaders), picks.count(0) / len(picks)


def ballots(items, width, seed):
    rng = np.random.default_rng(seed)
    answers, merits = rng.integers(-1, 3, (items, width + 1)), rng.integers(0, 3, (items, width + 1))
    answers[:, -1] = ABSTAINS
    listed = [list(zip(*row, strict=True)) for row in zip(answers.tolist(), merits.tolist(), strict=True)]
    return Ballots((answers == 0) * 1.0, answers, merits * 1.0), listed


@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_panels_of_repeats_match_a_count_over_every_subset(k):
    cast, listed = ballots(40, 6, k)
    tried = np.arange(40) % 6 + 1
    wanted = [
        np.mean(list(map(by_hand, combinations(row[:n], min(k, n)))), 0) for row, n in zip(listed, tried, strict=True)
    ]
    assert np.transpose(among_repeats(cast, tried, k)) == pytest.approx(np.array(wanted))


def test_drawn_subsets_agree_with_all_of_them():
    cast, listed = ballots(30, 11, 0)
    wanted = np.mean([list(map(by_hand, combinations(row[:11], 5))) for row in listed], axis=(0, 1))
    assert np.mean(among_repeats(cast, np.full(30, 11), 5), axis=1) == pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize(("sizes", "error"), [([2, 0, 2], 1e-9), ([1, 3, 2], 0.03)])
def test_panels_of_models_take_one_attempt_from_each(sizes, error):
    cast, listed = ballots(40, 6, 1)
    tried, wanted = np.array([[2, 2, 2], sizes] * 20), []
    for row, counts in zip(listed, tried, strict=True):
        own = [row[end - count : end] for end, count in zip(counts.cumsum(), counts, strict=True) if count]
        wanted.append(np.mean(list(map(by_hand, product(*own))), axis=0))
    assert np.mean(among_models(cast, tried), axis=1) == pytest.approx(np.mean(wanted, axis=0), abs=error)


def test_pass_at_k_is_the_share_of_subsets_with_a_right_attempt():
    for n, right, k in product(range(1, 7), range(7), range(1, 8)):
        if right <= n:
            subsets = combinations([True] * right + [False] * (n - right), min(k, n))
            assert pass_at(k, np.array([right]), np.array([n]))[0] == pytest.approx(mean(map(any, subsets)))
    assert pass_at(100, np.array([3.0]), np.array([1000]))[0] == pytest.approx(1 - comb(997, 100) / comb(1000, 100))
