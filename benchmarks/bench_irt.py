"""The 2PL fit beside girth's on the same matrices, and how it scales. Times are CPU seconds."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.special import expit

from stumper.stats.irt import fit_irt
from tests.support.matrices import two_parameter
from tests.support.needs import PEERS

GIRTH = """
import json, sys, time, numpy as np, girth
marks = np.load(sys.argv[1]).T.astype(int)
start = time.process_time()
fit = girth.twopl_mml(marks)
seconds = time.process_time() - start
print(json.dumps([seconds, *(fit[name].tolist() for name in ("Discrimination", "Difficulty", "Ability"))]))
"""


def ours(true):
    start = time.process_time()
    fit = fit_irt(true.correct, true.tried)
    return time.process_time() - start, fit.discrimination, fit.difficulty, fit.ability


def girth(true):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "marks.npy", true.correct)
        command = [PEERS / "girth" / "bin" / "python", "-c", GIRTH, path]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def ceiling(true):
    """How well abilities could be recovered if every item's parameters were known."""
    ability = np.zeros(len(true.ability))
    for _ in range(20):
        chances = expit(true.slope * (ability[:, None] - true.difficulty))
        ability += ((true.correct - chances) @ true.slope - ability) / (chances * (1 - chances) @ true.slope**2 + 1)
    return np.corrcoef(ability, true.ability)[0, 1]


def show(fitter, items):
    true = two_parameter(60, items, seed=0)
    seconds, *estimates = fitter(true)
    pairs = zip(estimates, (true.slope, true.difficulty, true.ability), strict=True)
    recovery = "  ".join(f"{np.corrcoef(np.nan_to_num(found), truth)[0, 1]:.4f}" for found, truth in pairs)
    print(f"{fitter.__name__:6} 60 × {items:<7,} {seconds:6.2f} s  {recovery}", flush=True)
    return seconds


if __name__ == "__main__":
    print("Correlations with the true discrimination, difficulty and ability")
    print(f"girth takes {show(girth, 100) / show(ours, 100):,.0f} times as long")
    show(ours, 1000)
    print(f"With those 1,000 items known, abilities would reach {ceiling(two_parameter(60, 1000, seed=0)):.4f}")
    short, long = show(ours, 14_000), show(ours, 140_000)
    print(f"Ten times the items take {long / short:.1f} times as long")
