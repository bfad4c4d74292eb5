import numpy as np
import pytest

from benchmarks.bench_frontier import drawn, even_grid
from stumper.stats.threshold import TAILS, Counts, Ladder, fit_threshold, next_levels, status_of
from tests.support.curves import SHAPES, Simulated, search

WIDE = Ladder(1, 1000)


def median(ladder, counts):
    return float(ladder.level(fit_threshold(ladder, counts).quantile(0.5)))


def expected_counts(model, levels, each=2000):
    counts, solved = {}, model.curve()
    for level in levels:
        guessed = (1 - solved(level)) * model.guesses
        right, wrong = (
            round(each * (solved(level) + guessed * model.chance)),
            round(each * guessed * (1 - model.chance)),
        )
        counts[level] = Counts(right, wrong, max(0, each - right - wrong), model.chance)
    return counts


def test_intervals_cover_known_thresholds_of_every_shape():
    covered = []
    for number in range(100):
        rng = np.random.default_rng([7, number])
        model, ladder, _ = drawn(rng)
        _, (low, high), _ = search(model, ladder, rng)
        covered.append(low <= model.threshold <= high)
    assert np.mean(covered) >= 0.9


def test_the_search_needs_under_a_third_of_an_even_grids_calls():
    rng, ours, theirs = np.random.default_rng(0), 0, 0
    for shape, threshold in zip(SHAPES, (12, 25, 40, 60, 90, 130, 200), strict=True):
        model = Simulated(shape, threshold, steep=5)
        ours += search(model, WIDE, rng)[2]
        theirs += search(model, WIDE, rng, most=1500, pick=even_grid(WIDE, logarithmic=False))[2]
    assert ours <= theirs / 3


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("lapse", "chance", "guesses"), [(0, 0, 1), (0.1, 0.25, 1), (0, 0.5, 0), (0, 0.5, 0.5)])
def test_the_threshold_is_where_half_are_solved_whatever_the_lapses_and_guesses(shape, lapse, chance, guesses):
    model = Simulated(shape, 50, lapse=lapse, chance=chance, guesses=guesses)
    assert median(WIDE, expected_counts(model, [38, 44, 49, 51, 56, 64])) == pytest.approx(50, rel=0.04)


@pytest.mark.parametrize(("threshold", "status"), [(1e6, "never_breaks"), (0.01, "never_succeeds")])
@pytest.mark.parametrize("chance", [0, 0.25])
def test_a_threshold_outside_the_range_is_said_to_be_so(threshold, status, chance):
    found, _, calls = search(Simulated("logistic", threshold, chance=chance), WIDE, np.random.default_rng(1))
    assert (found, calls < 80) == (status, True)


def test_a_coin_toss_everywhere_is_never_taken_for_a_threshold():
    counts = {level: Counts(20, 20) for level in (1, 3, 10, 30, 100, 300, 1000)}
    assert status_of(fit_threshold(WIDE, counts), 0.15) == "unsettled"


def test_a_cliff_between_two_whole_levels_is_found_at_any_precision():
    status, (low, high), calls = search(Simulated("cliff", 3.5), WIDE, np.random.default_rng(0), precision=0.02)
    assert (status, 3 <= low < high <= 4, calls < 100) == ("found", True, True)


def test_no_level_is_over_four_times_the_hardest_tested():
    assert max(next_levels(fit_threshold(WIDE, {}), 8)) == 4
    assert max(next_levels(fit_threshold(WIDE, {1: Counts(4), 10: Counts(4)}), 8)) <= 40


@pytest.mark.parametrize(
    "ladder", [Ladder(100, 0), Ladder(0, 100), Ladder(0.0, 1.0, False), Ladder(-5, 5), Ladder(2, 3)]
)
def test_any_range_runs_from_its_easiest_to_its_hardest(ladder):
    assert (ladder.rungs[0], ladder.rungs[-1]) == (ladder.easiest, ladder.hardest)
    assert (np.diff(ladder.place(ladder.rungs)) > 0).all()
    edge = np.mean(ladder.rungs[len(ladder.rungs) // 2 - 1 :][:2])
    counts = {}
    while status_of(fit := fit_threshold(ladder, counts), 0.1) == "unsettled":
        for level in next_levels(fit, 8):
            right, wrong, *_ = counts.get(level, Counts())
            easy = bool(ladder.place(level) < ladder.place(edge))
            counts[level] = Counts(right + easy, wrong + (not easy))
    first, last = fit.quantile(TAILS)
    assert first < ladder.place(edge) < last
