"""A model server on loopback that speaks the OpenAI and the Anthropic protocol.

In a test: `with MockModel(verdicts(decide)) as model`. As a process: `python -m tests.mock_model --delay 0.2`, which
prints its address and passes everything.
"""

import argparse
import asyncio
import re
import socket
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

import orjson
from aiohttp import web

_MATERIAL = re.compile(r'<(material_*) name="[^"]*">\n(.*?)\n</\1>', re.DOTALL)
_CHOICES = re.compile(r"<one of: (.*)>")
_TOKEN = re.compile(r"\d|[^\W\d]+|\W")
_STAND_INS = {"pass": ("fully", "5"), "fail": ("none", "1")}
OWN_FORMAT = '{"explanation": "As the mock decided.", "verdict": "VERDICT"}'


@dataclass(frozen=True)
class Request:
    path: str
    """With its query."""
    headers: dict[str, str]
    """Names in lower case."""
    body: dict[str, Any]

    @property
    def anthropic(self) -> bool:
        return "/v1/messages" in self.path

    @property
    def key(self) -> str:
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")

    @property
    def system(self) -> str:
        first = self.body["messages"][0]
        return first["content"] if first["role"] == "system" else self.body.get("system", "")

    @property
    def prompt(self) -> str:
        """The user's message, which holds the item."""
        return self.body["messages"][-1]["content"]


@dataclass(frozen=True)
class Reply:
    """What to send, in the protocol of the request. A plain string stands for `Reply(text)`."""

    text: str | None = None
    stop: str | None = None
    """The stop reason, where it is not the protocol's usual one."""
    thinking: str = ""
    refusal: str = ""
    model: str = ""
    usage: tuple[int, int] | None = (100, 20)
    odds: Mapping[str, float] | None = field(default_factory=dict)
    """Log probabilities offered at each digit, if they are asked for. None leaves them all out."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    body: Any = None
    """JSON or bytes to send in place of the usual envelope."""
    delay: float = 0.0
    drop: bool = False
    """Close the connection without an answer."""


Answer = Callable[[Request], Reply | str]
Decision = str | Mapping[str, str]


def error(status: int, message: str = "It failed.", headers: Mapping[str, str] | None = None, **details: Any) -> Reply:
    """An error as both protocols shape it. `details` may give its `code`, `type` or `param`."""
    body = {"type": "error", "error": {"message": message, **details}}
    return Reply(status=status, headers=headers or {}, body=body)


def verdicts(decide: Callable[[str], Decision | Reply], own_format: str = OWN_FORMAT) -> Answer:
    """Answer validly on any basis, with what `decide` makes of the user's message.

    It gives a label, a level, "cannot judge", a level for each criterion's key, or a whole `Reply`. A judge's own
    prompt is answered with `own_format`, the decision standing in for VERDICT.
    """

    def answer(request: Request) -> Reply | str:
        decision = decide(request.prompt)
        if isinstance(decision, Reply):
            return decision
        form = request.system.rpartition("\n")[2]
        if not (_CHOICES.search(form) and (material := _MATERIAL.search(request.prompt))):
            return own_format.replace("VERDICT", str(decision))
        return orjson.dumps(_fill(orjson.loads(form), decision, material[2][:40])).decode()

    return answer


def _fill(form: dict[str, Any], decision: Decision, quote: str) -> dict[str, Any]:
    """Complete the form that a judge's instructions end with."""
    filled: dict[str, Any] = {}
    for key, part in form.items():
        if isinstance(part, dict):
            filled[key] = _fill(part, decision if isinstance(decision, str) else decision.get(key, decision), quote)
        elif key == "confidence":
            filled[key] = "high"
        elif choices := _CHOICES.fullmatch(part):
            words = (decision, *_STAND_INS.get(str(decision), ()))
            filled[key] = next((word for word in words if word in choices[1].split(" | ")), decision)
        else:
            filled[key] = quote if key == "quote" else "As the mock decided."
    return filled


def _logprobs(text: str, odds: Mapping[str, float]) -> dict[str, Any]:
    def entry(token: str) -> dict[str, Any]:
        offered = odds if odds and token.isdigit() else {token: 0.0}
        top = [{"token": other, "logprob": logprob} for other, logprob in offered.items()]
        return {"token": token, "logprob": offered.get(token, -20.0), "top_logprobs": top}

    return {"content": [entry(token) for token in _TOKEN.findall(text)]}


def _openai_body(request: Request, reply: Reply) -> dict[str, Any]:
    message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal or None}
    if reply.thinking:
        message["reasoning_content"] = reply.thinking
    choice: dict[str, Any] = {"index": 0, "message": message, "finish_reason": reply.stop or "stop"}
    if request.body.get("logprobs") and reply.odds is not None:
        choice["logprobs"] = _logprobs(reply.text or "", reply.odds)
    body: dict[str, Any] = {"object": "chat.completion", "created": 0, "choices": [choice]}
    if reply.usage:
        read, written = reply.usage
        body["usage"] = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return body


def _anthropic_body(request: Request, reply: Reply) -> dict[str, Any]:
    content = [{"type": "thinking", "thinking": reply.thinking, "signature": ""}] if reply.thinking else []
    if (text := reply.refusal or reply.text) is not None:
        content.append({"type": "text", "text": text})
    stop = "refusal" if reply.refusal else reply.stop or "end_turn"
    body: dict[str, Any] = {"type": "message", "role": "assistant", "content": content, "stop_reason": stop}
    if reply.usage:
        body["usage"] = {"input_tokens": reply.usage[0], "output_tokens": reply.usage[1]}
    return body


class MockModel:
    """Serves from a thread while its `with` block lasts. Scripted replies go first, then `answer` takes over."""

    def __init__(self, answer: Answer | None = None, delay: float = 0.0, port: int = 0, record: bool = True) -> None:
        self._port, self._record = port, record
        self._script: deque[Reply | str] = deque()
        self._at_once = 0
        self.reset(answer, delay)

    def reset(self, answer: Answer | None = None, delay: float = 0.0) -> None:
        self.answer, self.delay = answer or verdicts(lambda _: "pass"), delay
        self.requests: list[Request] = []
        self.calls = self.most_at_once = 0
        self._script.clear()

    def script(self, *replies: Reply | str) -> None:
        self._script.extend(replies)

    def url(self, provider: str = "openai") -> str:
        return f"http://127.0.0.1:{self._port}" + ("" if provider == "anthropic" else "/v1")

    def __enter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", self._port), backlog=1024)
        self._port = listener.getsockname()[1]
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve(listener)], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(client_max_size=2**26)
        app.add_routes([web.post("/v1/chat/completions", self._handle), web.post("/v1/messages", self._handle)])
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=1024).start()
        await self._stopping.wait()
        await runner.cleanup()

    async def _handle(self, incoming: web.Request) -> web.Response:
        headers = {name.lower(): value for name, value in incoming.headers.items()}
        request = Request(incoming.path_qs, headers, orjson.loads(await incoming.read()))
        self.calls += 1
        number = self.calls
        if self._record:
            self.requests.append(request)
        reply = self._script.popleft() if self._script else self.answer(request)
        reply = Reply(reply) if isinstance(reply, str) else reply
        await self._wait(self.delay + reply.delay)
        if reply.drop and incoming.transport:
            incoming.transport.abort()
        if (body := reply.body) is None:
            body = (_anthropic_body if request.anthropic else _openai_body)(request, reply)
            body |= {"id": f"reply-{number}", "model": reply.model or request.body["model"]}
        return web.Response(
            status=reply.status,
            body=body if isinstance(body, bytes) else orjson.dumps(body),
            content_type="application/json",
            headers={"request-id" if request.anthropic else "x-request-id": f"request-{number}", **reply.headers},
        )

    async def _wait(self, seconds: float) -> None:
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(seconds)
        finally:
            self._at_once -= 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="a free one unless given")
    parser.add_argument("--delay", type=float, default=0.0, help="seconds before each reply")
    options = parser.parse_args()
    with MockModel(delay=options.delay, port=options.port, record=False) as model, suppress(KeyboardInterrupt):
        print(model.url(), flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
