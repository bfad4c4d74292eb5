"""What holds for all three APIs when the server answers."""

import asyncio
import json
import threading
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stumper.core.call import ToolCall, Usage
from stumper.core.errors import InputError
from stumper.providers.hosted import provider as hosted
from stumper.providers.hosted.events import Events
from tests.support.loopback import Answer, Loopback, Raw
from tests.support.loopback_client import KINDS, QUESTION, WITH_TOOLS, ask, chunk, provider, stream, use

every_api = pytest.mark.parametrize("kind", KINDS)
streamed_or_not = pytest.mark.parametrize("streamed", [True, False])


@every_api
@streamed_or_not
def test_text_thinking_tokens_and_the_serving_model_are_kept(kind, streamed):
    text = " Four,\u2028or 四 🙂\r\n\ndata: [DONE]\n"
    usage = Usage(100, 40, cached_tokens=60, cache_write_tokens=10, reasoning_tokens=30)
    reply = ask(kind, Answer(text, thinking="Two and two.", usage=usage, model="m-2026", stream=streamed))
    assert (reply.message.text, reply.message.thinking, reply.stop) == (text, "Two and two.", "finished")
    assert (reply.usage, reply.served_by, reply.extra["request_id"]) == (usage, "m-2026", "req_1")
    assert reply.message.opaque is None


@every_api
@streamed_or_not
@pytest.mark.parametrize("finish", ["length", "refused"])
def test_a_cut_or_refused_reply_says_so(kind, streamed, finish):
    reply = ask(kind, Answer("So far", finish=finish, stream=streamed))
    assert (reply.stop, reply.message.text, reply.usage) == (finish, "So far", Usage(10, 5))


@every_api
def test_usage_that_is_not_reported_is_unknown_rather_than_zero(kind):
    assert ask(kind, Answer("4", usage=None)).usage is None


@every_api
@streamed_or_not
def test_parallel_tool_calls_arrive_in_order(kind, streamed):
    calls = [ToolCall("c1", "add", '{"a": 1}'), ToolCall("c2", "look", "{}"), ToolCall("c3", "add", '{"a": "} 2"}')]
    reply = ask(kind, Answer("Let me see.", "Hm.", tool_calls=calls, stream=streamed), WITH_TOOLS)
    assert reply.stop == "tools"
    assert [(call.id, call.name, json.loads(call.arguments)) for call in reply.message.tool_calls] == [
        (call.id, call.name, json.loads(call.arguments)) for call in calls
    ]
    assert json.loads(json.dumps(asdict(reply)))["message"]["opaque"] == reply.message.opaque


@every_api
def test_malformed_arguments_arrive_as_written(kind):
    reply = ask(kind, Answer(tool_calls=[("add", '{"a": ')]), WITH_TOOLS)
    assert reply.message.tool_calls[0].arguments == '{"a": '


@every_api
def test_the_server_gets_exactly_the_body_that_a_dry_run_shows(kind):
    settings = {"temperature": 0, "top_p": 0.9, "reasoning_effort": "high", "extra_body": {"odd": {"é": [1]}}}
    with Loopback(lambda call: "4") as server:
        use(kind, server.url, lambda made: made.complete(WITH_TOOLS), **settings)
    (call,) = server.calls
    assert call.body == provider(kind, **settings).body(WITH_TOOLS)
    assert (call.body["temperature"], call.body["top_p"], call.body["odd"]) == (0, 0.9, {"é": [1]})
    assert call.prompt == "What is 2 + 2?"


@every_api
@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"extra_body": {"stream": False}}, "stream"),
        ({"extra_body": {"model": "other"}}, "model"),
        ({"extra_body": {"n": 2}}, "repeats"),
        ({"extra_body": {"seed": float("nan")}}, "JSON"),
        ({"extra_body": {"temperature": 1}, "temperature": 0}, "extra_body.temperature"),
        ({"env": ["HOME"]}, "api_key_env"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "base_url"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(kind, settings, named):
    with pytest.raises(InputError, match=named):
        provider(kind, **settings).body(QUESTION)


def test_calls_are_not_capped_by_a_pool_and_connections_are_reused():
    at_once = 130
    everyone = threading.Barrier(at_once, timeout=60)

    async def twice(made):
        return [await asyncio.gather(*(made.complete(QUESTION) for _ in range(at_once))) for _ in range(2)]

    with Loopback(lambda call: str(everyone.wait())) as server:
        rounds = use("compatible", server.url, twice)
    assert all({int(reply.message.text) for reply in replies} == set(range(at_once)) for replies in rounds)
    assert server.connections < 2 * at_once


def test_a_cancelled_call_leaves_nothing_for_the_next():
    async def cancel_then_ask(made):
        first = asyncio.create_task(made.complete(QUESTION))
        while not server.count:
            await asyncio.sleep(0.01)
        first.cancel()
        with pytest.raises(asyncio.CancelledError):
            await first
        return await made.complete(QUESTION)

    slow = stream(chunk(content="stale"), chunk("stop"), pause=60)
    with Loopback(lambda call: "fresh" if call.number else slow) as server:
        assert use("compatible", server.url, cancel_then_ask).message.text == "fresh"


def test_the_timeout_is_for_silence_not_for_the_whole_reply():
    played = stream(*[chunk(content="x")] * 30, chunk("stop"), pause=0.05)
    assert ask("compatible", played, timeout=1.2).message.text == "x" * 30


def test_a_finished_reply_survives_a_stream_that_then_drops():
    reply = ask("compatible", stream(chunk(content="4"), chunk("stop"), drop=True))
    assert (reply.message.text, reply.stop, reply.usage) == ("4", "finished", None)


def test_a_finished_reply_survives_a_stream_that_never_ends(monkeypatch):
    monkeypatch.setattr(hosted, "GRACE_SECONDS", 0.05)
    played = Raw([*stream(chunk("stop", content="4")).pieces, *[b": ping\n\n"] * 100_000], pause=0.1)
    assert ask("compatible", played).message.text == "4"


def test_text_can_always_be_stored():
    halves = stream(chunk(content="\ud83d"), chunk(content="\ude42 \ud83d"), chunk("stop"))
    assert ask("compatible", halves).message.text == "🙂 \ufffd"
    bad_byte = Raw([b'data: {"choices":[{"delta":{"content":"a\xff\tb"},"finish_reason":"stop"}]}'])
    assert ask("compatible", bad_byte).message.text == "a\ufffd\tb"


@given(
    texts=st.lists(st.text(), min_size=1, max_size=4),
    newline=st.sampled_from(["\n", "\r\n"]),
    field=st.sampled_from(["data: ", "data:"]),
    indent=st.sampled_from([None, 1]),
    start=st.sampled_from(["", "\ufeff", ": hello\n\n", "retry: 1\nid: 7\n", "data: ping\n\n"]),
    size=st.integers(1, 40),
    closed=st.booleans(),
)
def test_events_read_the_same_however_they_are_written_and_cut(texts, newline, field, indent, start, size, closed):
    sent = [{"text": text} for text in texts]
    lines = [json.dumps(each, ensure_ascii=False, indent=indent).split("\n") for each in sent]
    body = "\n\n".join("\n".join(field + line for line in each) for each in lines) + "\n\n" * closed
    content = (start + body).replace("\n", newline).encode()
    events = Events()
    read = [event for at in range(0, len(content), size) for event in events.feed(content[at : at + size])]
    assert [*read, *events.end()] == sent


def test_plain_json_is_read_under_any_content_type():
    whole = {"choices": [{"message": {"content": "4"}, "finish_reason": "stop"}], "data": 1, "error": None}
    assert ask("compatible", Raw([b"\n \n", json.dumps(whole, indent=0).encode()])).message.text == "4"
