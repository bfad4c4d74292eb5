import json

from stumper.core.item import Item
from stumper.study.definition import Study
from stumper.study.exporting import export
from stumper.study.runner import run
from tests.support.loopback import Answer, Loopback


def test_a_calculator_result_reaches_the_model_and_its_answer_is_marked(tmp_path):
    def script(call):
        if call.tool_results:
            return f"Final answer: {call.tool_results[-1]}"
        return Answer(tool_calls=[("calculator", {"expression": "123456789 * 987654321"})])

    with Loopback(script) as server:
        study = Study(
            name="s",
            items=[Item(id="a", question="Multiply.", gold=str(123456789 * 987654321))],
            models=[{"id": "compatible:any", "base_url": server.url}],
            conditions=[{"name": "calculator", "tools": ["calculator"]}],
        )
        (row,) = export(run(study, tmp_path / "s.db", progress=False).database)
    assert (row["outcome"], row["input_tokens"], len(row["turns"])) == ("correct", 20, 2)
    assert json.loads(row["turns"][0]["calls"][0]["arguments"]) == {"expression": "123456789 * 987654321"}
