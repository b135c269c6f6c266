"""Judges of each basis, and one call to the mock model."""

import asyncio
from typing import Any

from calibration.judging.caller import Caller, Result
from calibration.judging.endpoints import Endpoint
from calibration.judging.judge import Judge
from registry.judges.method import Method
from registry.rubrics.scales import Scale
from registry.rubrics.wording import Criterion, Wording
from tests.mock_model import MockModel

KEY = "sk-team/4f9a8c1e7b2d6035"
ITEM = {"question": "Where is my refund?", "answer": "It left on Monday, and takes five days."}
PARAGRAPH = Wording("The answer gives the refund's status.")
CRITERIA = (Criterion("status", "Does {{answer}} give a status?"), Criterion("tone", "Is it polite?"))


def _judge(scale: str, wording: Wording, **options: Any) -> Judge:
    defaults = {"provider": "openai", "model": "small", "fields": tuple(ITEM)}
    return Judge(Scale.parse(scale), wording, Method(**defaults | options))


def by_criteria(scale: str = "pass-fail", criteria: tuple[Criterion, ...] = CRITERIA, **options: Any) -> Judge:
    return _judge(scale, Wording(criteria=criteria), basis="criteria", **options)


def holistic(scale: str = "pass-fail", **options: Any) -> Judge:
    return _judge(scale, PARAGRAPH, basis="holistic", **options)


def own_prompt(scale: str = "pass-fail", **options: Any) -> Judge:
    return _judge(scale, PARAGRAPH, **{"basis": "prompt", "prompt": "Q: {{question}}\nA: {{answer}}"} | options)


def endpoint(model: MockModel, provider: str = "openai", **options: Any) -> Endpoint:
    return Endpoint(provider, **{"base_url": model.url(provider), "key": KEY, "allow_private": True} | options)


def ask(model: MockModel, judge: Judge, item: dict[str, Any] = ITEM, swapped: bool = False, **options: Any) -> Result:
    async def call() -> Result:
        async with Caller(endpoint(model, judge.method.provider, **options)) as caller:
            return await caller.judge(judge, item, swapped)

    return asyncio.run(call())


def said(result: Any) -> str:
    """The label, or the outcome where there is none."""
    assert bool(result.answer.value) == (result.answer.outcome == "judged")
    return result.answer.value or result.answer.outcome
