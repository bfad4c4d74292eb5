"""Bock and Aitkin's marginal maximum likelihood: abilities are standard normal, and are integrated out."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, log_expit

from stumper.stats.arrays import Floats, normal_weights, normalised
from stumper.stats.irt.fit import Fit

CROWD = 300
"""From this many solvers the priors are all but flat: they only keep items that all or none solve finite."""
_FLAT, _MILD = (8.0, 12.0), (0.75, 3.0)
"""Prior spreads of a slope about 1 and of an intercept about 0."""
_JOINT_WORK = 2e10
"""The most multiplications that the information matrix of all items together may cost."""


def fit_many_solvers(correct: Floats, tried: Floats, rasch: bool) -> Fit:
    from scipy.optimize import minimize

    solvers, items = tried.shape
    # The nodes must lie closer together than an ability is known, which improves with the length of the test.
    nodes = np.linspace(-6, 6, int(np.clip(8 * np.sqrt(tried.sum(axis=1).max()), 49, 601)))
    log_prior = np.log(normal_weights(nodes, 0.0, 1.0))
    slopes = 1 if rasch else items
    centre = np.concatenate([np.ones(slopes), np.zeros(items)])
    precision = np.repeat(np.array(_FLAT if solvers >= CROWD else _MILD) ** -2, [slopes, items])

    def posterior(point: Floats) -> tuple[Floats, Floats, float]:
        logits = point[:slopes, None] * nodes + point[slopes:, None]
        shares, evidence = normalised(correct @ logits + tried @ log_expit(-logits) + log_prior)
        return expit(logits), shares, float(evidence.sum())

    rate = (correct.sum(axis=0) + 0.5) / (tried.sum(axis=0) + 1)
    known = tried.sum(axis=0) * rate * (1 - rate)
    # Searching in units of a rough standard error makes the problem round, and the search short.
    unit = 1 / np.sqrt(np.concatenate([[known.sum()] if rasch else known, known]) + precision)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        point = scaled * unit
        chances, shares, log_likelihood = posterior(point)
        surplus = correct.T @ shares - (tried.T @ shares) * chances
        by_slope = surplus @ nodes
        gradient = np.concatenate([[by_slope.sum()] if rasch else by_slope, surplus.sum(axis=1)])
        pull = precision * (point - centre)
        return float(pull @ (point - centre)) / 2 - log_likelihood, (pull - gradient) * unit

    start = np.concatenate([np.ones(slopes), np.log(rate / (1 - rate))])
    found = minimize(loss, start / unit, jac=True, method="L-BFGS-B", options={"ftol": 1e-13, "gtol": 1e-4})
    point = found.x * unit
    chances, shares, log_likelihood = posterior(point)
    slope, intercept = np.broadcast_to(point[:slopes], items), point[slopes:]
    of_slope, between, of_intercept = _covariances(correct, tried, slope, chances, shares, nodes, precision)
    ability = shares @ nodes
    steepness = np.maximum(np.abs(slope), 1e-3)
    difficulty = -intercept / steepness
    lever = 0.0 if rasch else difficulty * np.sign(slope)
    fit = Fit(
        ability=ability,
        # The last term: the scale's own centre and spread are known only from these solvers.
        ability_error=np.sqrt(shares @ nodes**2 - ability**2 + (1 + ability**2 / 2) / solvers),
        discrimination=steepness * np.where((slope < 0) & (not rasch), -1, 1),
        discrimination_error=np.sqrt(of_slope),
        difficulty=difficulty,
        difficulty_error=np.sqrt(of_intercept + 2 * lever * between + lever**2 * of_slope) / steepness,
        log_likelihood=log_likelihood,
        integrated="abilities",
        converged=bool(np.abs(found.jac).max() < 0.05),
    )
    return replace(fit.stretched(float(steepness[0])), discrimination_error=np.zeros(items)) if rasch else fit


def _covariances(
    correct: Floats, tried: Floats, slope: Floats, chances: Floats, shares: Floats, nodes: Floats, precision: Floats
) -> tuple[Floats, Floats, Floats]:
    """For each item, the variance of its slope, the covariance, and the variance of its intercept."""
    solvers, items = tried.shape
    slopes = len(precision) - items
    weights = (tried.T @ shares) * chances * (1 - chances)
    square, cross, plain = weights @ nodes**2, weights @ nodes, weights.sum(axis=1)
    if solvers * len(nodes) * (2.0 * items) ** 2 <= _JOINT_WORK:
        # Louis's identity: what would be known with the abilities in hand, less what not having them costs.
        information = np.block([[np.diag(square), np.diag(cross)], [np.diag(cross), np.diag(plain)]])
        mean_score = np.zeros((solvers, 2 * items))
        for node, share, chance in zip(nodes, shares.T, chances.T, strict=True):
            surplus = correct - tried * chance
            score = np.hstack([surplus * node, surplus])
            information -= score.T @ (score * share[:, None])
            mean_score += score * share[:, None]
        information += mean_score.T @ mean_score
        slope_of, intercept_of = np.arange(items) % slopes, slopes + np.arange(items)
        tying = np.eye(slopes + items)[np.concatenate([slope_of, intercept_of])]
        information = tying.T @ information @ tying + np.diag(precision)
        if np.linalg.eigvalsh(information)[0] > 0:
            inverse = np.linalg.inv(information)
            return inverse[slope_of, slope_of], inverse[slope_of, intercept_of], inverse[intercept_of, intercept_of]
    # A test this long all but fixes each ability, so items can be taken one by one. What remains unknown is the
    # centre and the spread of the population, of which the solvers are a sample.
    square, plain = square + precision[0], plain + precision[-1]
    if slopes < items:
        return np.zeros(items), np.zeros(items), 1 / plain + slope**2 / solvers
    determinant = square * plain - cross**2
    return (
        plain / determinant + slope**2 / (2 * solvers),
        -cross / determinant,
        square / determinant + slope**2 / solvers,
    )
