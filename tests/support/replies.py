"""Reads a file of labelled replies, whose format its first lines give."""

import pytest


def replies(path):
    """A parameter set for each reply: its text, its mark, and the terms that the lines before it have set."""
    found, terms = [], {}
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        key, _, text = line.removeprefix("? ").replace("⏎", "\n").partition(" ")
        if key.isalpha():
            terms = terms | {key: text}
        elif key.endswith(("+", "-")):
            marks = [pytest.mark.xfail(reason="a known miss", strict=True)] if line.startswith("?") else []
            found.append(pytest.param(text, key, terms, id=f"line {number}", marks=marks))
    return found
