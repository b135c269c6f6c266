"""What a run would take, worked out before its first call."""

from collections.abc import Sequence
from typing import NamedTuple

from calibration.judging.judge import Judge
from calibration.judging.prices import Usage, price
from calibration.judging.protocols import count_tokens
from registry.rubrics.checks import Fields


class Estimate(NamedTuple):
    calls: int
    cost: float | None
    """US dollars, or None where the price is unknown."""


def estimate(judge: Judge, sample: Sequence[Fields], items: int, variants: int = 1) -> Estimate:
    """For a run over `items` items like those of the sample, each asked in `variants` ways, with no retries."""
    method = judge.method
    calls = items * variants * method.repeats if judge.needs_call else 0
    if not calls:
        return Estimate(0, 0.0)
    sizes = [count_tokens(judge.request_for(fields)) for fields in sample if not judge.missing_fields(fields)]
    # Priced for one call and then multiplied, since some models charge more for a long prompt.
    usage = Usage(sum(sizes) // len(sizes), judge.reply_tokens) if sizes else None
    each = price(method.model, method.provider, usage)
    return Estimate(calls, None if each is None else each * calls)
