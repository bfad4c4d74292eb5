"""Names for the arrays that the statistics work on, and a few operations that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def dense(labels: NDArray[Any]) -> Ints:
    """Labels renumbered 0, 1, 2… with none left out."""
    return np.unique(labels, return_inverse=True)[1]


def ratio(top: NDArray[Any], bottom: NDArray[Any], otherwise: float = np.nan) -> Floats:
    shape = np.broadcast_shapes(np.shape(top), np.shape(bottom))
    return np.asarray(np.divide(top, bottom, out=np.full(shape, otherwise), where=bottom > 0))


def normalised(logs: Floats) -> tuple[Floats, Floats]:
    """Each row of log weights as shares that sum to one, and the log of each row's total."""
    top = logs.max(axis=-1, keepdims=True)
    shares = logs - top
    # Subnormal numbers would slow every later product many times over.
    np.exp(np.maximum(shares, -60, out=shares), out=shares)
    totals = shares.sum(axis=-1, keepdims=True)
    shares /= totals
    return shares, (top + np.log(totals))[..., 0]


def normal_weights(nodes: Floats, mean: Floats | float, spread: float) -> Floats:
    """A normal distribution on evenly spaced nodes; a row for each mean if there are several."""
    return normalised(-0.5 * ((nodes - np.asarray(mean)[..., None]) / spread) ** 2)[0]
