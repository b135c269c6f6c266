"""What waits for one member, counted. The labelling page itself counts nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from labelling.exposure.door import not_within
from labelling.exposure.models import Exposure
from labelling.labels.counting import counted_under
from labelling.labels.models import Adjudication, Label
from labelling.queue.models import Opening, Task
from labelling.queue.openings import catch_up_all, sets_in_full
from labelling.sets.models import Set
from registry.teams.models import Membership, Project


class Backlog(NamedTuple):
    set: Set
    rows: int
    """Those that the queue would hand out, once nobody else holds them."""
    seen: int
    """Left out, since the member has been shown their labels or verdicts."""
    skipped: int
    named: bool
    holding: bool


def open_sets(member: Membership, project: Project | None = None) -> QuerySet[Set]:
    if project:
        return project.sets.select_related("rubric", "rubric_version", "plan").filter(archived=False).order_by("id")
    live = sets_in_full().filter(project__team=member.team, project__archived=False, archived=False)
    return live.select_related("project__team", "rubric").order_by("project__name", "id")


def _tasks(member: Membership, state: str) -> Q:
    # Correlated with each opening, this would read all the member's tasks each time.
    own = member.tasks.filter(state=state, wording=F("item__entries__set__rubric_version"))
    return Q(entry__in=own.values("item__entries"))


def _wording(field: str) -> OuterRef:
    return OuterRef(f"set__rubric_version__{field}")


def unanswered(member: Membership, *sets: Set) -> QuerySet[Opening]:
    """The openings that the member has neither labelled nor given up."""
    sent_back = Adjudication.objects.filter(
        counted_under(lambda field: OuterRef(_wording(field))),
        item=OuterRef("item"),
        kind=Adjudication.Kind.RELABEL,
        event__gt=OuterRef("event"),
    )
    own = Label.objects.filter(counted_under(_wording), ~Exists(sent_back), item=OuterRef("item"))
    answered = Exists(own.filter(rater__user=member.user_id))
    return Opening.objects.filter(~answered, ~_tasks(member, Task.State.GIVEN_UP), set__in=sets)


def _count(member: Membership, sets: Sequence[Set]) -> list[Backlog]:
    """The number of queries is the same for any number of sets."""
    catch_up_all(member.team, sets)
    seats = list(member.seats.filter(set__in=sets))
    named, anyway = {seat.set_id for seat in seats if seat.named}, {seat.set_id for seat in seats if seat.anyway}
    for_others = [target for target in sets if target.plan.named_only and target.pk not in named]
    waiting = unanswered(member, *sets).exclude(set__in=for_others, asked=0)
    own = member.tasks.filter(state__in=[Task.State.HELD, Task.State.SKIPPED])
    states = set(own.values_list("set", "state").distinct())
    skipped = Counter[int]()
    if any(state == Task.State.SKIPPED for _, state in states):
        skipped = _by_set(waiting.filter(_tasks(member, Task.State.SKIPPED)))
        waiting = waiting.filter(~_tasks(member, Task.State.SKIPPED))
    rows, seen = _fresh_and_seen(member, waiting, [target for target in sets if target.pk not in anyway])
    holding = {pk for pk, state in states if state == Task.State.HELD}
    return [
        Backlog(each, rows[each.pk], seen[each.pk], skipped[each.pk], each.pk in named, each.pk in holding)
        for each in sets
    ]


def _by_set(openings: QuerySet[Opening]) -> Counter[int]:
    return Counter(dict(openings.values_list("set").annotate(Count("id"))))


def _fresh_and_seen(member: Membership, waiting: QuerySet[Opening], blind: list[Set]) -> tuple[Counter[int], ...]:
    """In the sets that the member labels blind, what they have been shown is counted apart."""
    spans: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    exposures = Exposure.objects.filter(user=member.user_id, rubric__in={target.rubric_id for target in blind})
    for rubric, first, last in exposures.values_list("rubric", "first", "last"):
        spans[rubric].append((first, last))
    # In SQL every opening would be compared with every later span.
    exposed = {target.pk: spans[target.rubric_id] for target in blind if target.rubric_id in spans}
    origins: defaultdict[int, list[int]] = defaultdict(list)
    for pk, origin in waiting.filter(set__in=list(exposed)).values_list("set", "item__origin"):
        origins[pk].append(origin)
    fresh, seen = _by_set(waiting.exclude(set__in=list(exposed))), Counter[int]()
    for pk, found in origins.items():
        fresh[pk] = len(not_within(found, exposed[pk]))
        seen[pk] = len(found) - fresh[pk]
    return fresh, seen


def backlog_in(member: Membership, target: Set) -> Backlog:
    return _count(member, [target])[0]


def backlogs(member: Membership, project: Project | None = None) -> list[Backlog]:
    found = _count(member, list(open_sets(member, project)))
    return [each for each in found if each.rows or each.seen or each.skipped or each.holding]
