"""Writes an answer as each API does: `whole` as one JSON object, `events` as a stream's opening and ending."""

import json
import re


def pieces(text):
    return re.findall(r"\s*\S+|\s+", text)


class Chat:
    finishes = (("refused", "content_filter"), ("tools", "tool_calls"))

    def finish(self, answer):
        return dict(self.finishes).get(answer.finish, answer.finish)

    def error(self, fault):
        return {"error": {"message": fault.message, "type": "error", "param": None, "code": fault.code}}

    def error_event(self, fault):
        return self.error(fault)

    def usage(self, answer):
        return answer.usage and {
            "prompt_tokens": answer.usage.input_tokens,
            "completion_tokens": answer.usage.output_tokens,
            "total_tokens": answer.usage.input_tokens + answer.usage.output_tokens,
            "prompt_tokens_details": {
                "cached_tokens": answer.usage.cached_tokens,
                "cache_write_tokens": answer.usage.cache_write_tokens,
            },
            "completion_tokens_details": {"reasoning_tokens": answer.usage.reasoning_tokens},
            **({} if answer.cost is None else {"cost": answer.cost}),
        }

    def frame(self, answer, kind, choices, **rest):
        choices = [{"index": 0, "finish_reason": None} | choice for choice in choices]
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": answer.model, "choices": choices, **rest}

    def whole(self, answer):
        message = {"role": "assistant", "content": answer.text}
        if answer.thinking:
            message["reasoning_content"] = answer.thinking
        if answer.tool_calls:
            message["tool_calls"] = [self.tool_call(call, call.arguments) for call in answer.tool_calls]
        choice = {"message": message, "finish_reason": self.finish(answer)}
        return self.frame(answer, "chat.completion", [choice], usage=self.usage(answer))

    def tool_call(self, call, arguments):
        return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}

    def events(self, answer):
        deltas = [{"role": "assistant", "content": ""}]
        deltas += [{"reasoning_content": piece} for piece in pieces(answer.thinking)]
        deltas += [{"content": piece} for piece in pieces(answer.text)]
        for index, call in enumerate(answer.tool_calls):
            parts = [self.tool_call(call, ""), *({"function": {"arguments": each}} for each in pieces(call.arguments))]
            deltas += [{"tool_calls": [{"index": index} | part]} for part in parts]
        return self.stream(answer, "chat.completion.chunk", [{"delta": delta} for delta in deltas], {"delta": {}})

    def stream(self, answer, kind, choices, last):
        ending = [self.frame(answer, kind, [last | {"finish_reason": self.finish(answer)}])]
        if answer.usage:
            ending.append(self.frame(answer, kind, [], usage=self.usage(answer)))
        return [self.frame(answer, kind, [choice]) for choice in choices], [*ending, "[DONE]"]


class Completions(Chat):
    def whole(self, answer):
        choice = {"text": answer.text, "finish_reason": self.finish(answer)}
        return self.frame(answer, "text_completion", [choice], usage=self.usage(answer))

    def events(self, answer):
        return self.stream(answer, "text_completion", [{"text": each} for each in pieces(answer.text)], {"text": ""})


class Responses:
    error = Chat.error

    def error_event(self, fault):
        return {"type": "error", "code": fault.code, "message": fault.message, "param": None, "sequence_number": 0}

    def whole(self, answer):
        output = []
        if answer.thinking:
            summary = [{"type": "summary_text", "text": answer.thinking}]
            output.append({"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "sealed"})
        if answer.text:
            content = [{"type": "output_text", "text": answer.text, "annotations": []}]
            head = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
            output.append(head | {"content": content})
        for call in answer.tool_calls:
            named = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
            output.append({"type": "function_call", "id": f"fc_{call.id}", "status": "completed"} | named)
        reasons = {"stop": None, "tools": None, "length": "max_output_tokens", "refused": "content_filter"}
        reason = reasons.get(answer.finish, answer.finish)
        usage = answer.usage and {
            "input_tokens": answer.usage.input_tokens,
            "output_tokens": answer.usage.output_tokens,
            "total_tokens": answer.usage.input_tokens + answer.usage.output_tokens,
            "input_tokens_details": Chat().usage(answer)["prompt_tokens_details"],
            "output_tokens_details": {"reasoning_tokens": answer.usage.reasoning_tokens},
        }
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": answer.model,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "access_programs": None,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": output,
            "usage": usage,
        }

    def events(self, answer):
        whole = self.whole(answer)
        begun = whole | {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
        opening = [{"type": "response.created", "response": begun}]
        for index, item in enumerate(whole["output"]):
            if item["type"] == "message":
                place = {"item_id": item["id"], "output_index": index, "content_index": 0, "logprobs": []}
                opening += [place | {"type": "response.output_text.delta", "delta": p} for p in pieces(answer.text)]
            opening.append({"type": "response.output_item.done", "output_index": index, "item": item})
        ending = {"type": f"response.{whole['status']}", "response": whole}
        *opening, ending = [event | {"sequence_number": n} for n, event in enumerate([*opening, ending])]
        return opening, [ending]


class Messages:
    finishes = (("stop", "end_turn"), ("length", "max_tokens"), ("refused", "refusal"), ("tools", "tool_use"))
    finish = Chat.finish

    def error(self, fault):
        kinds = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}
        kind = fault.code or (kinds | {429: "rate_limit_error"}).get(fault.status, "api_error")
        return {"type": "error", "error": {"type": kind, "message": fault.message}}

    error_event = error

    def whole(self, answer, read=json.loads):
        content = [{"type": "thinking", "thinking": answer.thinking, "signature": "signed"}] if answer.thinking else []
        content += [{"type": "text", "text": answer.text}] if answer.text else []
        for call in answer.tool_calls:
            content.append({"type": "tool_use", "id": call.id, "name": call.name, "input": read(call.arguments)})
        usage = answer.usage and {
            "input_tokens": answer.usage.input_tokens - answer.usage.cached_tokens - answer.usage.cache_write_tokens,
            "output_tokens": answer.usage.output_tokens,
            "cache_read_input_tokens": answer.usage.cached_tokens,
            "cache_creation_input_tokens": answer.usage.cache_write_tokens,
            "output_tokens_details": {"thinking_tokens": answer.usage.reasoning_tokens},
        }
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": answer.model}
        return head | {"content": content, "stop_reason": self.finish(answer), "usage": usage}

    def events(self, answer):
        whole = self.whole(answer, read=str)
        so_far = whole["usage"] and whole["usage"] | {"output_tokens": 1, "output_tokens_details": None}
        opening = [{"type": "message_start", "message": whole | {"content": [], "stop_reason": None, "usage": so_far}}]
        for index, block in enumerate(whole["content"]):
            kind = block["type"]
            if kind == "tool_use":
                empty = {"input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": each} for each in pieces(block["input"])]
            else:
                empty = {key: "" for key in block if key != "type"}
                deltas = [{"type": f"{key}_delta", key: each} for key in empty for each in pieces(block[key])]
            opening.append({"type": "content_block_start", "index": index, "content_block": block | empty})
            opening += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            opening.append({"type": "content_block_stop", "index": index})
        usage = whole["usage"] and {key: whole["usage"][key] for key in ("output_tokens", "output_tokens_details")}
        last = {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": usage}
        return opening, [last, {"type": "message_stop"}]


APIS = {
    "/v1/chat/completions": Chat(),
    "/v1/completions": Completions(),
    "/v1/responses": Responses(),
    "/v1/messages": Messages(),
}


def sse(event):
    name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
