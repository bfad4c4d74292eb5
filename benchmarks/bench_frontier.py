"""The frontier search on simulated models: how often its interval holds the truth, and its calls against even grids.

Each grid gets the same fit and the same rule for stopping, and grows finer as it goes, so it is never too coarse.
"""

import argparse
import math
from collections import defaultdict

import numpy as np

from stumper.stats.threshold import Ladder, round_size
from tests.support.curves import SHAPES, Simulated, search

RANGES = [(1, 30), (1, 100), (1, 1_000), (1, 10_000)]
GOLDEN = (math.sqrt(5) - 1) / 2
MOST_CALLS = 5_000


def drawn(rng):
    """A model, its range, and the rows of the table that it counts in."""
    low, high = RANGES[rng.integers(len(RANGES))]
    places = {"near the easy end": (1.1, 2.5), "inside": (2.5, 0.7 * high), "near the hard end": (0.7 * high, high)}
    place = str(rng.choice(list(places), p=[0.2, 0.6, 0.2]))
    model = Simulated(
        shape=str(rng.choice(list(SHAPES))),
        threshold=math.exp(rng.uniform(*np.log(places[place]))),
        steep=math.exp(rng.uniform(math.log(2), math.log(12))),
        lapse=float(rng.choice([0, 0.05, 0.15])),
        chance=float(rng.choice([0, 0.125, 0.5], p=[0.5, 0.35, 0.15])),
        guesses=float(rng.choice([1, 0.5, 0], p=[0.6, 0.2, 0.2])),
    )
    rows = [
        (0, "all"),
        (1, f"shape: {model.shape}"),
        (2, f"lapses: {model.lapse:.0%}"),
        (3, f"chance: {model.chance:.1%}"),
        (4, f"threshold {place}"),
        (5, f"range: 1 to {high:>6,}"),
    ]
    return model, Ladder(low, high), rows


def even_grid(ladder, *, logarithmic):
    """The golden ratio spreads any number of calls evenly. They fall on 100 levels, or all that the range has."""
    spread = np.geomspace if logarithmic else np.linspace
    grid = np.unique([*spread(ladder.easiest, ladder.hardest, 100).round()])

    def pick(calls):
        shares = np.arange(calls, calls + round_size(8, calls)) * GOLDEN % 1
        return grid[(shares * len(grid)).astype(int)].tolist()

    return pick


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=1_500)
    parser.add_argument("--grids", type=int, default=200, help="How many of the models also get the grids.")
    parser.add_argument("--precision", type=float, default=0.15)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    covered, calls, races = defaultdict(list), defaultdict(list), defaultdict(list)
    for number in range(options.models):
        rng = np.random.default_rng([options.seed, number])
        model, ladder, rows = drawn(rng)
        _, (low, high), ours = search(model, ladder, rng, options.precision, MOST_CALLS)
        grids = [even_grid(ladder, logarithmic=each) for each in (False, True)] if number < options.grids else []
        theirs = [search(model, ladder, rng, options.precision, MOST_CALLS, grid)[2] for grid in grids]
        for row in rows:
            covered[row].append(low <= model.threshold <= high)
            calls[row].append(ours)
            races[row] += [[ours, *theirs]] if theirs else []
    print(f"{'':34}{'models':>7}{'covered':>9}{'median calls':>14}{'of even grid':>14}{'of log grid':>13}")
    for row in sorted(covered):
        race = np.array(races[row] or [[np.nan] * 3])
        even, logarithmic = np.median(race[:, :1] / race[:, 1:], axis=0)
        figures = f"{np.mean(covered[row]):9.1%}{np.median(calls[row]):14.0f}{even:14.2f}{logarithmic:13.2f}"
        print(f"{row[1]:34}{len(covered[row]):7}{figures}")
    ours, even, logarithmic = np.sum(races[0, "all"] or [[1, np.nan, np.nan]], axis=0)
    print(f"Ratios are medians over models. Of all calls together: {ours / even:.2f} and {ours / logarithmic:.2f}.")


if __name__ == "__main__":
    main()
