"""The Gymnasium step beside ppbench's, in CPU time, and two jobs beside one, in wall time on an idle machine."""

import argparse
import gzip
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import gymnasium
import numpy as np

import stumper.integrations.gym  # noqa: F401
from benchmarks.bench_pencil import GOLDEN, peer
from stumper import generate
from stumper.pencil import Board

PPBENCH = """
import json, sys, time
from javascript import eval_js
from ppbench.gym_env import PuzzleEnv
def clock():
    return time.process_time() + eval_js("const used = process.cpuUsage(); return used.user + used.system") / 1e6
seconds = 0
for url, moves in json.load(sys.stdin):
    env = PuzzleEnv(puzzle_url=url, max_steps=10**6)
    env.reset()
    start = clock()
    for move in moves:
        env.step(move)
    seconds += clock() - start
print(seconds)
"""


def as_indices(row):
    env = gymnasium.make("stumper/Pencil-v0", puzzles=row["url"], actions="text", max_steps=10**6)
    before, indices = env.reset()[0], []
    for move in Board.load(row["solved"]).moves():
        after = env.step(move)[0]
        indices.append(int(np.flatnonzero(after[5:] - before[5:])[0]))
        before = after
    return indices


def stepping(rows):
    """Each side plays the same solutions, in ppbench's mouse notation where the actions are text."""
    count = sum(len(row["moves"]) for row in rows)
    theirs = count / peer("ppbench", PPBENCH, [(row["url"], row["moves"]) for row in rows])
    print(f"{count:,} steps on {len(rows)} puzzles: ppbench {theirs:,.0f} a second")
    for observation, actions in (("array", "index"), ("text", "text")):
        steps = seconds = 0
        for row in rows:
            moves = as_indices(row) if actions == "index" else row["moves"]
            settings = {"observation": observation, "actions": actions, "reward": "dense", "max_steps": 10**6}
            env = gymnasium.make("stumper/Pencil-v0", puzzles=row["url"], **settings)
            env.reset()
            env.step(-1 if actions == "index" else "")  # Gymnasium checks the first step.
            start = process_time()
            for move in moves:
                solved = env.step(move)[2]
            steps, seconds = steps + len(moves), seconds + process_time() - start
            assert solved
        rate = steps / seconds
        print(f"  stumper, {observation} observations: {rate:,.0f} a second, {rate / theirs:.0f} times")


def timed(arguments, folder, jobs):
    start, used = perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "stumper", *arguments, "-o", "out.jsonl", "--jobs", str(jobs)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds, used = perf_counter() - start, sum(os.times()[2:4]) - used
    return seconds, used / seconds, hashlib.sha256((folder / "out.jsonl").read_bytes()).digest()


def scaling(rows, rounds):
    print(f"Two jobs against one, median of {rounds}; the load is {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "puzzles.txt").write_text("\n".join(row["url"] for row in rows))
        items = list(generate("combinatorics", 600))
        answers = (
            json.dumps({"gold": item.gold, "response": item.solution, "question": item.question}) for item in items
        )
        (folder / "answers.jsonl").write_text("\n".join(list(answers) * 30))
        for arguments in (
            ["generate", "sudoku", "-n", "60", "--set", "difficulty=medium"],
            ["generate", "deduction", "-n", "15000"],
            ["grade", "answers.jsonl", "--json"],
            ["pencil", "solve", "puzzles.txt"],
        ):
            runs = [(timed(arguments, folder, 1), timed(arguments, folder, 2)) for _ in range(rounds)]
            assert len({output for run in runs for *_, output in run}) == 1
            one, two = (median(run[side][0] for run in runs) for side in (0, 1))
            cores = " and ".join(f"{median(run[side][1] for run in runs):.2f}" for side in (0, 1))
            print(f"  {' '.join(arguments)}: {one:.1f} s and {two:.1f} s, {one / two:.2f} times; cores busy: {cores}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["steps", "jobs"])
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with gzip.open(GOLDEN, "rt") as lines:
        rows = [json.loads(line) for line in lines]
    if given.only != "jobs":
        stepping(list({row["type"]: row for row in reversed(rows)}.values()))
    if given.only != "steps":
        scaling(rows, given.rounds)


if __name__ == "__main__":
    main()
