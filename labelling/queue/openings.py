"""Keeping each set's openings in step with its rows and labels.

The queue's own changes call `refresh`. Whatever else changes a set is found in the history by `catch_up`, so an
import neither knows of the queue nor waits for it.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from labelling.items.models import Item
from labelling.labels.counting import Opinions, State, counted_versions, opinions_on
from labelling.labels.models import Adjudication, Blind, Label
from labelling.queue.models import Opening, Plan, Task
from labelling.queue.people import labellers_in
from labelling.sets.models import Entry, Set
from labelling.sets.services import move_to, wording_for
from registry.history import bulk
from registry.history.chain import head_of, lock_team
from registry.history.models import Event
from registry.prepared import prepared
from registry.teams.models import Membership, Team
from registry.teams.roles import Can

_ROUTINE = ("label.saved", "label.adjudicated", "labels.asked", "task.given_up", "exposure.recorded", "run.progressed")
_OF_ROWS, _OF_SETS = {"item", "sample", "label", "adjudication"}, {"carryover", "rubricversion", "erasure"}
"""The tables of evidence that bear on openings: on those of the rows that they name, or on any."""
_MOST_TO_FOLLOW = 20_000
"""Rows of evidence. Beyond this, a small set is quicker read whole."""
_COLUMNS = ("item_id", "missing", "asked")
_GLANCE = 50
_SETTLED = (State.ADJUDICATED, State.SET_ASIDE)
READABLE = Q(item__content__isnull=False, item__fingerprint__gt="")
"""The entries that can be labelled: their item came with text, and it has not been erased."""


def planned(plan: Plan, entry_id: int) -> int:
    # Steps of 61 visit all of 0 to 99, and spread the overlap evenly along the set.
    return plan.per_row if entry_id * 61 % 100 < plan.overlap else min(plan.per_row, 1)


def missing(plan: Plan, entry_id: int, opinions: Opinions, asked: int) -> int:
    waits_for_new_wording = opinions.sent_back_under == plan.wording_id
    wanted = 0 if opinions.ruling or waits_for_new_wording else planned(plan, entry_id)
    return max(0, max(wanted, asked) - opinions.independent)


@prepared
def _kinds_after(team: Any, number: Any) -> Any:
    return Event.objects.filter(team=team, number__gt=number).values_list("kind")[:_GLANCE]


@prepared
def _entries_of(item: Any, rubric: Any) -> Any:
    entries = Entry.objects.filter(item=item, set__rubric=rubric).annotate(readable=READABLE)
    return entries.values_list("pk", "set", "readable", "opening", "opening__missing", "opening__asked")


def _current_plan(target: Set) -> Plan | None:
    """The plan, where a glance at the history shows that its openings are up to date."""
    return target.plan if _is_planned(target) and _is_quiet(target.project.team_id, target.plan.synced) else None


def _is_planned(target: Set) -> bool:
    return hasattr(target, "plan") and target.plan.wording_id == target.rubric_version_id


def _is_quiet(team_id: int, since: int) -> bool:
    kinds = [kind for (kind,) in _kinds_after(team_id, since)]
    return len(kinds) < _GLANCE and all(kind in _ROUTINE for kind in kinds)


def plan_as_read(reader: Membership, target: Set) -> tuple[Plan, int]:
    """The plan and its number of openings. For an auditor, who changes nothing, they are worked out and not stored."""
    if plan := catch_up(target) if reader.can(Can.LABEL) else _current_plan(target):
        return plan, target.openings.count()
    plan = Plan.objects.filter(set=target).first() or Plan(set=target)
    _work_out_defaults(target, plan)
    return plan, len(_due(target, plan, target.entries.all()))


def catch_up(target: Set) -> Plan:
    """The set's plan, with its openings up to date."""
    if plan := _current_plan(target):
        return plan
    team = target.project.team
    with transaction.atomic():
        lock_team(team)
        target.refresh_from_db(fields=["rubric_version", "fields"])
        target.plan = plan = Plan.objects.get_or_create(set=target)[0]
        if not _is_planned(target):
            rebuild(target, plan)
        elif news := [event for event in _news(team, plan.synced) if event.project_id in (None, target.project_id)]:
            rebuild(target, plan, _touched(target, news))
        plan.synced, _ = head_of(team)
        plan.save()
    return plan


def catch_up_all(team: Team, sets: Sequence[Set]) -> None:
    """The same for many sets, from one reading of the history. Only a set that must be rebuilt adds queries."""
    known = list(filter(_is_planned, sets))
    behind = set(sets) - set(known)
    if known and not _is_quiet(team.pk, since := min(target.plan.synced for target in known)):
        # The head is read first, so that no event can slip in unread below it.
        head, _ = head_of(team)
        latest = {event.project_id: event.number for event in _news(team, since)}
        behind |= {target for target in known if _is_behind(target, latest)}
        current = [target for target in known if target not in behind]
        Plan.objects.filter(set__in=current, synced__lt=head).update(synced=head)
        for target in current:
            target.plan.synced = max(target.plan.synced, head)
    for target in filter(behind.__contains__, sets):
        catch_up(target)


def _news(team: Team, since: int) -> Iterator[Event]:
    """The events that bear on openings: those of a project, and with no project those on the team's members."""
    later = team.events.filter(Q(project__isnull=False) | Q(kind__startswith="member."), number__gt=since)
    for event in later.exclude(kind__in=_ROUTINE).order_by("number").iterator():
        if event.project_id is None or _tables(event) & (_OF_ROWS | _OF_SETS):
            yield event


def _tables(event: Event) -> set[str]:
    return set(event.entry["evidence"]["tables"])


def _is_behind(target: Set, latest: dict[int | None, int]) -> bool:
    return max(latest.get(target.project_id, 0), latest.get(None, 0)) > target.plan.synced


def _touched(target: Set, news: list[Event]) -> list[int] | None:
    """The entries that these events added, corrected or labelled. None where the whole set is to be read."""
    if any(event.project_id is None or _tables(event) & _OF_SETS for event in news):
        return None
    if sum(event.entry["evidence"]["count"] for event in news) > _MOST_TO_FOLLOW:
        return None
    events = bulk.among([event.pk for event in news])
    items = [
        *Item.objects.filter(event__in=events).values_list("pk", flat=True),
        *Label.objects.filter(event__in=events).values_list("item", flat=True),
        *Adjudication.objects.filter(event__in=events).values_list("item", flat=True),
    ]
    # Given the set too, SQLite would read all its entries.
    holders = Entry.objects.filter(item__in=bulk.among(items)).values_list("pk", "set")
    # An entry comes with a sample of its own event, so the new ones are those after the last with an older sample.
    older = target.entries.filter(sample__event__lt=news[0].pk).order_by("-id").values_list("pk", flat=True)
    added = target.entries.filter(pk__gt=older.first() or 0).values_list("pk", flat=True)
    return [*added, *(pk for pk, holder in holders if holder == target.pk)]


def rebuild(target: Set, plan: Plan, only: list[int] | None = None) -> None:
    """Call it with the team locked, and save the plan. `only` names the entries that may have changed."""
    if (wording := wording_for(target)) != target.rubric_version:
        move_to(target, wording)
    target.seats.exclude(member__in=labellers_in(target.project.team)).delete()
    if plan.wording_id != wording.pk:
        target.seats.update(cursor=0)
    entries = target.entries.all()
    if not _work_out_defaults(target, plan) and only is not None:
        entries = Entry.objects.filter(pk__in=bulk.among(only))
    due = _due(target, plan, entries)
    openings = entries.filter(opening__isnull=False).values_list("pk", *(f"opening__{name}" for name in _COLUMNS))
    stored = {row[0]: row[1:] for row in openings}
    for batch in bulk.in_batches([pk for pk, opening in stored.items() if due.get(pk) != opening]):
        Opening.objects.filter(entry__in=batch).delete()
    new = sorted(pk for pk, opening in due.items() if stored.get(pk) != opening)
    columns = {name: [due[pk][place] for pk in new] for place, name in enumerate(_COLUMNS)}
    bulk.insert_columns(Opening, set_id=target.pk, entry_id=new, **columns)
    bulk.tell_planner(Opening, len(new))


def _work_out_defaults(target: Set, plan: Plan) -> bool:
    """Says whether they have changed."""
    before = plan.wording_id, plan.per_row
    plan.wording = target.rubric_version
    plan.per_row = min(2, labellers_in(target.project.team).count()) if plan.labels is None else plan.labels
    return (plan.wording_id, plan.per_row) != before


def _due(target: Set, plan: Plan, entries: QuerySet[Entry]) -> dict[int, tuple[int, int, int]]:
    """By entry, the `_COLUMNS` of each opening."""
    short = entries.filter(READABLE, votes__lt=plan.per_row).exclude(state__in=_SETTLED)
    due = {pk: (item, planned(plan, pk) - votes, 0) for pk, item, votes in short.values_list("pk", "item", "votes")}
    unusual = list(entries.filter(_beyond_their_tally(target), READABLE).values_list("pk", "item", "opening__asked"))
    opinions = opinions_on(target.rubric_version, [item for _, item, _ in unusual])
    for pk, item, asked in unusual:
        due[pk] = (item, missing(plan, pk, opinions[item], asked or 0), asked or 0)
    return {pk: opening for pk, opening in due.items() if opening[1] > 0}


def _beyond_their_tally(target: Set) -> Q:
    """The entries whose count of votes doesn't say what they lack."""
    counted = Q(item=OuterRef("item"), rubric_version__in=counted_versions(target.rubric_version))
    return (
        Q(opening__asked__gt=0)
        | Exists(Label.objects.filter(counted, blind=Blind.NO))
        | Exists(Adjudication.objects.filter(counted, kind=Adjudication.Kind.RELABEL))
    )


def refresh(target: Set, item_id: int) -> None:
    """Bring an item's tallies and openings up to date in every set on the rubric, with the team locked.

    An opening that is no nearer to being filled goes to the back, where those who passed it by will meet it again.
    """
    for pk, set_id, readable, opening, before, asked in _entries_of(item_id, target.rubric_id):
        holder = target if set_id == target.pk else sets_in_full().get(pk=set_id)
        opinions = opinions_on(holder.rubric_version, [item_id])[item_id]
        Entry.objects.filter(pk=pk).update(**opinions.tally(holder.rubric_version.scale)._asdict())
        plan = getattr(holder, "plan", None)
        lack = missing(plan, pk, opinions, asked or 0) if plan and readable else 0
        if opening and 0 < lack < before:
            Opening.objects.filter(pk=opening).update(missing=lack)
            continue
        if opening:
            Opening(pk=opening).delete()
        if lack:
            Opening.objects.create(set=holder, entry_id=pk, item_id=item_id, missing=lack, asked=asked or 0)


def sets_in_full() -> QuerySet[Set]:
    return Set.objects.select_related("rubric_version", "plan")


def release(target: Set, tasks: Sequence[Task], state: Task.State) -> None:
    for task in tasks:
        task.state, task.until = state, None
        task.save(update_fields=["state", "until"])
        refresh(target, task.item_id)


def reclaim(target: Set) -> bool:
    """Take back the tasks that were abandoned, or whose holders may no longer label. Says whether there were any."""
    gone = Q(until__lte=timezone.now()) | ~Q(member__in=labellers_in(target.project.team))
    lapsed = list(target.tasks.filter(gone, until__isnull=False))
    release(target, lapsed, Task.State.LAPSED)
    return bool(lapsed)
