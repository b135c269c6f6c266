"""From a calibration's pinned rows and verdicts to its figures."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from calibration.bars.models import Requirement
from calibration.records import derived
from calibration.records.lining import FROZEN_COLUMNS, Lined, line_rows, measure_lined
from calibration.records.models import Calibration
from calibration.runs.costs import totals
from calibration.runs.models import Verdict
from calibration.runs.verdicts import last_attempts, settled_answers
from calibration.stats import wording
from calibration.stats.bars import MET, MISSED, assess, chance_corrected
from calibration.stats.estimates import Result
from calibration.stats.remarks import ENOUGH_TO_QUOTE
from calibration.stats.texts import CRITERION
from labelling.items.splits import SEALED
from registry.judges.outcomes import Answer, Outcome

_CHIEF_FIGURES = ("false_pass_rate", "false_fail_rate", "agreement", "compared")


def lined_rows(calibration: Calibration, last_verdict: int) -> Iterator[Lined]:
    frozen = list(calibration.rows.values_list(*FROZEN_COLUMNS))
    items = [row[1] for row in frozen]
    return line_rows(
        calibration.scale,
        range(calibration.judge_version.method.repeats),
        frozen,
        last_attempts(calibration.run.verdicts.filter(id__lte=last_verdict), items),
        calibration.set_version.raters,
        _reference_answers(calibration, last_verdict, items),
        lambda verdicts: _derived_slices(calibration, verdicts),
    )


def _derived_slices(calibration: Calibration, verdicts: dict[int, int | None]) -> dict[int, dict[str, str]]:
    slices, criteria = derived.from_text(calibration), derived.criteria(calibration, verdicts.values())
    for pk, verdict in verdicts.items():
        if criterion := criteria.get(verdict):
            slices[pk] = slices[pk] | {CRITERION: criterion}
    return slices


def _reference_answers(calibration: Calibration, last_verdict: int, items: list[int]) -> dict[int, Answer]:
    if not (run := calibration.reference_run):
        return {}
    return settled_answers(run.judge_version, run.verdicts.filter(id__lte=last_verdict), items)


def measure_rows(calibration: Calibration, rows: list[Lined]) -> Result:
    bar = calibration.bar_version.conditions
    return measure_lined(calibration.scale, rows, calibration.seed, bar, calibration.staged)


def tuned_rows(calibration: Calibration) -> int:
    """The rows that the team could have read before it made this judge version."""
    if calibration.split not in SEALED:
        return calibration.rows.count()
    return calibration.rows.filter(entry__revealed__lt=calibration.judge_version.event_id).count()


def summarise(calibration: Calibration, result: Result, rows: list[Lined], last_verdict: int) -> dict[str, Any]:
    figures, chief = result["figures"], (*_CHIEF_FIGURES, chance_corrected(calibration.scale))
    return {
        "finding": wording.finding(calibration.scale, result),
        "figures": {name: figures[name] for name in chief if name in figures},
        "tuned_rows": tuned_rows(calibration),
        "doubts": dict(Counter(each.doubt for each in rows if each.doubt)),
        "errors": sum(result.get("unjudged", {}).get(Outcome.ERROR, {}).values()),
        "usage": None if calibration.run.imported else totals(calibration.run.verdicts.filter(id__lte=last_verdict)),
        **_reference_usage(calibration, last_verdict),
        "first_judged": _first_judged(rows),
    }


def _first_judged(rows: list[Lined]) -> int | None:
    """The event that wrote its oldest verdict."""
    oldest = min((each.verdict for each in rows if each.verdict), default=0)
    return Verdict.objects.filter(pk=oldest).values_list("event", flat=True).first()


def is_provisional(summary: dict[str, Any]) -> bool:
    return bool(summary["tuned_rows"]) or summary["figures"]["compared"]["value"] < ENOUGH_TO_QUOTE


def _reference_usage(calibration: Calibration, last_verdict: int) -> dict[str, Any]:
    run = calibration.reference_run
    return {"reference_usage": totals(run.verdicts.filter(id__lte=last_verdict))} if run and not run.imported else {}


def against_bar(calibration: Calibration, result: Result, summary: dict[str, Any]) -> dict[str, Any]:
    assessment = assess(calibration.bar_version.conditions, result)
    assessment["requirements"] = []
    if Requirement.UNTOUCHED in calibration.bar_version.requirements:
        tuned = summary["tuned_rows"]
        why = f"The team could read {tuned:,} of these rows before it made this version." if tuned else ""
        state = MISSED if tuned else MET
        assessment["requirements"].append({"requirement": Requirement.UNTOUCHED.value, "state": state, "why": why})
        if tuned:
            assessment["outcome"] = MISSED
    return assessment
