import copy
import json

import pytest

from stumper.core.call import Message, Request, ToolCall
from stumper.core.errors import InputError
from tests.support.loopback import Answer
from tests.support.loopback_client import ADD, QUESTION, WITH_TOOLS, ask, provider, stream

SYSTEM = Message("system", "Be brief.")


def body(*messages, **settings):
    return provider("anthropic", **settings).body(Request((SYSTEM, *QUESTION.messages, *messages), tools=(ADD,)))


def test_a_plain_request_has_no_thinking_and_no_caching():
    assert provider("anthropic").body(Request((SYSTEM, *QUESTION.messages), stop=("Q:",))) == {
        "model": "m",
        "max_tokens": 100,
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "What is 2 + 2?"}],
        "stop_sequences": ["Q:"],
        "stream": True,
    }


def test_an_effort_turns_thinking_on_unless_extra_body_sets_it():
    sent = body(reasoning_effort="high")
    assert (sent["output_config"], sent["thinking"]["type"]) == ({"effort": "high"}, "adaptive")
    budget = {"type": "enabled", "budget_tokens": 2048}
    assert body(reasoning_effort="high", extra_body={"thinking": budget})["thinking"] == budget


@pytest.mark.parametrize(
    ("settings", "asked", "named"),
    [
        ({"max_tokens": None}, QUESTION, "max_tokens"),
        ({"completions": True}, QUESTION, "completions"),
        ({}, Request(QUESTION.messages, stop=("\n\n",)), "white space"),
        ({}, Request((*QUESTION.messages, SYSTEM)), "system message"),
    ],
)
def test_what_the_api_lacks_is_refused_by_name(settings, asked, named):
    with pytest.raises(InputError, match=named):
        provider("anthropic", **settings).body(asked)


def test_signed_and_redacted_thinking_go_back_unchanged_and_in_order():
    blocks = [
        {"type": "thinking", "thinking": "", "signature": "signed"},
        {"type": "redacted_thinking", "data": "sealed"},
        {"type": "text", "text": "\n"},
        {"type": "tool_use", "id": "c1", "name": "add", "input": {}},
        {"type": "thinking", "thinking": "cut of", "signature": ""},
    ]
    starts = [{"type": "content_block_start", "index": at, "content_block": each} for at, each in enumerate(blocks)]
    empty = {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": ""}}
    played = stream(*starts, empty, {"type": "ping"}, {"type": "message_delta", "delta": {"stop_reason": "tool_use"}})
    message = ask("anthropic", played, WITH_TOOLS).message
    assert message.tool_calls == (ToolCall("c1", "add", "{}"),)
    assert body(message)["messages"][1]["content"] == [blocks[0], blocks[1], blocks[3]]


def test_a_turns_results_go_back_together_with_their_images():
    turn = ask("anthropic", Answer(thinking="Hm, add.", tool_calls=[("add", {"a": 1}), ("add", "{oops")]), WITH_TOOLS)
    first, second = (call.id for call in turn.message.tool_calls)
    results = [Message("tool", "", tool_call_id=first, images=("AAAA",)), Message("tool", "3", tool_call_id=second)]
    _, said, answered = body(turn.message, *results, Message("user", "Go on."))["messages"]
    assert said["content"][0] == {"type": "thinking", "thinking": "Hm, add.", "signature": "signed"}
    assert [block["input"] for block in said["content"][1:]] == [{"a": 1}, {}]
    assert [block.get("tool_use_id") for block in answered["content"]] == [first, second, None]
    assert answered["content"][0]["content"][0]["source"]["data"] == "AAAA"


def test_each_turn_marks_the_cache_where_the_last_one_wrote_it():
    turn = ask("anthropic", Answer(thinking="Hm.", tool_calls=[("add", {})]), WITH_TOOLS).message
    before = copy.deepcopy(turn)
    for turns in range(1, 5):
        sent = body(*[turn, Message("tool", "3", tool_call_id="c")] * turns)
        marked = [at for at, each in enumerate(sent["messages"]) if "cache_control" in each["content"][-1]]
        assert marked == [2 * turns - 2, 2 * turns]
        assert "cache_control" in sent["system"][-1]
        assert json.dumps(sent).count("cache_control") == 3
    assert turn == before


def test_caching_set_in_extra_body_replaces_the_marks():
    sent = body(extra_body={"cache_control": {"type": "ephemeral", "ttl": "1h"}})
    assert json.dumps(sent).count("cache_control") == 1


def test_an_empty_turn_is_left_out():
    (only,) = body(Message("assistant", " "), Message("user", "Go on."))["messages"]
    assert [block["text"] for block in only["content"]] == ["What is 2 + 2?", "Go on."]


def test_a_reply_that_fills_the_context_is_cut_not_lost():
    assert ask("anthropic", Answer("So far", finish="model_context_window_exceeded")).stop == "length"
