from itertools import combinations

import numpy as np
import pytest

from stumper.stats.kappa import kappa, raw_agreement


def test_cohens_kappa_matches_a_table_worked_by_hand():
    # 35 of 50 agree, and chance gives 0.5 x 0.6 + 0.5 x 0.4.
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [20, 5, 10, 15], axis=1)
    assert kappa(first, second, np.arange(50)).value == pytest.approx(0.4)
    assert raw_agreement(first, second, np.arange(50)).value == 0.7


def test_unordered_pairs_give_fleisss_kappa():
    rng = np.random.default_rng(1)
    votes = np.where(rng.random((40, 5)) < 0.6, rng.integers(3, size=(40, 1)), rng.integers(3, size=(40, 5)))
    counts = np.array([np.bincount(row, minlength=3) for row in votes])
    observed, chance = (((counts**2).sum(axis=1) - 5) / 20).mean(), ((counts.sum(axis=0) / 200) ** 2).sum()
    pairs = np.array([(*pair, subject) for subject, row in enumerate(votes) for pair in combinations(row, 2)])
    assert kappa(*pairs.T, unordered=True).value == pytest.approx((observed - chance) / (1 - chance))


def test_perfect_agreement_on_a_few_is_not_certain_and_one_class_has_no_kappa():
    both = np.arange(10) % 2
    assert kappa(both, both, np.arange(10)).low < 0.6
    assert kappa(both * 0, both * 0, np.arange(10)) is None


@pytest.mark.parametrize(("subjects", "copies", "rate", "error"), [(30, 1, 0.5, 0.1), (100, 4, 0.15, 0.03)])
def test_the_interval_covers_the_truth_even_when_subjects_are_repeated(subjects, copies, rate, error):
    rng, said = np.random.default_rng(0), rate * (1 - error) + (1 - rate) * error
    chance = rate * said + (1 - rate) * (1 - said)
    truth, covered = (1 - error - chance) / (1 - chance), 0
    for _ in range(200):
        first = rng.random(subjects) < rate
        found = kappa(*np.repeat([first, first ^ (rng.random(subjects) < error), np.arange(subjects)], copies, axis=1))
        covered += found.low <= truth <= found.high
    assert 184 <= covered <= 199
