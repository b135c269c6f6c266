"""Everything that an endpoint can send in place of a verdict. None of it is ever a label."""

import asyncio
import socket
import time
from email.utils import formatdate

import pytest

from calibration.judging import caller, transport
from calibration.judging.caller import MOST_ATTEMPTS, Caller, try_connection
from calibration.judging.failures import PauseRun, StopRun, retry_after
from tests.judging.making import ITEM, ask, endpoint, own_prompt, said
from tests.mock_model import Reply, error

PASSING = '{"verdict": "pass"}'


def test_text_is_read_and_thinking_is_not(model, provider):
    model.script(Reply('{"verdict": "fail"}', thinking=PASSING, model="small-2"))
    result = ask(model, own_prompt(provider=provider))
    assert (said(result), result.raw, result.error) == ("fail", '{"verdict": "fail"}', "")
    assert (result.served_model, result.request_id, result.attempts) == ("small-2", "request-1", 1)
    assert (result.input_tokens, result.output_tokens) == (100, 20)
    assert result.request == model.requests[0].body


@pytest.mark.parametrize(
    ("provider", "reply", "outcome", "words"),
    [
        ("openai", Reply(PASSING, "length", usage=(100, 50)), "truncated", "token limit"),
        ("openai", Reply(PASSING, "length", usage=(100, 9)), "truncated", "at the end of the context"),
        ("openai", Reply(PASSING, "length", usage=None), "truncated", "token limit, or"),
        ("anthropic", Reply(PASSING, "max_tokens"), "truncated", "token limit"),
        ("anthropic", Reply(PASSING, "model_context_window_exceeded"), "truncated", "context window"),
        ("compatible", error(400, type="exceed_context_size_error"), "truncated", "context window"),
        ("compatible", error(500, type="exceed_context_size_error"), "truncated", "context window"),
        ("openai", error(400, code="context_length_exceeded", param="messages"), "truncated", "context window"),
        ("anthropic", error(400, "input length and `max_tokens` exceed context limit"), "truncated", "context window"),
        ("openai", Reply(PASSING, refusal="I can't."), "refused", "refused"),
        ("openai", Reply(PASSING, "content_filter"), "refused", "filter"),
        ("azure", error(400, code="content_filter", param="prompt"), "refused", "filter"),
        ("anthropic", Reply(PASSING, "refusal"), "refused", "refused"),
        (
            "openrouter",
            error(403, "This model requires moderation", metadata={"flagged_input": "insufficient_quota"}),
            "refused",
            "filter",
        ),
        ("openai", Reply(None, thinking=PASSING), "error", "no answer"),
        ("anthropic", Reply(None, thinking=PASSING), "error", "no answer"),
        ("openai", Reply(" "), "error", "no answer"),
        ("openai", Reply(body={"choices": []}), "error", "no answer"),
        ("openai", Reply(body={"choices": "x", "usage": [1], "model": 7}), "error", "no answer"),
        ("openai", Reply(body=b"<html>Sign in</html>"), "error", "no answer"),
        ("openai", Reply(body={"choices": [{"message": {"content": PASSING}}]}), "error", "complete"),
        ("openai", Reply(PASSING, "tool_calls"), "error", "tool_calls"),
        ("anthropic", Reply(PASSING, "pause_turn"), "error", "pause_turn"),
        ("openai", error(400, "Bad text.", param="messages[0].content"), "error", "Bad text."),
        ("openrouter", error(200, "Upstream said no.", code=400), "error", "400: Upstream said no."),
    ],
)
def test_the_item_gets_no_label_and_is_not_asked_again(model, provider, reply, outcome, words):
    model.script(reply)
    result = ask(model, own_prompt(provider=provider, max_tokens=50))
    assert (said(result), model.calls) == (outcome, 1)
    assert words in result.error
    assert result.raw


@pytest.mark.parametrize(("failures", "expected"), [(1, "pass"), (2, "error")])
def test_a_failed_schema_gets_one_more_attempt_and_both_are_paid_for(model, failures, expected):
    model.script(*[Reply(PASSING, "schema_enforcement_failed")] * failures)
    result = ask(model, own_prompt(provider="anthropic"))
    assert (said(result), model.calls, result.input_tokens) == (expected, 2, 200)


@pytest.mark.parametrize(
    "reply",
    [
        *map(error, (408, 409, 429, 500, 503, 529)),
        Reply(drop=True),
        Reply(status=502, body=b"<h1>Bad gateway</h1>"),
        error(200, code=429),
        Reply(body={"choices": [{"message": {"content": PASSING}, "error": {"code": 502}}]}),
    ],
)
def test_a_passing_fault_is_retried(model, provider, reply):
    model.script(reply, reply, '{"verdict": "fail"}')
    result = ask(model, own_prompt(provider=provider))
    assert (said(result), result.attempts, model.calls) == ("fail", 3, 3)


def test_retries_end_and_the_sdk_adds_none(model, provider):
    model.answer = lambda _: error(503, "Overloaded.")
    result = ask(model, own_prompt(provider=provider))
    assert (said(result), model.calls, result.cost) == ("error", MOST_ATTEMPTS, None)
    assert "Overloaded." in result.error


def test_a_silent_endpoint_times_out(model, provider):
    model.delay = 5
    result = ask(model, own_prompt(provider=provider), timeout=0.02)
    assert (said(result), result.attempts) == ("error", MOST_ATTEMPTS)
    assert "within 0.02 seconds" in result.error


def test_an_endpoint_that_is_down_is_an_error(model, provider):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        result = ask(model, own_prompt(provider=provider), base_url=url)
    assert (said(result), "can't be reached" in result.error) == ("error", True)


def test_https_to_a_plain_server_stops_the_run(model, provider):
    with pytest.raises(StopRun, match="No secure connection"):
        ask(model, own_prompt(provider=provider), base_url=model.url(provider).replace("http", "https"))


def test_a_pause_ends_the_waits_of_other_calls(model):
    async def run():
        async with Caller(endpoint(model)) as one, asyncio.timeout(10):
            return await asyncio.gather(*(one.judge(own_prompt(), ITEM) for _ in range(2)), return_exceptions=True)

    model.script(error(429, headers={"retry-after": "60"}), Reply(status=402, body=b"", delay=0.05))
    assert (list(map(type, asyncio.run(run()))), model.calls) == ([PauseRun] * 2, 2)


def test_an_endless_reply_is_cut_off(model, provider, monkeypatch):
    monkeypatch.setattr(transport, "LONGEST_REPLY", 1000)
    model.script(PASSING + " " * 2000)
    assert "too large" in ask(model, own_prompt(provider=provider)).error


def test_the_wait_that_the_server_asks_for_is_kept(model):
    arrivals = []
    replies = iter([error(429, headers={"retry-after-ms": "150", "retry-after": "600"}), PASSING])
    model.answer = lambda _: arrivals.append(time.monotonic()) or next(replies)
    assert said(ask(model, own_prompt())) == "pass"
    assert arrivals[1] - arrivals[0] >= 0.15


def test_retry_after_is_seconds_or_a_date():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) == pytest.approx(60, abs=5)
    assert retry_after({"retry-after": formatdate(0, usegmt=True)}) == 0
    assert [retry_after({"retry-after": text}) for text in ("", "soon", "nan", "inf")] == [None] * 4


def test_waits_double_and_are_spread_out():
    for attempts, longest in (1, 1), (2, 2), (3, 4), (20, caller.LONGEST_WAIT):
        waits = {caller._backoff(attempts, None) for _ in range(20)}
        assert len(waits) > 1
        assert longest / 2 <= min(waits) <= max(waits) <= longest


@pytest.mark.parametrize(
    ("reply", "halt", "words"),
    [
        (error(402), PauseRun, "credit"),
        (error(200, code=402), PauseRun, "credit"),
        (error(429, code="insufficient_quota"), PauseRun, "credit"),
        (error(429, code="credit_balance_exhausted"), PauseRun, "credit"),
        (error(429, code="project_spend_limit_exceeded"), PauseRun, "credit"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), PauseRun, "credit"),
        (error(400, "Your credit balance is too low."), PauseRun, "credit"),
        (error(429, headers={"retry-after": "3600"}), PauseRun, "3,600 seconds"),
        (error(401), StopRun, "refused the key"),
        (error(200, code=401), StopRun, "refused the key"),
        (error(404), StopRun, "not found"),
        (error(400, "Unsupported.", param="temperature"), StopRun, "parameter"),
        (error(400, "max_tokens: 50 is too few"), StopRun, "max_tokens"),
        (
            Reply(status=400, body=[{"error": {"code": 400, "message": 'Unknown name "max_tokens"'}}]),
            StopRun,
            "Unknown",
        ),
        (Reply(status=307, headers={"location": "/v1/messages"}, body=b""), StopRun, "redirect"),
    ],
)
@pytest.mark.parametrize("provider", ["gemini", "anthropic"])
def test_the_run_halts_and_nothing_more_is_sent(model, provider, reply, halt, words):
    async def run():
        async with Caller(endpoint(model, provider), concurrency=1) as one:
            return await asyncio.gather(*(one.judge(judge, ITEM) for _ in range(3)), return_exceptions=True)

    judge = own_prompt(provider=provider, max_tokens=50)
    model.script(reply)
    assert [(type(raised), words in str(raised)) for raised in asyncio.run(run())] == [(halt, True)] * 3
    assert model.calls == 1


@pytest.mark.parametrize("reply", [Reply("OK", model="small-2"), Reply(None, "length", model="small-2")])
def test_a_connection_test_says_what_answered(model, provider, reply):
    model.script(reply)
    assert asyncio.run(try_connection(endpoint(model, provider), "small")).startswith("small-2 answered in")


@pytest.mark.parametrize("reply", [*map(error, (401, 402, 404, 500)), Reply(drop=True), Reply(body=b"<html>")])
def test_a_connection_test_fails_after_one_call(model, provider, reply):
    model.script(reply)
    with pytest.raises(StopRun):
        asyncio.run(try_connection(endpoint(model, provider), "small"))
    assert model.calls == 1
