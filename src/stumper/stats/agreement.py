"""How alike models' errors are, and what a vote among them gains.

Everything here follows from sums over items. Those are kept by block of problems, so a bootstrap only reweighs blocks.
"""

from dataclasses import dataclass

import numpy as np

from stumper.stats.arrays import Bools, Floats, Ints, dense, ratio
from stumper.stats.difference import Estimate

_BLOCKS = 200
_RESAMPLES = 400


@dataclass(frozen=True)
class Panel:
    """A panel's statistics on some items. In each array the first row is the data and the rest are resamples."""

    accuracy: Floats
    """A column for each model."""
    error_correlation: Floats
    """The mean over pairs of models."""
    vote: Floats
    gain: Floats
    """Of the vote over the best model, which is chosen afresh in each resample."""
    correlations: Floats
    """Models × models, on the data alone."""


def blocks_of(clusters: Ints, seed: int = 0) -> Ints:
    """Deal independent clusters at random into at most 200 blocks, which are then independent too."""
    clusters = dense(clusters)
    return np.random.default_rng(seed).permutation(int(clusters.max()) + 1)[clusters] % _BLOCKS


def panel_of(scores: Floats, vote: Floats, blocks: Ints, kept: Bools | None = None, seed: int = 0) -> Panel:
    """`scores` is models × items, NaN where missing. With the same blocks and seed, panels share their resamples."""
    count, models = int(blocks.max()) + 1, len(scores)
    weights = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), _RESAMPLES + 1).astype(float)
    weights[0] = 1
    sums, votes = np.zeros((count, 4, models, models)), np.zeros((count, 2, models + 1))
    for block in range(count):
        chosen = blocks == block if kept is None else (blocks == block) & kept
        seen, sums[block] = ~np.isnan(scores[:, chosen]), _pair_sums(scores[:, chosen])
        votes[block, 0, :-1], votes[block, 1, :-1] = seen @ vote[chosen], seen.sum(axis=1)
        votes[block, :, -1] = vote[chosen].sum(), chosen.sum()
    solved = weights @ np.diagonal(sums[:, 1], axis1=1, axis2=2)
    voted, tried = np.moveaxis(np.tensordot(weights, votes, 1), 1, 0)
    accuracy = ratio(solved, tried[:, :-1])
    best = np.nan_to_num(accuracy, nan=-1).argmax(axis=1)[:, None]
    # The vote is set against the best model on the items which that model tried.
    gain = np.take_along_axis(ratio(voted[:, :-1] - solved, tried[:, :-1]), best, axis=1)[:, 0]
    means = [_mean_of_pairs(_correlations(np.tensordot(part, sums, 1))) for part in np.array_split(weights, 20)]
    return Panel(accuracy, np.concatenate(means), ratio(voted, tried)[:, -1], gain, _correlations(sums.sum(axis=0)))


def estimate(draws: Floats) -> Estimate | None:
    """The first value, with the percentile interval of the rest. None if the data do not define it."""
    rest = draws[1:][np.isfinite(draws[1:])]
    if not np.isfinite(draws[0]) or not len(rest):
        return None
    low, high = np.percentile(rest, [2.5, 97.5])
    return Estimate(float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0])))


def effective_votes(models: int, correlation: Floats) -> Floats:
    """How many independent voters the panel is worth, by Kish's design effect; never more than it has."""
    return np.asarray(models / (1 + (models - 1) * np.maximum(correlation, 0)))


def first_factor_share(correlations: Floats) -> float | None:
    """The share of the variance of models' standardised scores that lies along their first principal component."""
    varies = np.isfinite(np.diagonal(correlations))
    if varies.sum() < 2:
        return None
    return min(1.0, float(np.linalg.eigvalsh(np.nan_to_num(correlations[varies][:, varies]))[-1] / varies.sum()))


def vote_scores(scores: Floats, item: Ints, answer: Ints, weight: Floats) -> Floats:
    """The chance on each item that a vote is right, with ties broken at random.

    The three lists hold the wrong ballots: their item, their class of answer, and their share of one model's vote.
    Ballots that are not listed are abstentions.
    """
    right = np.nansum(scores, axis=0)
    width = int(answer.max(initial=0)) + 1
    keys, which = np.unique(item.astype(np.int64) * width + answer, return_inverse=True)
    lead = np.bincount(which, weight) - right[keys // width]
    beaten = np.bincount(keys // width, lead > 1e-9, len(right)) > 0
    tied = np.bincount(keys // width, np.abs(lead) <= 1e-9, len(right))
    return np.asarray(np.where(beaten | (right == 0), 0.0, 1 / (1 + tied)))


def near_copies(scores: Floats) -> dict[int, int]:
    """Each model that is all but an earlier one, with that one: their errors correlate above 0.9, which is unusual
    in this panel, on at least 100 items."""
    if not 4 <= len(scores) <= 1000:
        return {}
    sums = _pair_sums(scores)
    alike = np.triu(np.nan_to_num(_correlations(sums)) * (sums[0] >= 100), 1)
    if np.median(alike[np.triu_indices(len(scores), 1)]) > 0.75:
        return {}
    return {int(copy): int((alike[:, copy] > 0.9).argmax()) for copy in np.flatnonzero((alike > 0.9).any(axis=0))}


def matched_controls(rates: Floats, flagged: Bools, eligible: Bools, seed: int = 0) -> tuple[Ints, Ints]:
    """Pair flagged items with distinct eligible ones of the nearest solve rate, as far as those last."""
    rng = np.random.default_rng(seed)
    levels, level_of = np.unique(rates.round(3), return_inverse=True)
    pools: list[list[int]] = [[] for _ in levels]
    for index in rng.permutation(np.flatnonzero(eligible)).tolist():
        pools[level_of[index]].append(index)
    stocked = np.array([bool(pool) for pool in pools])
    paired = rng.permutation(np.flatnonzero(flagged))[: int(eligible.sum())]
    controls = []
    for index in paired:
        nearest = int(np.where(stocked, np.abs(levels - rates[index]), np.inf).argmin())
        controls.append(pools[nearest].pop())
        stocked[nearest] = bool(pools[nearest])
    return paired, np.array(controls, dtype=np.int64)


def _pair_sums(scores: Floats) -> Floats:
    seen, filled = ~np.isnan(scores) * 1.0, np.nan_to_num(scores)
    return np.array([seen @ seen.T, filled @ seen.T, filled**2 @ seen.T, filled @ filled.T])


def _correlations(sums: Floats) -> Floats:
    """Each pair's correlation on the items that both tried."""
    count, total, squares, products = np.moveaxis(sums, -3, 0)
    spread = count * squares - total**2
    spread = np.where(spread > 1e-9, spread, 0)
    return ratio(count * products - total * total.swapaxes(-1, -2), np.sqrt(spread * spread.swapaxes(-1, -2)))


def _mean_of_pairs(correlations: Floats) -> Floats:
    rows, columns = np.triu_indices(correlations.shape[-1], 1)
    pairs = correlations[:, rows, columns]
    return ratio(np.nansum(pairs, axis=1), np.isfinite(pairs).sum(axis=1))
