import json
import subprocess
import sys

import pytest

import stumper as package
from tests.support.loopback import Fault, Loopback
from tests.support.studies import adder, sums_file


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_generate_run_export_and_report_fit_together(stumper, tmp_path):
    stumper("generate", "arithmetic", "-n", 3, "--seed", 7, "--set", "digits=2,5", "-o", "items.jsonl.gz")
    with Loopback(adder) as server:
        (tmp_path / "s.toml").write_text(
            f'[[items]]\nfile = "items.jsonl.gz"\n[[models]]\nid = "compatible:x"\nbase_url = "{server.url}"'
        )
        assert "6 cells, 6 to run" in stumper("run", "s.toml", "--dry-run").stdout and server.count == 0
        assert "100.0%" in stumper("run", "s.toml").stdout
    stumper("export", "s.db", "-o", "out.jsonl")
    rows = lines(stumper("export", "s.db"))
    assert list(rows[0])[:6] == ["item", "model", "condition", "repeat", "outcome", "response"]
    made = package.generate("arithmetic", 3, seed=7, settings={"digits": [2, 5]})
    assert [row["item"] for row in rows] == [item.id for item in made]
    stored, exported = (
        json.loads(stumper("report", name, "--by", "digits", "--json").stdout) for name in ("s.db", "out.jsonl")
    )
    for report in (stored, exported):
        assert [(row["digits"], row["correct"]) for row in report["rows"]] == [(2, 3), (5, 3)]


def test_unfinished_work_exits_with_one(stumper, tmp_path):
    with Loopback(lambda _: Fault(400)) as server:
        done = stumper("run", sums_file(tmp_path, server), "--json", status=1)
    assert json.loads(done.stdout)["errors"] == 6


@pytest.mark.parametrize(
    "command",
    [
        "run absent.toml",
        "export absent.db",
        "report absent.csv",
        "regrade absent.db",
        "merge absent.db -o x.db",
        "generate arithmetc",
        "generate arithmetic --set digits",
        "init --recipe none",
        "run --limit x s.toml",
    ],
)
def test_bad_input_exits_with_two_and_makes_nothing(stumper, tmp_path, command):
    assert stumper(*command.split(), status=2).stdout == ""
    assert not list(tmp_path.iterdir())


def test_init_writes_a_study_that_runs_and_overwrites_nothing(stumper, tmp_path):
    stumper("init")
    assert json.loads(stumper("run", "study.toml", "--dry-run", "--json").stdout)["database"] == "study.db"
    (tmp_path / "study.toml").write_text("mine")
    stumper("init", status=2)
    assert (tmp_path / "study.toml").read_text() == "mine"


def test_the_embedded_model_runs_a_study(stumper, tmp_path):
    (tmp_path / "s.toml").write_text(
        '[[items]]\nfamily = "arithmetic"\ncount = 4\nsettings = { digits = [1, 12] }\n'
        '[[models]]\nid = "local:HuggingFaceTB/SmolLM2-135M-Instruct"\nmax_tokens = 24\n'
    )
    stumper("run", "s.toml")
    easy, hard = json.loads(stumper("report", "s.db", "--by", "digits", "--json").stdout)["rows"]
    assert easy["correct"] > hard["correct"] == 0 and hard["scored"] == 4 and easy["output_tokens"] > 0


@pytest.mark.parametrize("code", ["import stumper.cli.main", "from stumper import grade; grade('1', '1')"])
def test_help_and_grading_load_no_heavy_library(code):
    listing = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not {"polars", "numpy", "matplotlib", "pydantic", "openai", "httpx2", "pysat"} & set(listing.split())


def test_every_public_name_loads():
    assert all(getattr(package, name).__name__ == name for name in package.__all__)
