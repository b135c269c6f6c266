"""From a calibration's pinned rows and verdicts to its figures."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from calibration.bars.models import Requirement
from calibration.records import derived
from calibration.records.models import Calibration, Doubt
from calibration.runs.costs import totals
from calibration.runs.models import ORDINARY, SWAPPED
from calibration.runs.verdicts import agreed_answer, last_attempts, settled_answers
from calibration.stats import wording
from calibration.stats.bars import MET, MISSED, assess, chance_corrected
from calibration.stats.estimates import Result
from calibration.stats.rows import Row
from calibration.stats.texts import CRITERION
from labelling.items.splits import SEALED
from registry.judges.outcomes import Answer, Outcome

_CHIEF_FIGURES = ("false_pass_rate", "false_fail_rate", "agreement", "compared")


class Lined(NamedTuple):
    frozen: int
    verdict: int | None
    row: Row
    doubt: str
    derived: dict[str, str]


def lined_rows(calibration: Calibration, last_verdict: int) -> Iterator[Lined]:
    columns = ("id", "item", "reference", "labels_json", "slices_json", "group", "ranks_json", "adjudication")
    frozen = list(calibration.rows.values_list(*columns))
    attempts = last_attempts(calibration.run.verdicts.filter(id__lte=last_verdict), [row[1] for row in frozen])
    both_orders = any(call.variant == SWAPPED for call in attempts)
    names = {int(pk): name for pk, name in calibration.set_version.raters.items()}
    scale, repeats = calibration.scale, range(calibration.judge_version.method.repeats)
    agreed = [agreed_answer(scale, attempts, row[1], ORDINARY, repeats) for row in frozen]
    from_text, criteria = derived.from_text(calibration), derived.criteria(calibration, (each[0] for each in agreed))
    staged = _reference_answers(calibration, last_verdict, [row[1] for row in frozen])
    for columns_of_row, (verdict, answer, unstable) in zip(frozen, agreed, strict=True):
        pk, item, reference, labels, slices, group, ranks, adjudication = columns_of_row
        own, more = orjson.loads(slices or "{}"), from_text[pk]
        if criterion := criteria.get(verdict):
            more[CRITERION] = criterion
        if own:
            more = {field: value for field, value in more.items() if field not in own}
        swapped = agreed_answer(scale, attempts, item, SWAPPED, repeats)[1] if both_orders else None
        swayed = swapped is not None and answer.value and swapped.value not in ("", answer.value)
        row = Row(
            reference or None,
            [(names[rater], value) for _, rater, value in orjson.loads(labels)],
            answer,
            swapped,
            own | more,
            group,
            orjson.loads(ranks or "{}"),
            adjudication is not None,
        )
        if staged:
            row = row._replace(reference=staged[item].value or None, labels=(), adjudicated=True)
        yield Lined(pk, verdict, row, Doubt.ORDER.value if swayed else Doubt.UNSTABLE.value if unstable else "", more)


def _reference_answers(calibration: Calibration, last_verdict: int, items: list[int]) -> dict[int, Answer]:
    if not (run := calibration.reference_run):
        return {}
    return settled_answers(run.judge_version, run.verdicts.filter(id__lte=last_verdict), items)


def measure_rows(calibration: Calibration, rows: list[Lined]) -> Result:
    # numpy and scipy are slow to load, and the web process never needs them.
    from calibration.stats.measure import measure
    from calibration.stats.ratings import line_up

    needed = [(each.slice_name, each.slice_value) for each in calibration.bar_version.conditions if each.slice_name]
    result = measure(line_up(calibration.scale, (each.row for each in rows)), calibration.seed, needed)
    return result | ({"staged": True} if calibration.reference_id else {})


def tuned_rows(calibration: Calibration) -> int:
    """The rows that the team could have read before it made this judge version."""
    if calibration.split not in SEALED:
        return calibration.rows.count()
    return calibration.rows.filter(entry__revealed__lt=calibration.judge_version.event_id).count()


def summarise(calibration: Calibration, result: Result, rows: list[Lined], last_verdict: int) -> dict[str, Any]:
    figures, tuned = result["figures"], tuned_rows(calibration)
    chief = (*_CHIEF_FIGURES, chance_corrected(calibration.scale))
    return {
        "finding": wording.finding(calibration.scale, result),
        "figures": {name: figures[name] for name in chief if name in figures},
        "tuned_rows": tuned,
        "doubts": dict(Counter(each.doubt for each in rows if each.doubt)),
        "errors": sum(result.get("unjudged", {}).get(Outcome.ERROR, {}).values()),
        "usage": None if calibration.run.imported else totals(calibration.run.verdicts.filter(id__lte=last_verdict)),
        **_reference_usage(calibration, last_verdict),
        "provisional": bool(tuned) or figures["compared"]["value"] < wording.ENOUGH_TO_QUOTE,
    }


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
