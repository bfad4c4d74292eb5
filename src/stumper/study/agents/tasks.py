"""Picks the task that a condition asks for."""

from stumper.core.item import Item
from stumper.study.agents.settings import Setup
from stumper.study.agents.task import Task


def task_for(item: Item, setup: Setup) -> Task:
    return Task(item, setup)
