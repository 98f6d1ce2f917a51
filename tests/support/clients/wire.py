"""The four model APIs: where a request keeps its tools and results, and how a reply is streamed."""

import json
from dataclasses import dataclass


@dataclass
class ToolCall:
    id: str
    name: str
    arguments: dict | str  # text is for a free-form tool
    namespace: str = ""


def text_of(content):
    if isinstance(content, list):
        return "\n".join(text_of(part) for part in content)
    if isinstance(content, dict):
        return content.get("text") or json.dumps(content, ensure_ascii=False)
    return content or ""


def _named(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _unnamed(events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


class Anthropic:
    def tools(self, request):
        return [tool["name"] for tool in request.get("tools", [])]

    def results(self, request):
        lists = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
        return {
            block["tool_use_id"]: text_of(block.get("content"))
            for blocks in lists
            for block in blocks
            if block["type"] == "tool_result"
        }

    def stream(self, reply, number):
        if isinstance(reply, ToolCall):
            block = {"type": "tool_use", "id": reply.id, "name": reply.name, "input": {}}
            delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
        else:
            block = {"type": "text", "text": ""}
            delta, stop = {"type": "text_delta", "text": reply}, "end_turn"
        usage = {"input_tokens": 10, "output_tokens": 10}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
        return _named(
            [
                {"type": "message_start", "message": {**message, "usage": usage}},
                {"type": "content_block_start", "index": 0, "content_block": block},
                {"type": "content_block_delta", "index": 0, "delta": delta},
                {"type": "content_block_stop", "index": 0},
                {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
                {"type": "message_stop"},
            ]
        )


class Responses:
    def tools(self, request):
        return [tool.get("name") for tool in request.get("tools", [])]

    def results(self, request):
        outputs = [item for item in request["input"] if item.get("type", "").endswith("_call_output")]
        return {item["call_id"]: text_of(item["output"]) for item in outputs}

    def stream(self, reply, number):
        if isinstance(reply, ToolCall) and isinstance(reply.arguments, str):
            item = {"type": "custom_tool_call", "call_id": reply.id, "name": reply.name, "input": reply.arguments}
        elif isinstance(reply, ToolCall):
            item = {"type": "function_call", "call_id": reply.id, "name": reply.name}
            item["arguments"] = json.dumps(reply.arguments)
            if reply.namespace:
                item["namespace"] = reply.namespace
        else:
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant"}
            item["content"] = [{"type": "output_text", "text": reply}]
        response = {"id": f"resp_{number}"}
        usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
        return _named(
            [
                {"type": "response.created", "response": response},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {**response, "usage": usage}},
            ]
        )


class Gemini:
    def tools(self, request):
        return [tool["name"] for group in request.get("tools", []) for tool in group.get("functionDeclarations", [])]

    def results(self, request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
        return {answer.get("id"): text_of(list(answer["response"].values())) for answer in answers}

    def whole(self, reply):
        if isinstance(reply, ToolCall):
            part = {"functionCall": {"id": reply.id, "name": reply.name, "args": reply.arguments}}
        else:
            part = {"text": reply}
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}],
            "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20},
        }

    def stream(self, reply, number):
        return _unnamed([self.whole(reply)])


class ChatCompletions:
    def tools(self, request):
        return [tool[tool["type"]]["name"] for tool in request.get("tools", [])]

    def results(self, request):
        answers = [message for message in request["messages"] if message["role"] == "tool"]
        return {answer["tool_call_id"]: text_of(answer["content"]) for answer in answers}

    def stream(self, reply, number):
        if isinstance(reply, ToolCall):
            function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
            delta = {"tool_calls": [{"index": 0, "id": reply.id, "type": "function", "function": function}]}
            stop = "tool_calls"
        else:
            delta, stop = {"content": reply}, "stop"
        chunk = {"id": f"chatcmpl-{number}", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
        usage = {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}
        events = [
            {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
            {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        ]
        return _unnamed(events) + "data: [DONE]\n\n"


STREAMS = {
    "/v1/messages": Anthropic(),
    "/v1/responses": Responses(),
    ":streamGenerateContent": Gemini(),
    "/v1/chat/completions": ChatCompletions(),
}
