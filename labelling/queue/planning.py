"""Asking for labels: on a whole set, or on given rows."""

from collections.abc import Sequence

from labelling.labels.counting import opinions_on
from labelling.queue.models import MOST_LABELS, Opening, Plan, Seat, Task
from labelling.queue.openings import READABLE, catch_up, missing, rebuild, release
from labelling.queue.people import labellers_in
from labelling.sets.models import Entry, Set
from registry.errors import Refused
from registry.history.bulk import in_batches
from registry.history.chain import head_of, record
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can


def plan_labelling(
    actor: Membership,
    target: Set,
    labels: int | None = None,
    overlap: int = 100,
    people: Sequence[Membership] = (),
    hidden: list[str] | None = None,
    pair: Sequence[str] = (),
) -> Plan:
    """Ask for `labels` on `overlap` percent of the rows and for one on the others, from `people` or from anyone."""
    require(actor, Can.EDIT, target.project)
    if not 0 <= (labels or 0) <= MOST_LABELS:
        raise Refused(f"Ask for 0 to {MOST_LABELS} labels a row.", "labels")
    if not 1 <= overlap <= 100:
        raise Refused("The share is a percentage from 1 to 100.", "overlap")
    for field, names in (("hidden", hidden or []), ("pair", pair)):
        if not set(names) <= set(target.fields):
            raise Refused(f"Choose among the set's fields: {', '.join(target.fields)}.", field)
    if pair and (len(pair) != 2 or len(set(pair) - set(hidden or [])) != 2):
        raise Refused("A pair is two different fields, neither of them hidden.", "pair")
    if hidden and set(hidden) == set(target.fields):
        raise Refused("Raters must see at least one field.", "hidden")
    people = list(dict.fromkeys(people))
    with record(actor, "labels.planned") as change:
        if not set(people) <= set(labellers_in(actor.team)):
            raise Refused("Name only members of the team who may label.", "people")
        target.refresh_from_db()
        target.plan = plan = Plan.objects.get_or_create(set=target)[0]
        plan.labels, plan.overlap, plan.named_only = labels, overlap, bool(people)
        plan.hidden, plan.pair = hidden, list(pair)
        rebuild(target, plan)
        if people and len(people) < plan.per_row:
            raise Refused(f"{plan.per_row} labels a row take as many people. Name more, or ask for fewer.", "people")
        plan.synced, _ = head_of(actor.team)
        plan.save()
        target.seats.update(named=False, cursor=0)
        for member in people:
            Seat.objects.update_or_create(member=member, set=target, defaults={"named": True})
        if people:
            release(
                target, list(target.tasks.filter(until__isnull=False).exclude(member__in=people)), Task.State.LAPSED
            )
        change.about(target, labels=plan.per_row, overlap=overlap, people=", ".join(map(str, people)) or "anyone")
    return plan


def ask_for_labels(actor: Membership, target: Set, entries: Sequence[Entry], more: int = 1) -> None:
    """Ask anyone who hasn't labelled or seen these rows for `more` blind labels each, even on adjudicated rows.

    Asking again before they have come adds nothing, and neither does asking on a row with no text.
    """
    require(actor, Can.EDIT, target.project)
    if not 1 <= more <= MOST_LABELS:
        raise Refused(f"Ask for 1 to {MOST_LABELS} more labels.", "more")
    if not entries or any(entry.set_id != target.pk for entry in entries):
        raise Refused("Choose one row of this set or more.", "rows")
    with record(actor, "labels.asked") as change:
        target.refresh_from_db()
        plan = catch_up(target)
        for batch in in_batches(sorted({entry.pk for entry in entries})):
            items = dict(Entry.objects.filter(READABLE, pk__in=batch).values_list("pk", "item"))
            opinions = opinions_on(target.rubric_version, list(items.values()))
            openings = []
            for pk, item in items.items():
                asked = opinions[item].independent + more
                lack = missing(plan, pk, opinions[item], asked)
                openings.append(Opening(set=target, entry_id=pk, item_id=item, missing=lack, asked=asked))
            Opening.objects.filter(entry__in=batch).delete()
            Opening.objects.bulk_create(openings)
        change.about(target, rows=len(entries))
