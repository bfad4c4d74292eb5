"""Rasch and two-parameter fits: the log odds of a right answer are `a·ability − |a|·difficulty`.

Whichever side of the matrix has too few observations to be estimated alone is integrated out: the abilities where
many solvers take a short test, and the items where a few models take a long one.
"""

from dataclasses import replace

import numpy as np

from stumper.stats.arrays import Floats, Ints, ratio
from stumper.stats.irt.fit import Fit
from stumper.stats.irt.many_items import fit_many_items
from stumper.stats.irt.many_solvers import CROWD, fit_many_solvers

__all__ = ["Fit", "fit_irt"]


def fit_irt(correct: Floats, tried: Floats, *, rasch: bool = False, clusters: Ints | None = None) -> Fit:
    """Fit counts of right answers and of attempts, both models × items. A missing cell has no attempts.

    `clusters` numbers each item's problem, so that the forms of one problem do not count as independent.
    """
    models, items = tried.shape
    method = fit_many_solvers if models >= CROWD or models > items else fit_many_items
    fit = method(correct, tried, rasch)
    if tried.max() > 1 and (alike := _repeat_correlation(fit, correct, tried)) > 0.02:
        worth = 1 / (1 + np.maximum(tried - 1, 0) * alike)
        correct, tried = correct * worth, tried * worth
        fit = replace(method(correct, tried, rasch), repeat_correlation=alike)
    if clusters is not None and clusters.max() + 1 < items:
        pulls = (correct - tried * fit.chances()) * fit.discrimination
        together = np.array([(np.bincount(clusters, row) ** 2).sum() for row in pulls])
        widening = np.sqrt(np.maximum(ratio(together, (pulls**2).sum(axis=1), 1.0), 1))
        fit = replace(fit, ability_error=fit.ability_error * widening)
    return fit


def _repeat_correlation(fit: Fit, correct: Floats, tried: Floats) -> float:
    """How alike one model's repeats on an item are, beyond what its ability and the item explain."""
    chances = fit.chances()
    squares = correct * (1 - chances) ** 2 + (tried - correct) * chances**2
    products = (correct - tried * chances) ** 2 - squares
    return float(np.clip(ratio(products.sum(), (np.maximum(tried - 1, 0) * squares).sum(), 0.0), 0, 1))
