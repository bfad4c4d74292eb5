"""Tools for models that take only text. Calls and results are written between tags, as many open models learnt."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from stumper.core.call import Message, Reply, Request, Tool, ToolCall
from stumper.grading import visible

_RESULT = "<tool_response>"
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)
_FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
_INSTRUCTIONS = """\
You can use these tools:
{tools}

To use one, write a line of this form and stop. Write several lines to make several calls.
<tool_call>{form}</tool_call>
Each result comes back between <tool_response> tags."""


def in_text(request: Request) -> Request:
    """The same conversation with its tools and results as plain messages. A reply's own text holds its calls."""
    if not request.tools:
        return request
    first = next(place for place, message in enumerate(request.messages) if message.role == "user")
    shown = request.settings.get("demonstration")
    whole = [*request.messages[:first], *(_demonstration(**shown) if shown else ()), *request.messages[first:]]
    messages = list(_plain_messages(whole))
    instructions = _INSTRUCTIONS.format(tools="\n".join(map(_described, request.tools)), form=_form(request.tools[0]))
    messages[first] = replace(messages[first], text=f"{instructions}\n\n{messages[first].text}")
    # Left to go on, a model would make up the result.
    return replace(request, messages=tuple(messages), tools=(), stop=(*request.stop, _RESULT))


def with_calls(reply: Reply, request: Request) -> Reply:
    """The reply with the calls that its text makes, outside its thinking."""
    if not request.tools:
        return reply
    found = [call for written in _CALL.findall(visible(reply.message.text)) for call in _read(written)]
    calls = tuple(ToolCall(f"call_{len(request.messages)}_{place}", *call) for place, call in enumerate(found))
    stop = "tools" if calls and reply.stop == "finished" else reply.stop
    return replace(reply, message=replace(reply.message, tool_calls=calls), stop=stop)


def _described(tool: Tool) -> str:
    return f"- {tool.name}: {tool.description} Arguments: {json.dumps(tool.parameters.get('properties', {}))}"


def _form(tool: Tool) -> str:
    return json.dumps({"name": tool.name, "arguments": dict.fromkeys(tool.parameters.get("required", ()), "...")})


def _demonstration(question: str, call: object, result: str) -> list[Message]:
    """A small model copies instructions out, but follows an exchange that it has seen."""
    return [
        Message("user", question),
        Message("assistant", f"<tool_call>{json.dumps(call)}</tool_call>"),
        Message("tool", result),
        Message("assistant", f"The answer is {result}."),
    ]


def _plain_messages(conversation: Sequence[Message]) -> Iterator[Message]:
    for are_results, run in groupby(conversation, lambda message: message.role == "tool"):
        messages = list(run)
        if are_results:
            text = "\n".join(f"{_RESULT}\n{message.text}\n</tool_response>" for message in messages)
            yield Message("user", text, images=tuple(image for message in messages for image in message.images))
        else:
            yield from (replace(message, tool_calls=()) for message in messages)


def _read(written: str) -> list[tuple[str, str]]:
    """The name and arguments of a call, or of each in a list. One that cannot be read has no name."""
    written = _FENCE.sub("", written).strip()
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(written)
    except (ValueError, RecursionError):
        return [("", written)]
    return [_named(call, written) for call in (found if found and isinstance(found, list) else [found])]


def _named(call: object, written: str) -> tuple[str, str]:
    if not isinstance(call, dict) or not isinstance(name := call.pop("name", None), str):
        return "", written[:200]
    arguments = call.get("arguments", call.get("parameters", call))
    return name, arguments if isinstance(arguments, str) else json.dumps(arguments)
