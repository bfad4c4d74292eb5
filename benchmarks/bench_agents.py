"""CPU for one turn of a long attempt, ours against Inspect's, and how storage grows. A scripted server is the model.

Each runs as a process of its own against the same server, which reads that process's CPU clock as calls arrive.
Ours plays a sudoku board; Inspect's tool only returns a line of text. Linux only.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE, STDOUT
from tempfile import TemporaryDirectory

from stumper.store.database import reading
from tests.support.agents import puzzle
from tests.support.loopback import Answer, Loopback
from tests.support.needs import peer_python

AROUND = 20
"""Turns on each side of the one that is measured."""
THOUGHT = "Let me look at the first row again and try another value there. " * 4
CALLS = [("play", {"moves": ["write r1c1 3"]}), ("check", {}), ("undo", {})]
INSPECT = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

async def play(moves: list[str]) -> str:
    return "Made 1 of 1 moves."
async def check() -> str:
    return "The board is not solved."
async def undo() -> str:
    return "Took back 1 move."

tools = [ToolDef(play, "play", "Plays.", {"moves": "Moves."})]
tools += [ToolDef(check, "check", "Checks."), ToolDef(undo, "undo", "Undoes.")]
task = Task(dataset=[Sample(input=sys.argv[2])], solver=[use_tools(tools), generate()])
(log,) = eval(task, model="openai-api/scripted/m", model_base_url=sys.argv[1], display="none", log_dir="logs")
assert log.status == "success", log.error
"""


def cpu_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) gives.


def play(command, turns, folder):
    """The process's CPU time as each call arrived."""
    clock, running = [], []

    def script(call):
        clock.append(cpu_seconds(running[0].pid))
        return Answer(THOUGHT, tool_calls=[CALLS[call.number % 3]] if call.number < turns else [])

    with Loopback(script, keep_calls=False) as server:
        variables = {"PATH": os.environ["PATH"], "HOME": str(folder), "SCRIPTED_API_KEY": "dummy"}
        running.append(subprocess.Popen(command(server.url), cwd=folder, env=variables, stdout=PIPE, stderr=STDOUT))
        said = running[0].communicate()[0]
    assert running[0].returncode == 0 and len(clock) >= turns, said.decode()
    return clock


def ours(turns, folder):
    def command(url):
        (folder / "puzzle.jsonl").write_text(json.dumps(puzzle().as_row()))
        (folder / f"s{turns}.toml").write_text(
            f'budget_usd = 1e6\n[[items]]\nfile = "puzzle.jsonl"\n[[models]]\nid = "compatible:m"\nbase_url = "{url}"\n'
            "max_tokens = 1000\nprice = { input = 1, output = 1 }\n"
            f'[[conditions]]\nname = "agentic"\nagentic = true\nlimits = {{ turns = {turns} }}\n'
        )
        return [sys.executable, "-m", "stumper", "run", f"s{turns}.toml"]

    clock = play(command, turns, folder)
    with reading(folder / f"s{turns}.db") as db:
        return clock, db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def milliseconds(clock, turn):
    return (clock[turn + AROUND - 1] - clock[turn - AROUND - 1]) / (2 * AROUND) * 1000


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        runs = {turns: ours(turns, folder) for turns in (1, 300, 600, 1200)}
        python = peer_python("inspect")
        theirs = play(lambda url: [python, "-c", INSPECT, url, puzzle().question], 200 + AROUND, folder)
    clock = runs[1200][0]
    print("turn  ours ms  Inspect ms  ratio")
    for turn in (50, 200):
        mine, peer = milliseconds(clock, turn), milliseconds(theirs, turn)
        print(f"{turn:>4} {mine:>8.1f} {peer:>11.1f} {mine / peer:>6.3f}")
    print(f"1180 {milliseconds(clock, 1180):>8.1f}\n\nturns  database kB  bytes a turn")
    for turns in (300, 600, 1200):
        print(f"{turns:>5} {runs[turns][1] / 1000:>12,.0f} {(runs[turns][1] - runs[1][1]) / (turns - 1):>13,.0f}")


if __name__ == "__main__":
    main()
