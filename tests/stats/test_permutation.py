import itertools

import numpy as np
import pytest
from scipy import stats

from stumper.stats.difference import paired_difference, unpaired_difference
from stumper.stats.permutation import holm, mcnemar_test, shuffle_test, sign_flip_test, stratified_gap_test
from stumper.stats.power import noise_of_marks, problems_needed


@pytest.mark.parametrize("seed", range(12))
def test_exact_tests_match_enumeration(seed):
    rng = np.random.default_rng(seed)
    whole = rng.integers(-4, 6, 10)
    flips = np.array(list(itertools.product([-1, 1], repeat=10)))
    for values, unit in ((whole, 1 / 5), (whole, 1 / 3), (whole, np.pi), (rng.normal(size=10), 1)):
        found = sign_flip_test(values * unit)
        assert found.exact
        assert found.p == pytest.approx(np.mean(np.abs(flips @ values) >= abs(values.sum()) - 1e-12))
    for top in (1, 5):
        marks = rng.integers(0, top + 1, 11)
        gaps = np.array([abs(11 * sum(chosen) - 4 * marks.sum()) for chosen in itertools.combinations(marks, 4)])
        found = shuffle_test((marks[:4] / top, np.ones(4)), (marks[4:] / top, np.ones(7)))
        assert found.p == pytest.approx(np.mean(gaps >= gaps[0]))


def test_large_samples_match_the_binomial_test():
    differences = np.repeat([1.0, -1.0, 0.0], [5100, 4900, 3000])
    expected = stats.binomtest(5100, 10_000).pvalue
    assert sign_flip_test(differences).p == pytest.approx(expected)
    assert mcnemar_test(differences, np.ones(13_000)).p == pytest.approx(expected)


def test_random_shuffles_agree_with_the_t_test_on_normal_scores():
    first, second = np.random.default_rng(0).normal(0.5, 0.1, (2, 60)) + np.array([[0.02], [0]])
    paired, unpaired = sign_flip_test(first - second), shuffle_test((first, np.ones(60)), (second, np.ones(60)))
    assert not paired.exact and not unpaired.exact
    assert paired.p == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.01)
    assert unpaired.p == pytest.approx(stats.ttest_ind(first, second).pvalue, abs=0.01)


def test_holm_steps_down():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


@pytest.mark.parametrize(("problems", "forms", "repeats"), [(25, 1, 1), (200, 1, 1), (25, 5, 5), (12, 3, 1)])
def test_levels_and_coverage_hold_with_clustered_items(problems, forms, repeats):
    rng, sizes, runs = np.random.default_rng(1), np.full(problems, float(forms)), 1000

    def side(ease, lead=0.0):
        chance = ease + lead + rng.uniform(-0.25, 0.25, (problems, 1))
        return rng.binomial(repeats, chance, (problems, forms)).sum(axis=1) / repeats

    rejected, covered = np.zeros(3), np.zeros(2)
    for _ in range(runs):
        ease, other = rng.uniform(0.25, 0.65, (2, problems, 1))
        first, second, better, apart = side(ease), side(ease), side(ease, 0.1), (side(other), sizes)
        tests = sign_flip_test(first - second), mcnemar_test(first - second, sizes)
        rejected += [test.p < 0.05 for test in (*tests, shuffle_test((first, sizes), apart))]
        intervals = paired_difference(better - second, sizes), unpaired_difference((better, sizes), apart)
        covered += [each.low <= 0.1 <= each.high for each in intervals]
    assert np.all((rejected / runs > 0.005) & (rejected / runs < 0.065))
    assert np.all((covered / runs > 0.935) & (covered / runs < 0.985))


def test_the_planned_size_gives_the_planned_power():
    needed = problems_needed(0.1, noise_of_marks(0.6, 0.7, 0))
    marks = np.random.default_rng(2).random((1000, 2, needed)) < [[0.7], [0.6]]
    assert 0.77 < np.mean([sign_flip_test(first * 1.0 - second).p < 0.05 for first, second in marks]) < 0.84


def test_matching_removes_a_gap_that_strata_explain():
    rng = np.random.default_rng(3)
    strata = rng.integers(3, size=600)
    marked, values = (rng.random(600) < 0.1 + 0.3 * strata) * 1, rng.normal(-strata, 0.5)
    assert stratified_gap_test(values, marked, 0 * strata)[1].p < 0.001
    assert stratified_gap_test(values, marked, strata)[1].p > 0.05
    assert stratified_gap_test(values - marked, marked, strata)[0] == pytest.approx(1, abs=0.1)
