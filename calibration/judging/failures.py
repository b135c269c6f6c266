"""What each failure of a call means: for the item, for a retry, or for the whole run."""

import re
import time
from collections.abc import Collection, Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from registry.judges.outcomes import Outcome
from registry.rubrics.checks import as_number

_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(?:exceeded|reached)|billing_error"
    r"|credit balance is too low|reached your specified \w* ?api usage limits"
)
_TOO_LONG = re.compile(
    r"exceed_context_size_error|context_length_exceeded|request_too_large"
    r"|prompt is too long|maximum context length|exceeds the maximum number of tokens|exceed context limit"
)
_OUT_OF_TOKENS = "output limit was reached"
_FILTERED = re.compile(r"content_filter|content_policy_violation|invalid_prompt|requires moderation")
_BAD_KEY = re.compile(r"invalid_api_key|authentication_error|api key not valid|valid api key|api key expired")
_BAD_MODEL = re.compile(r"model_not_found|(?:invalid|unknown|not a valid) model")
_NESTED_PARAMETERS = ("json_schema", "require_parameters")
_RETRIED = (408, 409, 429)
_ECHOES = ("input", "flagged_input")
"""Where an error repeats the item, whose words must not decide what becomes of the run."""


class PauseRun(Exception):
    """The provider's credit or quota is used up. The run can be resumed later."""


class StopRun(Exception):
    """Every call would fail in the same way until the connection or the judge is corrected."""


class NoVerdict(Exception):
    """This item gets no label, and the run goes on."""

    def __init__(self, outcome: Outcome, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


class TryAgain(Exception):
    """The call may work on another attempt."""

    def __init__(self, message: str, wait: float | None = None, once: bool = False) -> None:
        super().__init__(message)
        self.wait, self.once = wait, once


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait, where it says."""
    if (milliseconds := as_number(headers.get("retry-after-ms"))) is not None:
        return max(milliseconds / 1000, 0)
    given = headers.get("retry-after", "")
    if (seconds := as_number(given)) is not None:
        return max(seconds, 0)
    try:
        return max(mktime_tz(date) - time.time(), 0) if (date := parsedate_tz(given)) else None
    except ValueError, OverflowError:
        return None


def _strings(value: Any, depth: int = 4) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([part for key, part in value.items() if key not in _ECHOES], depth)
    elif isinstance(value, list) and depth:
        for part in value:
            yield from _strings(part, depth - 1)


def _names_parameter(error: Mapping[str, Any], said: str, sent: Collection[str]) -> bool:
    # A fault in the messages may be this item's alone.
    if isinstance(named := error.get("param"), str) and named:
        return not named.startswith(("messages", "prompt"))
    words = set(re.findall(r"\w+", said))
    parameters = {*sent, *_NESTED_PARAMETERS} - {"messages", "system", "model", "provider"}
    return bool(words & parameters or _BAD_MODEL.search(said))


def failure_for(status: int, error: Any, headers: Mapping[str, str], sent: Collection[str]) -> Exception:
    """Sort an error reply. `error` is its error object or its text, and `sent` the keys of the request."""
    details = error if isinstance(error, dict) else {}
    if status == 200 and (inner := as_number(details.get("code"))):
        status = int(inner)
    everything = " ".join(_strings(error))
    said = everything.lower()
    message = details["message"] if isinstance(details.get("message"), str) else everything
    told = f"The endpoint answered {status}: {message}".removesuffix(": ")
    if status == 402 or _NO_CREDIT.search(said):
        return PauseRun(f"The provider's credit or quota is used up. Add to it, then resume. {told}")
    if status == 413 or _TOO_LONG.search(said):
        return NoVerdict(Outcome.TRUNCATED, f"The item does not fit the model's context window. {told}")
    if _OUT_OF_TOKENS in said:
        return NoVerdict(Outcome.TRUNCATED, f"The reply was cut off at the token limit. {told}")
    if status in _RETRIED or status >= 500 or (status == 200 and re.search("server_error|rate_limit", said)):
        return TryAgain(told, retry_after(headers))
    if _FILTERED.search(said):
        return NoVerdict(Outcome.REFUSED, f"The provider's content filter refused the item. {told}")
    if status in (401, 403) or _BAD_KEY.search(said):
        return StopRun(f"The provider refused the key. Check the connection's key and what it may use. {told}")
    if status in (404, 405):
        return StopRun(f"The model or the URL was not found. Check both. {told}")
    if 300 <= status < 400:
        return StopRun("The endpoint answered with a redirect, which is never followed. Give its final URL.")
    if _names_parameter(details, said, sent):
        return StopRun(f"The provider refused a parameter. Change it in a new version of the judge. {told}")
    return NoVerdict(Outcome.ERROR, told)
