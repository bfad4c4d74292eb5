"""The runner's CPU beside Inspect's against one loopback server, and a study of 100,000 attempts.

The server is scripted and runs in this process; each figure is of the child process alone.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.loopback import Loopback
from tests.support.needs import peer_python
from tests.support.studies import COMMAND, adder, sums_file

INSPECT = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate

dataset = json_dataset("items.jsonl", FieldSpec(input="question", target="gold"))
[log] = eval(
    Task(dataset=dataset, solver=generate(), scorer=match(numeric=True)),
    model="openai-api/loopback/scripted", model_base_url=sys.argv[1], max_connections=16, display="none",
)
assert log.results.completed_samples == len(dataset) and log.results.scores[0].metrics["accuracy"].value == 1
"""


def measure(folder, *command):
    """Wall seconds, CPU seconds and peak megabytes."""
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME", "TMPDIR")}
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=kept | {"LOOPBACK_API_KEY": "dummy"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, f"{command} failed"
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def beside_inspect(folder, server, attempts=1000):
    measure(folder, *COMMAND, "generate", "arithmetic", "-n", attempts, "--set", "digits=6", "-o", "items.jsonl")
    study = sums_file(folder, server, count=attempts, top="concurrency = 16")
    _, ours, _ = measure(folder, *COMMAND, "run", study, "--db", "small.db")
    _, theirs, _ = measure(folder, peer_python("inspect"), "-c", INSPECT, server.url)
    assert server.count == 2 * attempts
    print(f"{attempts:,} attempts, start-up and report included: stumper {ours:.2f} s of CPU, Inspect {theirs:.1f} s")
    print(f"  Inspect takes {theirs / ours:.1f} times as much")


def at_scale(folder, server, attempts):
    study = sums_file(folder, server, count=attempts, top="concurrency = 16")
    steps = {
        "run": ["run", study],
        "resume": ["run", study],
        "report": ["report", "sums.db"],
        "HTML report": ["report", "sums.db", "--html", "report.html"],
    }
    for name, arguments in steps.items():
        wall, cpu, megabytes = measure(folder, *COMMAND, *arguments)
        print(f"{attempts:,} distinct items, {name}: {wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=100_000, help="the size of the large study; 0 leaves it out")
    attempts = parser.parse_args().attempts
    with tempfile.TemporaryDirectory() as name, Loopback(adder, keep_calls=False) as server:
        folder = Path(name)
        print(f"stumper --help: {median(measure(folder, *COMMAND, '--help')[0] for _ in range(9)):.2f} s")
        beside_inspect(folder, server)
        if attempts:
            at_scale(folder, server, attempts)


if __name__ == "__main__":
    main()
