"""A real model makes a real call: through llama-server's own parser, and through the plain text protocol."""

from pathlib import Path

from stumper import Item, Study
from stumper.providers.local.provider import DEFAULT_MODEL
from tests.support.agents import rows_of, told
from tests.support.llama import NAME, llama_server, snapshot

ITEM = Item(id="product", question="What is 4821 * 977?", gold=str(4821 * 977))


def attempt(folder, model, **condition):
    condition |= {"name": "calculator", "tools": ["calculator"], "limits": {"turns": 2}}
    (row,) = rows_of(Study(name="s", items=[ITEM], models=[model | {"max_tokens": 48}], conditions=[condition]), folder)
    return row


def example(product):
    call = f'{{"name": "calculator", "arguments": {{"expression": "{product}"}}}}'
    return {"question": f"What is {product}?", "answer": f"<tool_call>\n{call}\n</tool_call>"}


def test_a_call_goes_through_llama_server_and_its_result_goes_back(tmp_path):
    with llama_server("--chat-template-file", Path(__file__).with_name("tool_template.jinja")) as url:
        model = {"id": f"compatible:{NAME}", "base_url": url, "temperature": 0, "retries": 0}
        row = attempt(tmp_path, model, examples=[example("12 * 34"), example("56 * 789")])
    first, second = row["turns"]
    assert (first["stop"], first["text"], told(row)[0]) == ("tools", "", ITEM.gold)
    call_and_result = first["usage"]["output_tokens"] + len(ITEM.gold)
    assert second["usage"]["input_tokens"] > first["usage"]["input_tokens"] + call_and_result


def test_the_embedded_model_multiplies_with_the_calculator(tmp_path):
    snapshot(DEFAULT_MODEL.removeprefix("local:"))
    row = attempt(tmp_path, {"id": DEFAULT_MODEL})
    assert (told(row), row["outcome"]) == ([ITEM.gold], "correct")
