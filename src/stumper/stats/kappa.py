"""How well two raters agree: the raw share and Cohen's kappa, with intervals that count clusters."""

import numpy as np

from stumper.stats.agreement import blocks_of
from stumper.stats.arrays import Floats, Ints, dense, ratio
from stumper.stats.difference import Estimate
from stumper.stats.intervals import accuracy_interval

_DRAWS = 2000


def raw_agreement(first: Ints, second: Ints, clusters: Ints) -> Estimate:
    same, clusters = first == second, dense(clusters)
    return Estimate(float(same.mean()), *accuracy_interval(np.bincount(clusters, same), np.bincount(clusters)))


def kappa(first: Ints, second: Ints, clusters: Ints, *, unordered: bool = False) -> Estimate | None:
    """From pairs of class numbers. None where only one class occurs, since chance then explains everything.

    `unordered` pairs have no first and second rater; over all pairs of each subject's votes, that is Fleiss's kappa.
    The interval is a Bayesian bootstrap of the clusters. A plain bootstrap would call perfect agreement on ten
    subjects certain, so a prior worth two clusters is spread over the table.
    """
    classes = dense(np.concatenate([first, second]))
    if (count := int(classes.max()) + 1) < 2:
        return None
    blocks = blocks_of(clusters)
    tables = np.zeros((int(blocks.max()) + 1, count, count))
    np.add.at(tables, (blocks, classes[: len(first)], classes[len(first) :]), 1)
    rng = np.random.default_rng(0)
    prior = rng.gamma(2 / count**2, len(first) / len(np.unique(clusters)), (_DRAWS, count, count))
    drawn = np.tensordot(rng.exponential(size=(_DRAWS, len(tables))), tables, 1) + prior
    value = float(_kappas(tables.sum(axis=0)[None], unordered)[0])
    low, high = np.nanpercentile(_kappas(drawn, unordered), [2.5, 97.5])
    return Estimate(value, min(float(low), value), max(float(high), value))


def _kappas(tables: Floats, unordered: bool) -> Floats:
    tables = tables + tables.swapaxes(1, 2) if unordered else tables
    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    chance = (shares.sum(axis=1) * shares.sum(axis=2)).sum(axis=1)
    return ratio(np.trace(shares, axis1=1, axis2=2) - chance, 1 - chance)
