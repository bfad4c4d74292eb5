"""The one road from a response to a verdict, for running, regrading and rewards."""

from dataclasses import replace

from stumper.core.item import Item
from stumper.core.verdict import Response, Verdict
from stumper.families.registry import find_checker


def check(item: Item, response: str, *, cut_off: bool = False, strict: bool = False) -> Verdict:
    """Mark a response with the item's own checker."""
    checker = find_checker(item.checker)
    verdict = checker.check(item, Response(response, cut_off, strict))
    return replace(verdict, checker=f"{checker.name}/{checker.version}")
