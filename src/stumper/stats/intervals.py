"""A confidence interval for an accuracy whose attempts come in clusters."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike


def accuracy_interval(correct: ArrayLike, scored: ArrayLike, level: float = 0.95) -> tuple[float, float]:
    """Wilson's interval at the effective sample size, from the counts in each cluster.

    Repeats of an item are worth more than one attempt and less than as many independent ones. The cluster-robust
    variance says how much, allowing for its own noise as Korn and Graubard do. With no repeats this is plain Wilson.
    """
    sizes = np.asarray(scored, dtype=float)
    hits, sizes = np.asarray(correct, dtype=float)[sizes > 0], sizes[sizes > 0]
    total, clusters = sizes.sum(), len(sizes)
    accuracy = hits.sum() / total
    z = NormalDist().inv_cdf((1 + level) / 2)
    effective = if_repeats_agree = total**2 / (sizes**2).sum()
    if total > clusters > 1 and 0 < accuracy < 1:
        from scipy.special import stdtrit  # Slow to import, and needed only with repeats.

        variance = clusters / (clusters - 1) * ((hits - accuracy * sizes) ** 2).sum() / total**2
        estimate = min(total, accuracy * (1 - accuracy) / variance) if variance else total
        effective = max(if_repeats_agree, estimate * (z / stdtrit(clusters - 1, (1 + level) / 2)) ** 2)
    return _wilson(float(accuracy), float(effective), z)


def _wilson(accuracy: float, n: float, z: float) -> tuple[float, float]:
    centre = accuracy + z * z / (2 * n)
    spread = z * math.sqrt(accuracy * (1 - accuracy) / n + z * z / (4 * n * n))
    low, high = ((centre + side * spread) / (1 + z * z / n) for side in (-1, 1))
    return (low if accuracy > 0 else 0.0), (high if accuracy < 1 else 1.0)
