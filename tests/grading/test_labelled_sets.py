import pytest

from benchmarks.bench_grading import TARGETS, load, ours, rates


def test_agreement_with_the_labels_meets_each_target():
    pooled = []
    for name, target in TARGETS.items():
        rows = load(name)
        marked = list(zip(rows, ours(rows)[0], strict=True))
        assert rates(marked, set_aside=True)[0] >= target, name
        pooled += marked
    _, accepted, rejected = rates(pooled, set_aside=True)
    assert accepted <= 0.7 and rejected <= 5


@pytest.mark.parametrize("name", ["edge_cases", "tests_inspect"])
def test_every_row_agrees(name):
    rows = load(name)
    assert [row["id"] for row, mark in zip(rows, ours(rows)[0], strict=True) if mark != row["correct"]] == []
