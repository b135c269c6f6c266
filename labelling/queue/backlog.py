"""What waits for one member, counted. The labelling page itself counts nothing."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from labelling.exposure.models import Exposure
from labelling.labels.counting import counted_versions
from labelling.labels.models import Adjudication, Label
from labelling.queue.models import Opening, Seat, Task
from labelling.queue.openings import catch_up, sets_in_full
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
        return project.sets.select_related("rubric_version", "plan").filter(archived=False).order_by("id")
    live = sets_in_full().filter(project__team=member.team, project__archived=False, archived=False)
    return live.select_related("project__team", "rubric").order_by("project__name", "id")


def _tasks(member: Membership, target: Set, state: str) -> Exists:
    return Exists(Task.objects.filter(item=OuterRef("item"), member=member, wording=target.rubric_version, state=state))


def unanswered(member: Membership, target: Set) -> QuerySet[Opening]:
    """The openings that the member has neither labelled nor given up."""
    counted = Q(item=OuterRef("item"), rubric_version__in=counted_versions(target.rubric_version))
    sent_back = Adjudication.objects.filter(counted, kind=Adjudication.Kind.RELABEL, event__gt=OuterRef("event"))
    own = Label.objects.filter(counted, ~Exists(sent_back), rater__user=member.user_id)
    return target.openings.filter(~Exists(own), ~_tasks(member, target, Task.State.GIVEN_UP))


def backlog_in(member: Membership, target: Set) -> Backlog:
    plan = catch_up(target)
    seat = target.seats.filter(member=member).first() or Seat()
    waiting = unanswered(member, target)
    if plan.named_only and not seat.named:
        waiting = waiting.filter(asked__gt=0)
    exposures = Exposure.objects.filter(user=member.user_id, rubric=target.rubric_id)
    origin, skipped = OuterRef("item__origin"), _tasks(member, target, Task.State.SKIPPED)
    counts = {"rows": Count("id")}
    if member.tasks.filter(set=target, state=Task.State.SKIPPED).exists():
        counts["skipped"] = Count("id", filter=Q(skipped))
    if not seat.anyway and exposures.exists():
        counts["seen"] = Count("id", filter=Q(~skipped, Exists(exposures.filter(first__lte=origin, last__gte=origin))))
    found = {"seen": 0, "skipped": 0} | waiting.aggregate(**counts)
    found["rows"] -= found["seen"] + found["skipped"]
    holding = member.tasks.filter(set=target, until__isnull=False).exists()
    return Backlog(target, named=seat.named, holding=holding, **found)


def backlogs(member: Membership, project: Project | None = None) -> list[Backlog]:
    found = (backlog_in(member, target) for target in open_sets(member, project))
    return [each for each in found if each.rows or each.seen or each.skipped or each.holding]
