"""The 2PL fit beside girth's on the same matrices, and how it scales. Times are CPU seconds."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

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


def show(fitter, items):
    true = two_parameter(60, items, seed=0)
    seconds, *estimates = fitter(true)
    pairs = zip(estimates, (true.slope, true.difficulty, true.ability), strict=True)
    recovery = "  ".join(f"{np.corrcoef(np.nan_to_num(found), truth)[0, 1]:.4f}" for found, truth in pairs)
    print(f"{fitter.__name__:6} 60 × {items:<7,} {seconds:6.2f} s  {recovery}", flush=True)
    return seconds


if __name__ == "__main__":
    print("Correlations with the true discrimination, difficulty and ability")
    print(f"girth takes {show(girth, 500) / show(ours, 500):,.0f} times as long")
    show(ours, 1000)
    short, long = show(ours, 14_000), show(ours, 140_000)
    print(f"Ten times the items take {long / short:.1f} times as long")
