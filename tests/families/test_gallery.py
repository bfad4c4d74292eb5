import json
import os
import subprocess
import sys

import pytest

from stumper.families.generating import generate
from stumper.families.registry import family_names
from tests.support.needs import ROOT


def test_the_gallery_page_is_true(stumper):
    page = (ROOT / "docs" / "families.md").read_text(encoding="utf-8")
    assert page == stumper("families", "--markdown").stdout, "run: stumper families --markdown > docs/families.md"


def test_every_family_is_listed_with_its_settings_and_an_example(stumper):
    listed = {entry["name"]: entry for entry in json.loads(stumper("families", "--json").stdout)}
    assert sorted(listed) == family_names()
    assert listed["knights"]["settings"]["people"]["valid"] == "a whole number from 2 to 50"
    assert listed["knights"]["example"] == next(generate("knights")).as_row()
    assert set(listed) <= set(stumper("families").stdout.splitlines())


def test_one_family_is_shown_in_full(stumper):
    shown = stumper("families", "futoshiki").stdout
    assert "size = 5 (a whole number from 3 to 15)" in shown
    assert all(heading in shown for heading in ("Example:", "Gold:", "Hint:", "Solution:"))
    assert "Did you mean 'knights'" in stumper("families", "knight", status=2).stderr


@pytest.fixture
def with_plugin(tmp_path):
    """An environment in which the package that docs/logic.md describes is installed."""
    page = (ROOT / "docs" / "logic.md").read_text(encoding="utf-8")
    code, entry_points = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "toml"))
    (tmp_path / "backwards.py").write_text(code)
    record = tmp_path / "backwards-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: backwards\nVersion: 1\n")
    (record / "entry_points.txt").write_text(entry_points.replace("project.entry-points.", "").replace('"', ""))
    return {**os.environ, "PYTHONPATH": str(tmp_path)}


def test_another_package_adds_a_family_and_a_checker(stumper, with_plugin):
    listed = {entry["name"]: entry for entry in json.loads(stumper("families", "--json", env=with_plugin).stdout)}
    assert list(listed["backwards"]["settings"]) == ["length"]
    script = (
        "from stumper.families.generating import generate; from stumper.families.checking import check;"
        "item = next(generate('backwards')); print(check(item, item.gold).checker, check(item, item.gold).outcome,"
        "check(item, 'no').outcome)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], env=with_plugin, text=True).split() == [
        "backwards/1",
        "correct",
        "wrong",
    ]
