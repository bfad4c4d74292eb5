import shutil

import pytest

from stumper import export
from tests.support.viewing import make_database


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("viewer") / "jars.db")


@pytest.fixture
def database(finished, tmp_path):
    return shutil.copy(finished, tmp_path / "jars.db")


@pytest.fixture(scope="session")
def attempt_of(finished):
    rows = [row for row in export(finished) if row["role"] == "solver"]
    ids = {(row["item"].split("-")[0], row["model"].split("-")[1], row["condition"]): row["attempt"] for row in rows}
    return lambda item, model, condition="plain": ids[item, model, condition]
