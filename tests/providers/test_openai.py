import pytest

from stumper.core.call import Message, Request, ToolCall
from stumper.core.errors import InputError
from tests.support.loopback_client import ADD, QUESTION, WITH_TOOLS, ask, provider, stream

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
CALL = {"type": "function_call", "call_id": "c1", "name": "add", "arguments": "{}"}


def said(text, **rest):
    return {"type": "message", "id": "msg_1", "content": [{"type": "output_text", "text": text}], **rest}


def ending(*output, status="completed", **rest):
    return {"type": f"response.{status}", "response": {"status": status, "output": output, **rest}}


def sent_back(*messages):
    return provider("openai").body(Request((*QUESTION.messages, *messages), tools=(ADD,)))["input"][1:]


def test_a_plain_request_adds_only_that_nothing_is_stored():
    assert provider("openai").body(QUESTION) == {
        "model": "m",
        "input": [{"role": "user", "content": "What is 2 + 2?"}],
        "max_output_tokens": 100,
        "stream": True,
        "store": False,
    }


@pytest.mark.parametrize(
    ("effort", "extra_body", "reasoning"),
    [
        ("high", {}, {"effort": "high", "summary": "auto"}),
        ("high", {"reasoning": {}}, {"effort": "high"}),
        ("high", {"reasoning": {"summary": "detailed"}}, {"effort": "high", "summary": "detailed"}),
        ("none", {}, {"effort": "none"}),
    ],
)
def test_an_effort_asks_for_a_summary_unless_extra_body_says_otherwise(effort, extra_body, reasoning):
    assert provider("openai", reasoning_effort=effort, extra_body=extra_body).body(QUESTION)["reasoning"] == reasoning


def test_tools_keep_their_schema_and_ask_for_sealed_reasoning():
    body = provider("openai", reasoning_effort="low", extra_body={"tools": [{"type": "web_search"}]}).body(WITH_TOOLS)
    assert body["include"] == ["reasoning.encrypted_content"]
    ours, theirs = body["tools"]
    assert (ours["parameters"], ours["strict"], theirs) == (ADD.parameters, False, {"type": "web_search"})


def test_what_the_api_lacks_is_refused_by_name():
    with pytest.raises(InputError, match="stop strings"):
        provider("openai").body(Request(QUESTION.messages, stop=("Q:",)))
    with pytest.raises(InputError, match="completions"):
        provider("openai", completions=True)


def test_sealed_reasoning_and_phases_go_back_in_order():
    items = [
        THOUGHT | {"status": None},
        said("First.", phase="commentary"),
        CALL | {"id": "fc_1", "status": "completed"},
    ]
    message = ask("openai", stream(ending(*items)), WITH_TOOLS).message
    result = Message("tool", "a board", tool_call_id="c1", images=("AAAA",))
    picture = {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "auto"}
    assert sent_back(message, result) == [
        THOUGHT,
        {"role": "assistant", "content": "First.", "phase": "commentary"},
        CALL,
        {
            "type": "function_call_output",
            "call_id": "c1",
            "output": [{"type": "input_text", "text": "a board"}, picture],
        },
    ]


@pytest.mark.parametrize("items", [[THOUGHT | {"encrypted_content": None}, CALL], [CALL, THOUGHT]])
def test_reasoning_that_the_api_would_refuse_is_left_out(items):
    assert sent_back(ask("openai", stream(ending(*items)), WITH_TOOLS).message) == [CALL]


def test_a_turn_from_another_api_goes_back_as_plain_items():
    message = Message("assistant", "", tool_calls=(ToolCall("c1", "add", "{}"),), opaque={"messages": [{}]})
    assert sent_back(message) == [CALL]


def test_separate_messages_do_not_run_together():
    assert ask("openai", stream(ending(said("Try 1"), said("2 is it.")))).message.text == "Try 1\n\n2 is it."


def test_output_missing_from_the_last_event_is_taken_from_the_stream():
    done = {"type": "response.output_item.done", "item": said("4")}
    assert ask("openai", stream(done, ending())).message.text == "4"
    delta = {"type": "response.output_text.delta", "delta": "So far"}
    reply = ask(
        "openai", stream(delta, ending(status="incomplete", incomplete_details={"reason": "max_output_tokens"}))
    )
    assert (reply.message.text, reply.stop) == ("So far", "length")


def test_a_refusal_part_is_a_refusal():
    reply = ask("openai", stream(ending({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]})))
    assert (reply.stop, reply.message.text) == ("refused", "No.")


def test_a_failed_response_is_classified_by_its_error():
    failed = ask(
        "openai", stream(ending(said("4"), status="failed", error={"code": "server_error", "message": "Oops"}))
    )
    assert (failed.failure, failed.billed, failed.partial) == ("transient", True, "4")
    assert ask("openai", stream(ending(status="failed", error={"code": "bio_policy"}))).stop == "refused"
