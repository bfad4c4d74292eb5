"""The calculator: the grader's exact, bounded evaluator."""

from stumper.grading import calculate
from stumper.store.turns import Result
from stumper.study.agents.toolbox import Action

_LONGEST = 10_000


async def _calculate(expression: str) -> Result:
    value = calculate(expression)
    if len(value) > _LONGEST:
        value = f"{value[:100]}…{value[-100:]} (shortened from {len(value):,} characters)"
    return Result(value)


CALCULATOR = Action(
    "calculator",
    "Evaluates one arithmetic expression exactly. It knows + - * / ^, !, mod, sqrt, binomial and the usual functions.",
    _calculate,
    required={"expression": {"type": "string"}},
)
