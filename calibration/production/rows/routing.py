"""Which verdicts go to a person, by the approval that holds when they arrive."""

from datetime import date
from functools import lru_cache
from typing import Any

from django.utils import timezone

from calibration.decisions.models import Decision
from calibration.production.models import Route
from calibration.production.streams import approval_of
from calibration.records.derived import answer_fields
from calibration.stats.texts import derived_slices
from registry.history.chain import head_of
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.checks import Fields

_UNJUDGED = {Outcome.MISSING: "", Outcome.ABSTAINED: Route.ABSTAINED.value}


class Router:
    """Without an approval there is no scope or threshold, and only rows with no verdict go to a person."""

    def __init__(self, approval: Decision | None) -> None:
        self.scope: dict[str, Any] = approval.scope if approval else {}
        self._answers = answer_fields(approval.record.calibration) if approval and approval.record else []

    def all_slices(self, fields: Fields, given: dict[str, str]) -> dict[str, str]:
        derived = derived_slices(fields, self._answers)
        return {name: value for name, value in derived.items() if name in self.scope["slices"]} | given

    def route(self, answer: Answer, fields: Fields, slices: dict[str, str]) -> str:
        if answer.outcome != Outcome.JUDGED:
            return _UNJUDGED.get(answer.outcome, Route.FAILED.value)
        if not self.scope:
            return ""
        covered = self.scope["slices"]
        for name, value in self.all_slices(fields, slices).items():
            if value not in covered.get(name, ()):
                return Route.OUT_OF_SCOPE.value
        if not _reaches(answer.confidence, self.scope["threshold"]):
            return Route.LOW_CONFIDENCE.value
        return Route.SAFETY.value if self.scope["person_checks"] else ""


def router_for(version: JudgeVersion) -> Router:
    return _router(version, head_of(version.judge.project.team), timezone.now().date())


@lru_cache(64)
def _router(version: JudgeVersion, head: tuple[int, str], today: date) -> Router:
    """Which approval holds follows from the team's history and the day, so a stream of batches works it out once."""
    return Router(approval_of(version))


def _reaches(confidence: float | str | None, threshold: float | str | None) -> bool:
    """A confidence that is missing, or can't be compared with the threshold, doesn't reach it."""
    if threshold is None:
        return True
    if isinstance(threshold, str):
        return confidence in CONFIDENCE_BANDS[CONFIDENCE_BANDS.index(threshold) :]
    return isinstance(confidence, int | float) and confidence >= threshold
