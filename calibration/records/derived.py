"""Slices that nobody has to import: answer length, turns and criterion."""

from collections.abc import Iterable
from functools import cache

import orjson

from calibration.records.models import Calibration
from calibration.runs.models import Verdict
from calibration.stats import texts
from registry.history.bulk import in_batches
from registry.judges.method import Basis


def seen_fields(calibration: Calibration) -> list[str]:
    """An external judge need not say which fields it sees."""
    return list(calibration.judge_version.method.fields or calibration.set_version.set.fields)


def answer_fields(calibration: Calibration) -> list[str]:
    candidates = calibration.judge_version.method.candidates
    return list(candidates) or texts.answer_fields(calibration.scale, seen_fields(calibration))


def from_text(calibration: Calibration) -> dict[int, dict[str, str]]:
    """By the frozen row's id. Rows that are alike share one dict."""
    answers, rows = answer_fields(calibration), calibration.rows.values_list("id", "item__content")
    found = ((pk, texts.derived_slices(orjson.loads(text or "{}"), answers)) for pk, text in rows.iterator(2000))
    shared = cache(dict[str, str])
    return {pk: shared(tuple(slices.items())) for pk, slices in found}


def criteria(calibration: Calibration, verdict_ids: Iterable[int | None]) -> dict[int | None, str]:
    """Each verdict's weakest criterion, where the judge rates several."""
    version, found = calibration.judge_version, dict[int | None, str]()
    if version.method.basis == Basis.CRITERIA and len(version.rubric_version.wording.criteria) > 1:
        for batch in in_batches([pk for pk in verdict_ids if pk]):
            for pk, content in Verdict.objects.filter(pk__in=batch).values_list("pk", "content"):
                found[pk] = texts.weakest_criterion(orjson.loads(content or "{}").get("criteria", []))
    return found
