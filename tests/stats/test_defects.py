import numpy as np
import pytest
from scipy import stats

from stumper.stats.agreement import blocks_of, estimate, matched_controls, near_copies, panel_of, vote_scores
from stumper.stats.defects import MISSING, UNKNOWN, find_defects
from stumper.stats.ranking import auc, precision_curve, spearman
from tests.support.matrices import benchmark


@pytest.mark.parametrize("options", [4, 0])
@pytest.mark.parametrize("answers", [True, False])
@pytest.mark.parametrize("categories", [True, False])
def test_the_model_beats_low_solve_rate_on_every_kind_of_matrix(options, answers, categories):
    made = benchmark(5, items=2000, options=options)
    votes = made.votes if answers else np.where(made.votes > 0, UNKNOWN, 0)
    found = find_defects(votes, np.full(2000, options * answers), made.category if categories else None)
    top, missed = made.broken.sum() - 1, (made.votes > 0).mean(axis=1)
    precision, baseline = (precision_curve(scores, made.broken)[top] for scores in (found.broken, missed))
    assert auc(found.broken, made.broken) > 0.94
    assert precision > baseline
    assert found.broken.mean() == pytest.approx(made.broken.mean(), rel=0.5)
    if answers:
        assert np.mean(found.rival[(made.kind == "gold") & (found.broken > 0.5)] == 1) > 0.95


def test_a_sound_benchmark_is_left_alone():
    made = benchmark(6, rate=1e-6)
    assert np.mean(find_defects(made.votes, np.full(1000, 4), made.category).broken > 0.5) < 0.015


def test_any_votes_give_chances():
    rng = np.random.default_rng(0)
    for _ in range(25):
        votes = rng.integers(MISSING, rng.integers(0, 7), rng.integers(1, 9, 2))
        states = find_defects(votes, rng.choice([0, 2, 4], len(votes))).states
        assert np.all(states > -1e-9) and states.sum(axis=1) == pytest.approx(1)


def test_rankings_match_scipy_and_share_ties():
    scores, other = np.random.default_rng(1).integers(6, size=(2, 50)) * 1.0
    positive = other > 3
    wins = stats.mannwhitneyu(scores[positive], scores[~positive]).statistic
    assert auc(scores, positive) == pytest.approx(wins / positive.sum() / (~positive).sum())
    assert spearman(scores, other)[0] == pytest.approx(stats.spearmanr(scores, other).statistic)
    assert precision_curve(np.array([2.0, 1, 1]), np.array([True, True, False])) == pytest.approx([1, 0.75, 2 / 3])


def test_a_vote_goes_to_the_largest_class():
    scores = np.array([[1.0, 1, 1], [1, 1, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]])
    wrong = np.repeat([0, 1, 2], 3), np.array([1, 2, 3, 1, 1, 2, 1, 1, 1]), np.ones(9)
    assert vote_scores(scores, *wrong).tolist() == [1, 0.5, 0]


def test_the_interval_of_error_correlation_covers_with_clustered_items():
    rng, hits = np.random.default_rng(2), 0
    for _ in range(100):
        scores = np.repeat(rng.random((4, 60)) < rng.random(60), 3, axis=1) * 1.0
        panel = panel_of(scores, scores[0], blocks_of(np.arange(180) // 3))
        found = estimate(panel.error_correlation)
        hits += found.low <= 1 / 3 <= found.high
    assert panel.correlations == pytest.approx(np.corrcoef(scores))
    assert hits >= 89


def test_controls_are_distinct_and_nearest_in_solve_rate():
    rates, flagged = np.array([0, 0, 0, 0.1, 0.5, 0.9]), np.arange(6) < 2
    assert sorted(matched_controls(rates, flagged, ~flagged)[1]) == [2, 3]


def test_a_model_listed_twice_is_a_near_copy():
    scores = (benchmark(7).votes == 0).T * 1.0
    assert near_copies(scores) == {}
    assert near_copies(np.vstack([scores, scores[3]])) == {20: 3}
