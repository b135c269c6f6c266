"""One plain call that is no judgement."""

from calibration.judging.caller import Caller, Result, _plain
from calibration.judging.endpoints import Endpoint
from calibration.judging.failures import NoVerdict, PauseRun, StopRun
from calibration.judging.protocols import request_body
from registry.judges.method import Method
from registry.judges.outcomes import NO_ANSWER


async def complete(endpoint: Endpoint, model: str, system: str, prompt: str) -> str:
    """The model's text. Every failure raises `StopRun`, with its cause."""
    result = Result(NO_ANSWER, request=request_body(Method(provider=endpoint.provider, model=model), system, prompt))
    try:
        async with Caller(endpoint) as caller:
            return (await caller._ask(result)).text
    except (NoVerdict, PauseRun) as failure:
        raise StopRun(_plain(str(failure), endpoint)) from None
