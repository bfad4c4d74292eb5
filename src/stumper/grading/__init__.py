"""Marks a response against a gold, with no model call and bounded work."""

from stumper.grading.calculator import calculate
from stumper.grading.find.marks import marks as _marks
from stumper.grading.find.masking import visible
from stumper.grading.marking import grade
from stumper.grading.policy import Policy
from stumper.grading.voting import equivalent, group_answers

__all__ = ["Policy", "calculate", "equivalent", "grade", "group_answers", "marked", "visible"]


def marked(text: str) -> list[tuple[int, int]]:
    """The spans of boxes, answer tags and what follows final-answer markers, in order, outside the thinking."""
    return [(mark.start, mark.end) for mark in _marks(visible(text)) if mark.closed or mark.kind == "marker"]
