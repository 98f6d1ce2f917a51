"""One completion with structured output, from an OpenAI-compatible server or Anthropic's."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.llm.endpoint import Endpoint, ModelFailed
from conch_desktop.llm.http import client_options, reaching, refusal

ANSWER_BYTES = 256 * 1024
_ANTHROPIC_VERSION = "2026-10-21"
_ANTHROPIC_TOKENS = 8192  # it requires a limit, and a model's thinking counts against it
_NOT_UNDERSTOOD = (400, 422)
_WORTH_A_RETRY = (429, 500, 502, 503, 529)
_RETRY_SECONDS = 0.5
# Servers differ in what they take. These are tried in turn: whether to ask for no thinking, and how to ask for JSON.
_FORMS = ((True, "json_schema"), (False, "json_schema"), (False, "json_object"), (False, ""))
_understood: dict[Endpoint, int] = {}  # the first of them that each took


@dataclass(frozen=True, slots=True)
class Prompt:
    """What a language model is asked, and the shape that its answer must have."""

    instructions: str
    data: str
    schema: dict[str, Any]


def complete(endpoint: Endpoint, key: str, question: Prompt, seconds: float) -> dict[str, Any]:
    """Blocks for at most `seconds`, however slowly the server answers. Raises ModelFailed."""
    endpoint.validate()
    if not (key.isascii() and key.isprintable()):
        raise ModelFailed(tr("The key has characters that no key has. Paste it again."))
    with reaching(endpoint.host, ModelFailed):
        try:
            reply = asyncio.run(asyncio.wait_for(_ask(endpoint, key, question), seconds))
        except TimeoutError:
            raise ModelFailed(tr("{host} didn't answer in time.", host=endpoint.host)) from None
    try:
        return _object_in(_text_of(endpoint, json.loads(reply)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModelFailed(tr("The model didn't answer in the form that Conch asked for.")) from None


async def _ask(endpoint: Endpoint, key: str, question: Prompt) -> bytes:
    form, has_retried = _understood.get(endpoint, 0), False
    while True:
        status, reply = await _post(endpoint, *_request(endpoint, key, question, *_FORMS[form]))
        if status == 200:
            _understood[endpoint] = form
            return reply
        if status in _NOT_UNDERSTOOD and endpoint.protocol == "openai" and form + 1 < len(_FORMS):
            form += 1
        elif status in _WORTH_A_RETRY and not has_retried:
            has_retried = True
            await asyncio.sleep(_RETRY_SECONDS)
        elif status == 404:
            raise ModelFailed(tr("{host} has no such model, or the address is wrong.", host=endpoint.host))
        else:
            raise ModelFailed(refusal(endpoint.host, status))


async def _post(endpoint: Endpoint, path: str, headers: dict[str, str], body: dict[str, Any]) -> tuple[int, bytes]:
    import httpx  # 200 ms that most people never need

    async with (
        httpx.AsyncClient(timeout=None, **client_options(is_local=endpoint.is_on_this_computer)) as client,
        client.stream(
            "POST", endpoint.url.rstrip("/") + path, headers=headers | {"accept-encoding": "identity"}, json=body
        ) as response,
    ):
        reply = b""
        if response.status_code == 200:
            async for part in response.aiter_raw():
                if len(reply := reply + part) > ANSWER_BYTES:
                    raise ModelFailed(tr("The model's answer was far too long."))
        return response.status_code, reply


def _request(
    endpoint: Endpoint, key: str, question: Prompt, without_thinking: bool, json_form: str
) -> tuple[str, dict[str, str], dict[str, Any]]:
    asked = {"role": "user", "content": question.data}
    headers = {"authorization": f"Bearer {key}"} if key else {}
    body: dict[str, Any] = {"model": endpoint.model}
    if endpoint.protocol == "anthropic":
        output = {"format": {"type": "json_schema", "schema": question.schema}}
        body |= {"system": question.instructions, "messages": [asked], "output_config": output}
        headers["anthropic-version"] = _ANTHROPIC_VERSION
        return "/messages", headers, body | {"max_tokens": _ANTHROPIC_TOKENS}
    instructions = question.instructions
    if json_form == "json_schema":
        schema = {"name": "answer", "strict": True, "schema": question.schema}
        body["response_format"] = {"type": json_form, "json_schema": schema}
    else:
        instructions += f"\nAnswer with one JSON object that fits this schema: {json.dumps(question.schema)}"
        body |= {"response_format": {"type": json_form}} if json_form else {}
    body["messages"] = [{"role": "system", "content": instructions}, asked]
    if without_thinking:
        body["reasoning_effort"] = "none"
    if endpoint.is_on_this_computer:  # some hosted models refuse a temperature
        body["temperature"] = 0
    return "/chat/completions", headers, body


def _text_of(endpoint: Endpoint, reply: Any) -> str:
    if endpoint.protocol == "anthropic":
        text = "".join(part["text"] for part in reply["content"] if part["type"] == "text")
        ending = reply.get("stop_reason")
    else:
        message, ending = reply["choices"][0]["message"], reply["choices"][0].get("finish_reason")
        # Some servers put the whole answer of a thinking model among its thoughts.
        text = message.get("content") or message.get("reasoning_content") or message.get("reasoning") or ""
    if ending in ("max_tokens", "length"):
        raise ModelFailed(tr("The model ran out of room before it answered. Try one that thinks less."))
    if ending in ("refusal", "content_filter"):
        raise ModelFailed(tr("The model declined to answer."))
    return text


def _object_in(text: str) -> dict[str, Any]:
    """The answer, after any thinking and inside any code fence. Raises ValueError."""
    answer = json.loads(text.rpartition("</think>")[2].strip().removeprefix("```json").strip("`"))
    if not isinstance(answer, dict):
        raise ValueError("not an object")
    return answer
