"""The address rule. URLs are only parsed here: the one server that is ever called is the mock."""

import pytest

from calibration.judging import transport
from calibration.judging.failures import StopRun
from registry.judges.addresses import AddressError, check_url
from tests.judging.making import ask, own_prompt, said


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "0x7f000001", "2130706433", "0177.0.0.1", "0.0.0.0", "１２７。０。０。１"),
        *("10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "192.0.0.100", "224.0.0.1"),
        *("[::1]", "[::]", "[fd00::1]", "[fe80::1]", "[::ffff:127.0.0.1]", "[64:ff9b::7f00:1]", "[2002:7f00:1::]"),
        *("localhost", "LOCALHOST.", "a.localhost", "printer.local", "db.internal", "redis"),
    ],
)
def test_only_the_operator_may_name_a_private_address(host):
    check_url(f"http://{host}:8000/v1", allow_private=True)
    with pytest.raises(AddressError, match="private network"):
        check_url(f"http://{host}:8000/v1", allow_private=False)


@pytest.mark.parametrize("host", ["models.example.com", "8.8.8.8", "[2606:4700::1]", "[::ffff:8.8.8.8]"])
def test_anyone_may_name_a_public_one(host):
    assert check_url(f"https://{host}/v1", allow_private=False) is None


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "example.com",
            "ftp://example.com",
            "http://",
            "http://a..com",
            "http://[::1",
            "http://example.com:99999",
        ),
        *("http://exa mple.com", "http://example.com\n", "http://example.com\\@a.com", "https://me:secret@example.com"),
    ],
)
def test_a_malformed_url_is_refused_for_everyone_and_not_repeated(url):
    with pytest.raises(AddressError) as raised:
        check_url(url, allow_private=True)
    assert "secret" not in str(raised.value)


def test_a_team_cannot_call_loopback(model, provider):
    with pytest.raises(StopRun, match="private network"):
        ask(model, own_prompt(provider=provider), allow_private=False)
    assert model.calls == 0


def test_the_rule_holds_again_when_connecting(model, provider, monkeypatch):
    # As for a name that looks public and resolves to a private address.
    monkeypatch.setattr(transport, "check_url", lambda *_: None)
    with pytest.raises(StopRun, match="private network"):
        ask(model, own_prompt(provider=provider), allow_private=False)
    assert model.calls == 0
    assert said(ask(model, own_prompt(provider=provider), allow_private=True)) == "pass"
