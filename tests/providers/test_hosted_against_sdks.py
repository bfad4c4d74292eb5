"""The official SDKs are the oracle: for what the providers send, and for what the loopback server answers."""

import types
import typing
from collections.abc import Mapping

import anthropic
import openai
import pytest
import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from anthropic.types.messages.batch_create_params import BatchCreateParams as AnthropicBatch
from openai.types import BatchCreateParams as OpenAIBatch
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming as ChatParams
from openai.types.completion_create_params import CompletionCreateParamsStreaming as PlainParams
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from stumper.core.call import Message, Request
from tests.support.loopback import Answer, Loopback
from tests.support.loopback_client import ADD, KEY, QUESTION, WITH_TOOLS, ask, provider, use

PARAMS = {"compatible": ChatParams, "openai": ResponseCreateParamsStreaming, "anthropic": MessageCreateParamsStreaming}
TURN = Answer("Let me add.", "Hm, add.", tool_calls=[("add", {"a": 1}), ("add", {"a": 2})], usage=(30, 9, 8, 7, 6))
SAID = [{"role": "user", "content": "Add."}]


def conforms(value, kind):
    """Unlike Pydantic, this refuses unknown keys and looks inside iterables."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Required, typing.NotRequired):
        return conforms(value, inner[0])
    if origin in (typing.Union, types.UnionType):
        return any(conforms(value, each) for each in inner)
    if origin is typing.Literal:
        return value in inner
    if typing_extensions.is_typeddict(kind):
        if not isinstance(value, dict):
            return False
        fields = typing_extensions.get_type_hints(kind, include_extras=True)
        needed = {name for name, field in fields.items() if typing.get_origin(field) is typing.Required}
        return needed <= value.keys() <= fields.keys() and all(conforms(value[key], fields[key]) for key in value)
    if origin is typing.Annotated:
        return conforms(value, inner[0])
    if origin:
        is_table = issubclass(origin, Mapping)
        return (
            isinstance(value, dict)
            if is_table
            else isinstance(value, list) and all(conforms(v, inner[0]) for v in value)
        )
    return isinstance(value, kind)


@pytest.mark.parametrize("kind", PARAMS)
@pytest.mark.parametrize("with_opaque", [True, False])
def test_a_whole_conversation_fits_the_sdks_types(kind, with_opaque):
    # The SDK knows nothing of reasoning_content, which is other servers' own.
    thinking = TURN.thinking if kind != "compatible" else ""
    turn = ask(kind, Answer(TURN.text, thinking, tool_calls=TURN.tool_calls), WITH_TOOLS).message
    turn = turn if with_opaque else Message("assistant", turn.text, tool_calls=turn.tool_calls)
    results = [Message("tool", "3", tool_call_id=call.id, images=("AAAA",)) for call in turn.tool_calls]
    messages = (Message("system", "Add."), Message("user", "Look.", images=("AAAA",)), turn, *results)
    request = Request(messages, stop=() if kind == "openai" else ("Q:",), tools=(ADD,))
    body = provider(kind, reasoning_effort="high").body(request)
    assert conforms(body, PARAMS[kind])
    body["tools"][0]["unheard_of"] = 1
    assert not conforms(body, PARAMS[kind])


def test_a_plain_completion_fits_the_sdks_types():
    assert conforms(provider("compatible", completions=True, temperature=0.5).body(QUESTION), PlainParams)


@pytest.mark.parametrize(("kind", "params"), [("openai", OpenAIBatch), ("anthropic", AnthropicBatch)])
def test_a_batch_fits_the_sdks_types(kind, params):
    with Loopback(lambda call: "4") as server:
        use(kind, server.url, lambda made: made.submit("token", {"a": QUESTION}), batch=True)
    assert conforms(server.batches[0].submitted, params)


def test_the_chat_sdk_reads_the_same_reply():
    with (
        Loopback(lambda call: TURN) as server,
        openai.OpenAI(api_key=KEY, base_url=server.url) as sdk,
        sdk.chat.completions.stream(model="m", messages=SAID) as events,
    ):
        theirs = events.get_final_completion()
    ours, message = ask("compatible", TURN), theirs.choices[0].message
    assert ours.message.text == message.content
    assert [call.arguments for call in ours.message.tool_calls] == [c.function.arguments for c in message.tool_calls]
    assert ours.usage.cached_tokens == theirs.usage.prompt_tokens_details.cached_tokens == 8
    assert ours.usage.reasoning_tokens == theirs.usage.completion_tokens_details.reasoning_tokens == 6


def test_the_responses_sdk_reads_the_same_reply():
    with Loopback(lambda call: TURN) as server, openai.OpenAI(api_key=KEY, base_url=server.url) as sdk:
        *_, last = sdk.responses.create(model="m", input=SAID, stream=True)
    theirs = openai.types.responses.Response.model_validate(last.response.to_dict())
    ours = ask("openai", TURN)
    assert (ours.message.text, ours.message.thinking) == (theirs.output_text, theirs.output[0].summary[0].text)
    assert [call.id for call in ours.message.tool_calls] == [item.call_id for item in theirs.output[2:]]
    assert ours.usage.cached_tokens == theirs.usage.input_tokens_details.cached_tokens == 8


def test_the_anthropic_sdk_assembles_the_same_blocks():
    with (
        Loopback(lambda call: TURN) as server,
        anthropic.Anthropic(api_key=KEY, base_url=server.url.removesuffix("/v1")) as sdk,
        sdk.messages.stream(model="m", max_tokens=9, messages=SAID) as events,
    ):
        theirs = events.get_final_message()
    ours = ask("anthropic", TURN)
    assert ours.message.opaque["messages"] == [block.model_dump(exclude_none=True) for block in theirs.content]
    usage = theirs.usage
    read = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
    assert (ours.usage.input_tokens, ours.usage.output_tokens) == (read, usage.output_tokens) == (30, 9)
