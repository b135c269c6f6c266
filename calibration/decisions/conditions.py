"""What stands between a record and its approval, beside its figures."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from calibration.bars.models import Requirement
from calibration.decisions.standing import Case
from calibration.probes.requirements import probe_state
from calibration.records.models import Record
from calibration.review.explaining import Reading
from calibration.stats.bars import MET, UNDECIDED
from labelling.items.splits import Split

OLDEST_RECORD = timedelta(days=90)


def review_conditions(record: Record, reading: Reading) -> list[dict[str, Any]]:
    """The bar's conditions that are checked at approval, as they stand now."""
    found = []
    for requirement in record.calibration.bar_version.requirements:
        if requirement == Requirement.UNTOUCHED:
            continue
        if requirement == Requirement.CAUSES:
            state, why = _open(len(reading.unread), "to read")
        elif requirement == Requirement.EXPLAINED:
            state, why = _open(len(reading.unexplained), "to explain")
            if reading.unconfirmed:
                waiting = "Former false passes whose new label waits for another person's blind label"
                state, why = UNDECIDED, f"{why} {waiting}: {reading.unconfirmed}.".strip()
            why = why or f"Self-certified label errors: {reading.self_certified}." * bool(reading.self_certified)
        else:
            state, why = probe_state(record, requirement.value)
        found.append({"requirement": requirement.value, "words": requirement.label, "state": state, "why": why})
    return found


def _open(count: int, what: str) -> tuple[str, str]:
    return (UNDECIDED, f"{count} {what}.") if count else (MET, "")


def obstacles_to_any_grant(record: Record) -> list[str]:
    """What rules out an approval and an override alike."""
    calibration, now = record.calibration, timezone.now()
    version = calibration.judge_version
    case = Case([version])
    found = case.doubts(version, case.shelf[record.pk], now)
    if calibration.split == Split.DIAGNOSTIC:
        found.append("Diagnostic rows probe one weakness, and say little about the whole.")
    if now - record.event.at > OLDEST_RECORD:
        found.append(f"The record is more than {OLDEST_RECORD.days} days old. Calibrate again.")
    return found


def obstacles_to_approval(record: Record, conditions: list[dict[str, Any]]) -> list[str]:
    found = [] if record.outcome == MET else ["The record does not meet its bar."]
    if _always_says_the_same(record):
        found.append("The judge gave every row the same verdict, so it tells nothing apart.")
    return found + [f"{each['words']}: {each['why']}" for each in conditions if each["state"] != MET]


def _always_says_the_same(record: Record) -> bool:
    scale, confusion = record.calibration.scale, record.result["confusion"]
    given = [label for at, label in enumerate(confusion["labels"]) if any(row[at] for row in confusion["counts"])]
    return len({label in scale.passing if scale.passing else label for label in given}) < 2
