"""One completion with structured output, from an OpenAI-compatible server or Anthropic's."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.llm.endpoint import Endpoint, ModelFailed

ANSWER_BYTES = 256 * 1024
_ANTHROPIC_VERSION = "2026-10-21"
_ANTHROPIC_TOKENS = 1024  # it requires a limit


@dataclass(frozen=True, slots=True)
class Prompt:
    """What a language model is asked, and the shape that its answer must have."""

    instructions: str
    data: str
    schema: dict[str, Any]


def complete(endpoint: Endpoint, key: str, question: Prompt, seconds: float) -> dict[str, Any]:
    """Blocks for at most `seconds`, however slowly the server answers. Raises ModelFailed."""
    import httpx  # 200 ms that most people never need

    endpoint.validate()
    if not (key.isascii() and key.isprintable()):
        raise ModelFailed(tr("The key has characters that no key has. Paste it again."))
    try:
        reply = asyncio.run(asyncio.wait_for(_post(endpoint, key, question), seconds))
    except TimeoutError:
        raise ModelFailed(tr("{host} didn't answer in time.", host=endpoint.host)) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
        raise ModelFailed(tr("Conch couldn't reach {host}. Is its server running?", host=endpoint.host)) from error
    try:
        answer = json.loads(_text_of(endpoint, json.loads(reply)))
    except (ValueError, LookupError, TypeError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise ModelFailed(tr("The model didn't answer in the form that Conch asked for."))
    return answer


async def _post(endpoint: Endpoint, key: str, question: Prompt) -> bytes:
    import httpx

    path, headers, body = _request(endpoint, key, question)
    # A proxy must not be handed what was promised to stay on this computer.
    async with (
        httpx.AsyncClient(timeout=None, trust_env=not endpoint.is_on_this_computer) as client,
        client.stream(
            "POST", endpoint.url.rstrip("/") + path, headers=headers | {"accept-encoding": "identity"}, json=body
        ) as response,
    ):
        if response.status_code != 200:
            raise ModelFailed(_refusal(endpoint.host, response.status_code))
        reply = b""
        async for part in response.aiter_raw():
            if len(reply := reply + part) > ANSWER_BYTES:
                raise ModelFailed(tr("The model's answer was far too long."))
        return reply


def _refusal(host: str, status: int) -> str:
    if status in (401, 403):
        return tr("{host} didn't accept the key.", host=host)
    if status == 404:
        return tr("{host} has no such model, or the address is wrong.", host=host)
    return (
        tr("{host} is too busy, or your quota is spent.", host=host)
        if status == 429
        else tr("{host} answered with error {status}.", host=host, status=status)
    )


def _request(endpoint: Endpoint, key: str, question: Prompt) -> tuple[str, dict[str, str], dict[str, Any]]:
    asked = {"role": "user", "content": question.data}
    headers = {"authorization": f"Bearer {key}"} if key else {}
    body: dict[str, Any] = {"model": endpoint.model}
    if endpoint.protocol == "anthropic":
        output = {"format": {"type": "json_schema", "schema": question.schema}}
        body |= {"system": question.instructions, "messages": [asked], "output_config": output}
        headers["anthropic-version"] = _ANTHROPIC_VERSION
        return "/messages", headers, body | {"max_tokens": _ANTHROPIC_TOKENS}
    schema = {"name": "answer", "strict": True, "schema": question.schema}
    body["messages"] = [{"role": "system", "content": question.instructions}, asked]
    body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if endpoint.is_on_this_computer:  # some hosted models refuse a temperature
        body["temperature"] = 0
    return "/chat/completions", headers, body


def _text_of(endpoint: Endpoint, reply: Any) -> Any:
    if endpoint.protocol == "anthropic":
        return "".join(part["text"] for part in reply["content"] if part["type"] == "text")
    return reply["choices"][0]["message"]["content"]
