"""What an attempt works on: which tools it has, when it is over, and what its response is."""

from collections.abc import Mapping, Sequence
from typing import Any

from stumper.core.item import Item
from stumper.store.turns import Turn
from stumper.study.agents.calculator import CALCULATOR
from stumper.study.agents.python import python_action
from stumper.study.agents.settings import Setup
from stumper.study.agents.toolbox import Action

_DEMONSTRATED = {"calculator": {"expression": "37 * 54"}, "python": {"code": "print(37 * 54)"}}


class Task:
    """A question with tools. The first reply that calls none is the answer."""

    reminder: str | None = None
    """The answer to a reply that calls no tool, where that does not end the attempt."""

    def __init__(self, item: Item, setup: Setup) -> None:
        self.item = item
        self.actions: list[Action] = [CALCULATOR] if "calculator" in setup.tools else []
        self.actions += [python_action(setup.sandbox)] if setup.sandbox else []
        self.ending: str | None = None
        """Set once a tool has ended the attempt."""

    def question(self) -> str:
        return self.item.question

    def demonstration(self) -> Mapping[str, Any] | None:
        """One use of the first tool, for models that are told of tools in plain text."""
        call = {"name": self.actions[0].name, "arguments": _DEMONSTRATED.get(self.actions[0].name)}
        return {"question": "What is 37 * 54?", "call": call, "result": "1998"} if call["arguments"] else None

    def restore(self, turns: Sequence[Turn]) -> None:
        """Take up the state that stored turns left."""

    def state(self) -> str:
        """What a model that has lost its earlier turns needs, to go on."""
        return ""

    def response(self, turns: Sequence[Turn]) -> str:
        """What the item's checker marks."""
        return turns[-1].reply.message.text if turns else ""

    def summary(self, turns: Sequence[Turn]) -> Mapping[str, Any]:
        """What else the attempt records, as JSON values."""
        return {}
