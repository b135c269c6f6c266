"""What waits for one member, counted. The labelling page itself counts nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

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


def _tasks(member: Membership, state: str) -> Exists:
    own = Task.objects.filter(member=member, state=state)
    return Exists(own.filter(item=OuterRef("item"), wording=OuterRef("set__rubric_version")))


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
    # Each further count costs a look-up for every opening, so it is made only where it can find something.
    counts, skipped = {"rows": Count("id")}, _tasks(member, Task.State.SKIPPED)
    if any(state == Task.State.SKIPPED for _, state in states):
        counts["skipped"] = Count("id", filter=Q(skipped))
    exposures, origin = Exposure.objects.filter(user=member.user_id), OuterRef("item__origin")
    if exposures.filter(rubric__in={target.rubric_id for target in sets}).exists():
        seen = Exists(exposures.filter(rubric=OuterRef("set__rubric"), first__lte=origin, last__gte=origin))
        counts["seen"] = Count("id", filter=Q(~Q(set__in=anyway), ~skipped, seen))
    found = {each["set"]: each for each in waiting.values("set").annotate(**counts)}

    def backlog(target: Set) -> Backlog:
        rows, seen, skipped = (found.get(target.pk, {}).get(name, 0) for name in ("rows", "seen", "skipped"))
        holding = (target.pk, Task.State.HELD) in states
        return Backlog(target, rows - seen - skipped, seen, skipped, target.pk in named, holding)

    return list(map(backlog, sets))


def backlog_in(member: Membership, target: Set) -> Backlog:
    return _count(member, [target])[0]


def backlogs(member: Membership, project: Project | None = None) -> list[Backlog]:
    found = _count(member, list(open_sets(member, project)))
    return [each for each in found if each.rows or each.seen or each.skipped or each.holding]
