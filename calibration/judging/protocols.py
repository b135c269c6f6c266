"""The two wire formats: the body of a request, and the envelope of a reply."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from calibration.judging.bases import Token
from calibration.judging.failures import NoVerdict, TryAgain
from calibration.judging.prices import Usage
from registry.judges.method import Method
from registry.judges.outcomes import Outcome
from registry.judges.providers import PROVIDERS, SAMPLING, Protocol

BYTES_PER_TOKEN = 4
ALTERNATIVE_TOKENS = 20

_FINISHED = ("stop", "end_turn")
_CUT_SHORT = {
    "length": (Outcome.TRUNCATED, "The reply was cut off at the token limit, or at the end of the context window."),
    "max_tokens": (Outcome.TRUNCATED, "The reply was cut off at the token limit, which thinking counts against."),
    "model_context_window_exceeded": (Outcome.TRUNCATED, "The reply was cut off at the end of the context window."),
    "content_filter": (Outcome.REFUSED, "The provider's content filter stopped the reply."),
    "refusal": (Outcome.REFUSED, "The model refused to judge the item."),
}


def request_body(method: Method, system: str, user: str, schema: dict[str, Any] | None = None) -> dict[str, Any]:
    provider = PROVIDERS[method.provider]
    messages = [{"role": "user", "content": user}]
    body: dict[str, Any] = {"model": method.model, "messages": messages}
    if limit := method.max_tokens or provider.default_max_tokens:
        body[provider.token_limit_name] = limit
    if provider.protocol == Protocol.ANTHROPIC:
        output = {"effort": method.reasoning_effort, "format": schema and {"type": "json_schema", "schema": schema}}
        return body | _filled({"system": system, "output_config": _filled(output)})
    if system:
        messages.insert(0, {"role": "system", "content": system})
    body |= {name: value for name in SAMPLING if (value := getattr(method, name)) not in (None, "")}
    if method.logprobs:
        body |= {"logprobs": True, "top_logprobs": ALTERNATIVE_TOKENS}
    if schema:
        described = {"name": "judgement", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    return {**body, **provider.extra_body}


def _filled(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def count_tokens(request: Mapping[str, Any]) -> int:
    """An estimate by bytes, which holds across scripts better than one by characters."""
    return len(orjson.dumps(request)) // BYTES_PER_TOKEN + 1


@dataclass
class Reply:
    text: str = ""
    stop_reason: str = ""
    model: str = ""
    id: str = ""
    usage: Usage | None = None
    cost: float | None = None
    """What the provider says that it charged."""
    tokens: tuple[Token, ...] = ()

    def require_whole(self, token_limit: int | None) -> None:
        """Raise unless the model finished its answer."""
        if self.stop_reason == "length" and token_limit and self.usage:
            # OpenAI's protocol has one word for both limits, and only the count tells them apart.
            reached = self.usage.output_tokens >= token_limit
            raise NoVerdict(*_CUT_SHORT["max_tokens" if reached else "model_context_window_exceeded"])
        if self.stop_reason in _CUT_SHORT:
            raise NoVerdict(*_CUT_SHORT[self.stop_reason])
        if self.stop_reason == "schema_enforcement_failed":
            raise TryAgain("The model could not keep to the reply's schema.", wait=0, once=True)
        if self.stop_reason and self.stop_reason not in _FINISHED:
            raise NoVerdict(Outcome.ERROR, f"The model stopped for an unknown reason: {self.stop_reason}.")
        if not self.text.strip():
            raise NoVerdict(Outcome.ERROR, "The endpoint's reply holds no answer from a model.")
        if not self.stop_reason:
            raise NoVerdict(Outcome.ERROR, "The endpoint did not say that the reply is complete.")


def _at(value: Any, *path: str | int, kind: Any = object) -> Any:
    """The value of a kind at a path, or None: a server may send any shape."""
    for step in path:
        try:
            value = value[step]
        except LookupError, TypeError:
            return None
    return value if isinstance(value, kind) else None


def _count(usage: Any, *path: str) -> int | None:
    count = _at(usage, *path, kind=int)
    return count if count is not None and 0 <= count < 2**31 else None


def _text_of(content: Any) -> str:
    """Text blocks only. A verdict is never taken from a model's thinking."""
    if isinstance(content, list):
        return "".join(_at(block, "text", kind=str) or "" for block in content if _at(block, "type") == "text")
    return content if isinstance(content, str) else ""


def error_in(body: Any) -> Any:
    """The error that a body reports, if any. Gemini wraps it in a list, and OpenRouter may put it in a choice."""
    return _at(body, "error") or _at(body, 0, "error") or _at(body, "choices", 0, "error")


def _token(entry: Any) -> Token:
    offered = [entry, *(_at(entry, "top_logprobs", kind=list) or ())]
    logprobs = {_at(one, "token", kind=str): _at(one, "logprob", kind=int | float) for one in offered}
    alternatives = [(text, logprob) for text, logprob in logprobs.items() if text and logprob is not None]
    return Token(_at(entry, "token", kind=str) or "", alternatives if len(offered) > 1 else [])


def _openai_reply(body: Any) -> Reply:
    choice, usage = _at(body, "choices", 0), _at(body, "usage")
    reply = Reply(_text_of(_at(choice, "message", "content")), _at(choice, "finish_reason", kind=str) or "")
    if refusal := _at(choice, "message", "refusal", kind=str):
        reply.text, reply.stop_reason = refusal, "refusal"
    reply.tokens = tuple(map(_token, _at(choice, "logprobs", "content", kind=list) or ()))
    reply.cost = _at(usage, "cost", kind=int | float)
    read, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if read and written is not None:
        # Gemini counts thinking in the total alone.
        written = max(written, (_count(usage, "total_tokens") or 0) - read)
        reply.usage = Usage(read, written, _count(usage, "prompt_tokens_details", "cached_tokens") or 0)
    return reply


def _anthropic_reply(body: Any) -> Reply:
    reply = Reply(_text_of(_at(body, "content")), _at(body, "stop_reason", kind=str) or "")
    usage = _at(body, "usage")
    read, written = _count(usage, "input_tokens"), _count(usage, "output_tokens")
    if read is not None and written is not None:
        cached = _count(usage, "cache_read_input_tokens") or 0
        reply.usage = Usage(read + cached + (_count(usage, "cache_creation_input_tokens") or 0), written, cached)
    return reply


def open_reply(protocol: Protocol, body: Any) -> Reply:
    reply = _anthropic_reply(body) if protocol == Protocol.ANTHROPIC else _openai_reply(body)
    reply.model, reply.id = _at(body, "model", kind=str) or "", _at(body, "id", kind=str) or ""
    return reply
