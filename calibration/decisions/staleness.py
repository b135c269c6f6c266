"""What has happened since a record that makes it a poor guide to the judge."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from calibration.bars.models import BarVersion
from calibration.decisions.models import Fact
from calibration.records.models import DISAGREEMENTS, Record, RecordRow
from calibration.stats.bars import MISSED, Condition, assess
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
    """`records` and `facts` are those that bear on the judge version, as they stood `at` the moment asked about."""
    calibration, known = record.calibration, served_models(record)
    for later in records:
        started_later = later.calibration.number > calibration.number
        if started_later and (other := served_models(later) - known):
            yield f"The served model changed: {', '.join(sorted(other))} answered in {str(later.calibration).lower()}."
        counts = (started_later or later.pk > record.pk) and later.calibration.split != Split.DIAGNOSTIC
        if counts and (miss := _miss(later, calibration.bar_version)):
            yield f"{later.calibration} missed a condition: “{miss}”."
    first_reported = next((fact.text for fact in facts if fact.kind == Fact.Kind.SERVED_MODEL), "")
    for fact in facts:
        is_later = fact.event_id > calibration.event_id
        if fact.kind == Fact.Kind.SCOPE_CHANGED and is_later:
            yield f"The product's scope changed on {day(fact.event.at)}: {fact.text}"
        elif (
            fact.kind == Fact.Kind.SERVED_MODEL
            and is_later
            and fact.text not in (known or _reported_before(facts, record) or {first_reported})
        ):
            yield f"The served model changed: production reports {fact.text}."
        elif fact.kind == Fact.Kind.FALSE_PASS and fact.due < day(at):
            in_time = [each for each in records if day(each.event.at) <= fact.due or each.event.at <= decided]
            if not _measured_on(fact, in_time):
                yield f"It was not measured by {fact.due} on a false pass accepted on {day(fact.event.at)}."


def _reported_before(facts: Sequence[Fact], record: Record) -> set[str]:
    """For an external judge, the model that production last reported before the calibration."""
    earlier = [
        fact.text
        for fact in facts
        if fact.kind == Fact.Kind.SERVED_MODEL and fact.event_id < record.calibration.event_id
    ]
    return set(earlier[-1:])


def _miss(later: Record, approved_under: BarVersion) -> Condition | None:
    """Of its own bar or of the approval's, so that measuring against a laxer one hides nothing."""
    own = _clear_miss(later, later.assessment["conditions"])
    if own or later.calibration.bar_version.conditions_json == approved_under.conditions_json:
        return own
    return _clear_miss(later, assess(approved_under.conditions, later.result)["conditions"])


def _clear_miss(record: Record, assessed: list[dict[str, Any]]) -> Condition | None:
    """On fewer rows than the bar asks for, a miss counts only where the whole interval misses."""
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
