"""What has happened since a record that makes it a poor guide to the judge."""

import calendar
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from calibration.decisions.models import Fact
from calibration.decisions.shelf import Card
from calibration.stats.bars import MISSED, Condition, assess
from calibration.stats.catalogue import FIGURES
from labelling.items.splits import Split

_MONTHS = list(calendar.month_abbr)


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def spoken(when: datetime | str) -> str:
    """A day as the pages write it."""
    moment = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{moment.day} {_MONTHS[moment.month]} {moment.year}"


def served_models(record: Card) -> set[str]:
    return set((record.summary["usage"] or {}).get("served_models", ()))


def doubts_from_records(record: Card, since: Sequence[Card]) -> Iterator[str]:
    """`since` are the records that were started or finished after it."""
    for later in since:
        if later.number > record.number and (other := served_models(later) - served_models(record)):
            yield f"The served model changed: {', '.join(sorted(other))} answered in {str(later).lower()}."
        if later.split != Split.DIAGNOSTIC and (miss := _miss(later, record)):
            yield f"{later} missed a condition: “{miss}”."


def doubts_from_facts(record: Card, facts: Sequence[Fact]) -> Iterator[str]:
    for fact in facts:
        if fact.kind == Fact.Kind.SCOPE_CHANGED and fact.event_id > record.event_id:
            yield f"The product's scope changed on {spoken(fact.event.at)}: {fact.text}"
    if reported := [fact for fact in facts if fact.kind == Fact.Kind.SERVED_MODEL]:
        # An external judge's record names no model, so production's report at the time of its verdicts does.
        judged = record.summary["first_judged"] or record.event_id
        known = served_models(record) or {_reports_from(reported, judged)[0].text}
        for fact in _reports_from(reported, record.event_id):
            if fact.text not in known:
                measured = f"{str(record).lower()} has verdicts of {', '.join(sorted(known))}"
                yield f"The served model changed: production reports {fact.text}, and {measured}."


def _reports_from(reported: Sequence[Fact], event: int) -> Sequence[Fact]:
    """The last one before the event, if any, and all since."""
    return reported[max(sum(fact.event_id < event for fact in reported) - 1, 0) :]


def missed_deadline(false_pass: Fact, measured: Sequence[datetime], decided: datetime) -> Iterator[str]:
    """A record counts if it came by the deadline, or before the decision."""
    if not any(day(at) <= false_pass.due or at <= decided for at in measured):
        due, accepted = spoken(false_pass.due), spoken(false_pass.event.at)
        yield f"It was not measured by {due} on a false pass accepted on {accepted}."


def _miss(later: Card, approved: Card) -> Condition | None:
    """Of its own bar or of the approval's, so that measuring against a laxer one hides nothing."""
    own = _clear_miss(later, later.assessment["conditions"])
    if own or later.bar_version_id == approved.bar_version_id or later.conditions == approved.conditions:
        return own
    return _clear_miss(later, assess(approved.conditions, later.result)["conditions"])


def _clear_miss(record: Card, assessed: list[dict[str, Any]]) -> Condition | None:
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
