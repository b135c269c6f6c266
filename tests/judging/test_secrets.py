"""A team's key goes to its endpoint and nowhere else, and nothing of the operator's goes with it."""

import logging
import traceback
from urllib.parse import quote

import pytest

from calibration.judging.failures import StopRun
from tests.judging.making import KEY, ask, by_criteria, endpoint, own_prompt, said
from tests.mock_model import MockModel, Reply, error

SECRET = KEY[-12:]
VARIABLES = (
    *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"),
)


@pytest.mark.parametrize("key", [KEY, ""])
def test_the_operators_environment_is_not_used(model, provider, monkeypatch, key):
    with MockModel() as other:
        for name in VARIABLES:
            monkeypatch.setenv(name, "operator")
        for name in "OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS":
            monkeypatch.setenv(name, "Authorization: Bearer operator\nX-Api-Key: operator\nUser-Agent: operator")
        for name in "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "http_proxy", "HTTP_PROXY", "ALL_PROXY":
            monkeypatch.setenv(name, other.url(provider))
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        assert said(ask(model, own_prompt(provider=provider), key=key)) == "pass"
    assert (model.requests[0].key, other.calls) == (key, 0)
    assert "operator" not in repr(model.requests[0])


@pytest.mark.parametrize(
    "reply",
    [
        error(400, f"Bad: {KEY} or {quote(KEY, safe='')}"),
        error(500, "x" * 555 + KEY),
        Reply(status=400, body=b'{"error": "%s"}' % KEY.replace("/", "\\/").encode()),
        Reply(f'{{"explanation": "{KEY}", "verdict": "pass"}}', model=KEY, headers={"x-request-id": KEY}),
        Reply("Hello", stop=KEY),
        Reply(drop=True),
    ],
)
def test_a_key_that_the_server_echoes_is_in_no_result_or_log(model, provider, reply, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, provider)
    model.answer = lambda _: reply
    result = ask(model, own_prompt(provider=provider))
    assert model.requests[0].key == KEY
    assert KEY[:7] not in repr(result)
    assert SECRET not in caplog.text


@pytest.mark.parametrize("echo", [KEY, f"{KEY[:6]}********{KEY[-4:]}"])
def test_a_refused_key_is_in_no_traceback(model, provider, echo):
    model.script(error(401, f"Incorrect API key provided: {echo}."))
    with pytest.raises(StopRun, match=r"provided: \[key\]\.") as raised:
        ask(model, own_prompt(provider=provider))
    assert raised.value.__context__ is None
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + repr(endpoint(model))


def test_a_key_with_a_line_break_is_refused_without_being_shown(model):
    with pytest.raises(StopRun, match="Paste it again") as raised:
        ask(model, own_prompt(), key=f"{KEY}\nX-Other: 1")
    assert (SECRET in str(raised.value), model.calls) == (False, 0)


def test_a_stand_in_key_leaves_the_models_words_alone(model):
    text = '{"criteria": {"status": {"level": "none"}, "tone": {"level": "fully"}}}'
    model.script(text)
    result = ask(model, by_criteria(), key="none")
    assert (said(result), result.raw) == ("fail", text)
