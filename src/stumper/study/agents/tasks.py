"""Picks the task that a condition asks for."""

from stumper.core.item import Item
from stumper.study.agents.settings import Setup
from stumper.study.agents.task import Task


def task_for(item: Item, setup: Setup) -> Task:
    if not setup.feedback:
        return Task(item, setup)
    from stumper.study.agents.board import BoardTask  # The pencil engine loads only for those who play.

    return BoardTask(item, setup)
