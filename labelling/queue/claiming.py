"""Handing out tasks. A claim is a lease and leaves no history. The work doesn't grow with the set."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from labelling.exposure.door import unseen
from labelling.labels.counting import opinions_on
from labelling.labels.models import Label
from labelling.queue.backlog import open_sets, unanswered
from labelling.queue.models import Opening, Seat, Task
from labelling.queue.openings import catch_up, catch_up_all, reclaim, release
from labelling.queue.people import require_person
from labelling.sets.models import Set
from registry.history.chain import lock_team
from registry.prepared import prepared
from registry.teams.models import Membership, Project
from registry.teams.roles import Can

LEASE = timedelta(minutes=30)
_DECLINING = (Task.State.HELD, Task.State.SKIPPED, Task.State.GIVEN_UP)


class _Open(NamedTuple):
    id: int
    item: int
    origin: int
    missing: int
    asked: int


_COLUMNS = ("id", "item", "item__origin", "missing", "asked")


@prepared
def _openings_of(item: Any) -> Any:
    return Opening.objects.filter(item=item).values_list("set", *_COLUMNS)


def _openings_after(count: int) -> Callable[..., list[Any]]:
    return prepared(
        lambda target, last: (
            Opening.objects.filter(set=target, id__gt=last).order_by("id").values_list(*_COLUMNS)[:count]
        )
    )


_GLANCE, _LONG_LOOK = _openings_after(4), _openings_after(1024)


@prepared
def _held_by(member: Any) -> Any:
    return Task.objects.filter(member=member, until__isnull=False).values_list("id")


@prepared
def _tasks_on(items: Any) -> Any:
    return Task.objects.filter(item__in=items).values_list("item", "member", "state", "wording", "wording__rubric")


@prepared
def _own_labels(items: Any, user: Any) -> Any:
    return Label.objects.filter(item__in=items, rater__user=user).values_list("item", "rater")


def next_task(actor: Membership, project: Project, only: Set | None = None) -> Task | None:
    """The task that the member holds, or else a new one, from one set or from any of the project's."""
    require_person(actor, Can.LABEL, project)
    # All of them, since an item's tasks in other sets are handed out with it.
    catch_up_all(actor.team, list(open_sets(actor, project)))
    with transaction.atomic():
        lock_team(actor.team)
        return _still_held(actor, project, only) or _first_free(actor, project, only)


def task_after(actor: Membership, done: Task, only: Set | None) -> Task | None:
    """Call it with the team locked. The same item under another rubric comes first, while it is fresh in mind."""
    project = done.set.project
    for set_id, *columns in _openings_of(done.item_id):
        if set_id != done.set_id and (other := open_sets(actor, project).filter(pk=set_id).first()):
            catch_up(other)
            if task := _take(actor, other, _seat(actor, other), [_Open(*columns)])[0]:
                return task
    return _still_held(actor, project, only) or _first_free(actor, project, only, done.set)


def _still_held(actor: Membership, project: Project, only: Set | None) -> Task | None:
    for task in (Task.objects.get(pk=pk) for (pk,) in _held_by(actor.pk)):
        if task.set.project_id != project.pk or (only and task.set != only):
            continue
        catch_up(task.set)
        live = task.until and task.until > timezone.now() and not task.set.archived
        wanted = unanswered(actor, task.set).filter(item=task.item_id)
        if live and task.wording_id == task.set.rubric_version_id and wanted.exists():
            task.until = timezone.now() + LEASE
            task.save(update_fields=["until"])
            return task
        release(task.set, [task], Task.State.LAPSED)
    return None


def _first_free(actor: Membership, project: Project, only: Set | None, last: Set | None = None) -> Task | None:
    if project.archived:
        return None
    first = last if last and only in (None, last) else only and open_sets(actor, project).filter(pk=only.pk).first()
    if first and not first.archived and (task := _claim(actor, first)):
        return task
    others = [] if only else _promising(actor, project)
    return next(filter(None, (_claim(actor, target) for target in others if target != first)), None)


def _promising(actor: Membership, project: Project) -> QuerySet[Set]:
    """The sets with an opening that the member has not passed, or a task that may have been abandoned."""
    catch_up_all(actor.team, list(open_sets(actor, project)))
    cursor = Coalesce(Subquery(actor.seats.filter(set=OuterRef("pk")).values("cursor")), 0)
    ahead = Opening.objects.filter(set=OuterRef("pk"), id__gt=OuterRef("cursor"))
    held = Task.objects.filter(set=OuterRef("pk"), until__isnull=False)
    return open_sets(actor, project).alias(cursor=cursor).filter(Exists(ahead) | Exists(held))


def _seat(actor: Membership, target: Set) -> Seat:
    return Seat.objects.get_or_create(member=actor, set=target)[0]


def _claim(actor: Membership, target: Set) -> Task | None:
    catch_up(target)
    seat = _seat(actor, target)
    start, look, task = seat.cursor, _GLANCE, None
    while not task:
        if openings := [_Open(*columns) for columns in look(target.pk, seat.cursor)]:
            task, seat.cursor = _take(actor, target, seat, openings)
            look = _LONG_LOOK
        elif not reclaim(target):
            break
    if seat.cursor != start:
        Seat.objects.filter(pk=seat.pk).update(cursor=seat.cursor)
    return task


def _take(actor: Membership, target: Set, seat: Seat, openings: Sequence[_Open]) -> tuple[Task | None, int]:
    """Claim the first of these that the member may label. Also returns how far they have then come."""
    last = openings[-1].id
    if target.plan.named_only and not seat.named:
        openings = [each for each in openings if each.asked]
    if not seat.anyway:
        fresh = unseen(actor, target.rubric_id, None, [each.origin for each in openings])
        openings = [each for each in openings if each.origin in fresh]
    items = [each.item for each in openings]
    holders, declined = Counter[int](), _labelled(actor, target, items)
    for item, member, state, wording, rubric in _tasks_on(items):
        holders[item] += state == Task.State.HELD and rubric == target.rubric_id
        if member == actor.pk and wording == target.rubric_version_id and state in _DECLINING:
            declined.add(item)
    for each in openings:
        if holders[each.item] < each.missing and each.item not in declined:
            lease = timezone.now() + LEASE
            task = Task(member=actor, set=target, item_id=each.item, wording=target.rubric_version, until=lease)
            task.save()
            return task, each.id
    return None, last


def _labelled(actor: Membership, target: Set, items: Sequence[int]) -> set[int]:
    """The items on which a label of the member's counts. Most have none of theirs at all, which is quicker to tell."""
    own = dict(_own_labels(items, actor.user_id))
    opinions = opinions_on(target.rubric_version, list(own))
    return {item for item, rater in own.items() if rater in opinions[item].votes}
