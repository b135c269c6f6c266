"""What has happened since a record that makes it a poor guide to the judge."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from calibration.decisions.models import Fact
from calibration.records.models import DISAGREEMENTS, Record, RecordRow
from calibration.stats.bars import MISSED, Condition
from calibration.stats.catalogue import FIGURES
from calibration.stats.rows import RowKind
from labelling.items.splits import Split
from labelling.sets.models import FrozenRow


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def served_models(record: Record) -> set[str]:
    return set((record.summary["usage"] or {}).get("served_models", ()))


def doubts_about(
    record: Record, records: Sequence[Record], facts: Sequence[Fact], decided: datetime, at: datetime
) -> Iterator[str]:
    """`records` are the judge version's, and `facts` its judge's, as they stood `at` the moment asked about."""
    calibration, known = record.calibration, served_models(record)
    for later in records:
        if later.calibration.number <= calibration.number:
            continue
        if other := served_models(later) - known:
            yield f"The served model changed: {', '.join(sorted(other))} answered in {str(later.calibration).lower()}."
        if later.calibration.split != Split.DIAGNOSTIC and (miss := _clear_miss(later)):
            yield f"{later.calibration} missed a condition: “{miss}”."
    first_reported = next((fact.text for fact in facts if _reports_model(fact, record)), "")
    for fact in facts:
        is_later = fact.event_id > calibration.event_id
        if fact.kind == Fact.Kind.SCOPE_CHANGED and is_later:
            yield f"The product's scope changed on {day(fact.event.at)}: {fact.text}"
        elif (
            _reports_model(fact, record)
            and is_later
            and fact.text not in (known or _reported_before(facts, record) or {first_reported})
        ):
            yield f"The served model changed: production reports {fact.text}."
        elif fact.kind == Fact.Kind.FALSE_PASS and fact.due < day(at):
            in_time = [each for each in records if day(each.event.at) <= fact.due or each.event.at <= decided]
            if not _measured_on(fact, in_time):
                yield f"It was not measured by {fact.due} on a false pass accepted on {day(fact.event.at)}."


def _reports_model(fact: Fact, record: Record) -> bool:
    return fact.kind == Fact.Kind.SERVED_MODEL and fact.judge_version_id == record.calibration.judge_version_id


def _reported_before(facts: Sequence[Fact], record: Record) -> set[str]:
    """For an external judge, the model that production last reported before the calibration."""
    earlier = [
        fact.text for fact in facts if _reports_model(fact, record) and fact.event_id < record.calibration.event_id
    ]
    return set(earlier[-1:])


def _clear_miss(record: Record) -> Condition | None:
    """On fewer rows than its bar asks for, a miss counts only where the whole interval misses."""
    if record.outcome != MISSED:
        return None
    assessed = record.assessment["conditions"]
    too_few = any(each["labels_needed"] and FIGURES[each["condition"]["figure"]].unit == "count" for each in assessed)
    for each in assessed:
        condition = Condition.from_dict(each["condition"])
        if each["state"] == MISSED and not (too_few and _could_hold(condition, record.result)):
            return condition
    return None


def _could_hold(condition: Condition, result: dict[str, Any]) -> bool:
    part = result["slices"][condition.slice_name][condition.slice_value] if condition.slice_name else result
    found = part["figures"][condition.figure]
    return condition.holds(found.get("ceiling" if condition.at_least else "floor", found["value"]))


def _measured_on(fact: Fact, records: Sequence[Record]) -> bool:
    frozen = FrozenRow.objects.filter(
        entry=fact.entry_id, version__in={each.calibration.set_version_id for each in records}
    )
    places = {(version, split): pk for pk, version, split in frozen.values_list("pk", "version", "split")}
    compared = RecordRow.objects.filter(kind__in=[*DISAGREEMENTS, RowKind.AGREE.value])
    return any(
        (row := places.get((each.calibration.set_version_id, each.calibration.split)))
        and compared.filter(record=each, row=row).exists()
        for each in records
    )
