import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.isolated import isolated
from tests.support.needs import module

COMMANDS = {
    "generate": ["generate", "knights", "-n", "200", "--set", "people=3,6"],
    "grade": ["grade", "answers.jsonl", "--json"],
    "solve": ["pencil", "solve", "puzzles.txt", "--json"],
    "bad row": ["grade", "cut.jsonl", "--json"],
    "endless": ["generate", "arithmetic", "-n", "100000000", "--set", "digits=20"],
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    module("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    rows = [json.dumps({"gold": f"{n}/2", "response": f"It is {n / 2 + n % 3}."}) for n in range(600)]
    (folder / "answers.jsonl").write_text("\n".join(rows))
    (folder / "cut.jsonl").write_text("\n".join([*rows[:5], '{"gold": ', *rows[5:9]]))
    urls = ["https://puzz.link/p?nurikabe/4/4/1h3g2p", "https://puzz.link/p?nurikabe/4/4/v"] * 9
    (folder / "puzzles.txt").write_text("\n".join([*urls, "https://puzz.link/p?nothing/1/1/"]))
    found = json.loads(isolated([sys.executable, "-m", "tests.support.cluster_session", json.dumps(COMMANDS)], folder))
    return SimpleNamespace(folder=folder, found=found)


@pytest.mark.parametrize("name", ["generate", "grade", "solve", "bad row"])
def test_a_cluster_gives_what_one_core_does(session, name):
    """One of the two workers is killed in the middle of `generate`."""
    command = [sys.executable, "-m", "stumper", *COMMANDS[name]]
    alone = subprocess.run(command, cwd=session.folder, capture_output=True, encoding="utf-8")
    assert alone.stdout and session.found[name]["out"] == alone.stdout, session.found[name]["err"]
    assert session.found[name]["status"] == alone.returncode == (2 if name == "bad row" else 0)
    assert "Traceback" not in session.found[name]["err"]


def test_a_lost_scheduler_is_a_clear_error(session):
    ending = session.found["endless"]
    assert ending["status"] == 1 and "Traceback" not in ending["err"], ending["err"]
    assert "the Dask scheduler at tcp://127.0.0.1:8786 was lost" in ending["err"]


def test_the_client_touches_no_address_but_the_schedulers(session):
    assert set((session.folder / "sockets.txt").read_text().splitlines()) == {"('127.0.0.1', 8786)"}


@pytest.fixture
def without_dask(tmp_path):
    (tmp_path / "distributed.py").write_text("raise ImportError")
    return os.environ | {"PYTHONPATH": str(tmp_path)}


@pytest.mark.parametrize("address", ["", "127.0.0.1", ":8786", "tcp://:8786"])
def test_half_an_address_is_refused_before_dask_can_guess_the_rest(stumper, without_dask, address):
    assert "host and port" in stumper("generate", "knights", "--cluster", address, status=2, env=without_dask).stderr


def test_without_dask_the_extra_is_named(stumper, without_dask):
    done = stumper("generate", "knights", "--cluster", "127.0.0.1:8786", status=1, env=without_dask)
    assert "pip install 'stumper[dask]'" in done.stderr
