"""From a calibration's pinned rows and verdicts to its figures."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from calibration.bars.models import Requirement
from calibration.records.models import Calibration, Doubt
from calibration.runs.costs import totals
from calibration.runs.models import ORDINARY, SWAPPED
from calibration.runs.verdicts import agreed_answer, last_attempts
from calibration.stats import wording
from calibration.stats.bars import MET, MISSED, assess, chance_corrected
from calibration.stats.estimates import Result
from calibration.stats.rows import Row
from labelling.items.splits import SEALED
from registry.judges.outcomes import Outcome

_CHIEF_FIGURES = ("false_pass_rate", "false_fail_rate", "agreement", "compared")


class Lined(NamedTuple):
    frozen: int
    verdict: int | None
    row: Row
    doubt: str


def lined_rows(calibration: Calibration, last_verdict: int) -> Iterator[Lined]:
    columns = ("id", "item", "reference", "labels_json", "slices_json", "group", "ranks_json", "adjudication")
    frozen = list(calibration.rows.values_list(*columns))
    attempts = last_attempts(calibration.run.verdicts.filter(id__lte=last_verdict), [row[1] for row in frozen])
    both_orders = any(call.variant == SWAPPED for call in attempts)
    names = {int(pk): name for pk, name in calibration.set_version.raters.items()}
    scale, repeats = calibration.scale, range(calibration.judge_version.method.repeats)
    for pk, item, reference, labels, slices, group, ranks, adjudication in frozen:
        verdict, answer, unstable = agreed_answer(scale, attempts, item, ORDINARY, repeats)
        swapped = agreed_answer(scale, attempts, item, SWAPPED, repeats)[1] if both_orders else None
        swayed = swapped is not None and answer.value and swapped.value not in ("", answer.value)
        row = Row(
            reference or None,
            [(names[rater], value) for _, rater, value in orjson.loads(labels)],
            answer,
            swapped,
            orjson.loads(slices or "{}"),
            group,
            orjson.loads(ranks or "{}"),
            adjudication is not None,
        )
        yield Lined(pk, verdict, row, Doubt.ORDER.value if swayed else Doubt.UNSTABLE.value if unstable else "")


def measure_rows(calibration: Calibration, rows: list[Lined]) -> Result:
    # numpy and scipy are slow to load, and the web process never needs them.
    from calibration.stats.measure import measure
    from calibration.stats.ratings import line_up

    needed = [(each.slice_name, each.slice_value) for each in calibration.bar_version.conditions if each.slice_name]
    return measure(line_up(calibration.scale, (each.row for each in rows)), calibration.seed, needed)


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
        "provisional": bool(tuned) or figures["compared"]["value"] < wording.ENOUGH_TO_QUOTE,
    }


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
