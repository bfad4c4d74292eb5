import numpy as np
import pytest
from scipy.stats import binomtest

from stumper.stats.intervals import accuracy_interval


@pytest.mark.parametrize("correct, n", [(0, 1), (0, 10), (3, 10), (10, 10), (731, 1000)])
def test_with_no_repeats_it_is_wilsons_interval(correct, n):
    wilson = binomtest(correct, n).proportion_ci(method="wilson")
    assert accuracy_interval([1] * correct + [0] * (n - correct), [1] * n) == pytest.approx(tuple(wilson))


def test_repeats_that_always_agree_add_nothing():
    assert accuracy_interval([50] * 3 + [0] * 7, [50] * 10) == pytest.approx(
        accuracy_interval([1] * 3 + [0] * 7, [1] * 10)
    )


@pytest.mark.parametrize("items, repeats", [(10, 5), (30, 10), (200, 3)])
@pytest.mark.parametrize("a, b", [(0.3, 0.3), (2, 0.4), (20, 30)])
def test_it_covers_the_true_accuracy_without_being_useless(items, repeats, a, b):
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 2 * repeats, (600, items))
    intervals = np.array([accuracy_interval(rng.binomial(n, rng.beta(a, b, items)), n) for n in sizes])
    covered = np.mean((intervals[:, 0] <= a / (a + b)) & (a / (a + b) <= intervals[:, 1]))
    assert 0.92 <= covered <= 0.995
