"""What has happened since a record that makes it a poor guide to the judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from calibration.bars.models import BarVersion
from calibration.decisions.models import Fact
from calibration.records.models import DISAGREEMENTS, Record
from calibration.stats.bars import MISSED, Condition, assess
from calibration.stats.catalogue import FIGURES
from calibration.stats.rows import RowKind
from labelling.items.splits import Split
from labelling.sets.models import FrozenRow
from registry.history.bulk import among


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def spoken(when: datetime | str) -> str:
    """A day as the pages write it."""
    moment = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{moment.day} {moment:%b %Y}"


def served_models(record: Record) -> set[str]:
    return set((record.summary["usage"] or {}).get("served_models", ()))


def doubts_from_records(record: Record, since: Sequence[Record]) -> Iterator[str]:
    """`since` are the records that were started or finished after it."""
    calibration = record.calibration
    for later in since:
        if later.calibration.number > calibration.number and (other := served_models(later) - served_models(record)):
            yield f"The served model changed: {', '.join(sorted(other))} answered in {str(later.calibration).lower()}."
        if later.calibration.split != Split.DIAGNOSTIC and (miss := _miss(later, calibration.bar_version)):
            yield f"{later.calibration} missed a condition: “{miss}”."


def doubts_from_facts(record: Record, facts: Sequence[Fact]) -> Iterator[str]:
    for fact in facts:
        if fact.kind == Fact.Kind.SCOPE_CHANGED and fact.event_id > record.calibration.event_id:
            yield f"The product's scope changed on {spoken(fact.event.at)}: {fact.text}"
    if reported := [fact for fact in facts if fact.kind == Fact.Kind.SERVED_MODEL]:
        before = [fact.text for fact in reported if fact.event_id < record.calibration.event_id]
        # An external judge's record names no model. Production's last report before it does, or else its first.
        known = served_models(record) or {before[-1] if before else reported[0].text}
        for fact in reported[len(before) :]:
            if fact.text not in known:
                yield f"The served model changed: production reports {fact.text}."


def missed_deadlines(overdue: Sequence[Fact], records: Sequence[Record], decided: datetime) -> Iterator[str]:
    """Of accepted false passes. A record counts if it came by the deadline, or before the decision."""
    written = dict(Record.objects.filter(pk__in=[each.pk for each in records]).values_list("pk", "event__at"))
    # Given the versions too, SQLite would read all their rows.
    frozen = FrozenRow.objects.filter(entry__in=among([fact.entry_id or 0 for fact in overdue]))
    places: defaultdict[tuple[int, str], dict[int | None, int]] = defaultdict(dict)
    for version, split, entry, row in frozen.values_list("version", "split", "entry", "pk"):
        places[version, split][entry] = row
    missed = list(overdue)
    for each in records:
        rows, at = places[each.calibration.set_version_id, each.calibration.split], written[each.pk]
        in_time = [fact for fact in missed if fact.entry_id in rows and (day(at) <= fact.due or at <= decided)]
        if in_time:
            compared = _compared(each, [rows[fact.entry_id] for fact in in_time])
            met = {fact.pk for fact in in_time if rows[fact.entry_id] in compared}
            missed = [fact for fact in missed if fact.pk not in met]
    for fact in missed:
        yield f"It was not measured by {spoken(fact.due)} on a false pass accepted on {spoken(fact.event.at)}."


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


def _compared(record: Record, rows: list[int]) -> set[int]:
    """Which of these frozen rows. It reads the whole record, so ask about all at once."""
    compared = record.rows.filter(kind__in=[*DISAGREEMENTS, RowKind.AGREE.value], row__in=among(rows))
    return set(compared.values_list("row", flat=True))
