"""A member's own labelling: saving, skipping and giving up."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.http import Http404

from labelling.exposure.door import unseen
from labelling.items.models import Item
from labelling.labels.counting import counted_under
from labelling.labels.models import Blind, Label
from labelling.labels.raters import rater_of
from labelling.queue.answers import Answer, checked
from labelling.queue.claiming import task_after
from labelling.queue.models import Seat, Task
from labelling.queue.openings import refresh, release, sets_in_full
from labelling.queue.people import require_person
from labelling.queue.showing import is_swapped, turned
from labelling.sets.models import Entry, Set
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team, record
from registry.rubrics.models import RubricVersion
from registry.teams.models import Membership, Project
from registry.teams.roles import Can


def task_of(actor: Membership, project: Project, pk: int) -> Task:
    """One of the member's own tasks."""
    require_person(actor, Can.LABEL, project)
    try:
        task = Task.objects.select_related("set__plan", "item", "wording").get(pk=pk)
    except Task.DoesNotExist:
        raise Http404 from None
    if task.member_id != actor.pk or task.set.project_id != project.pk:
        raise Http404
    task.set.project = project
    if task.wording_id == task.set.rubric_version_id:
        task.set.rubric_version = task.wording
    return task


def own_answers(actor: Membership, tasks: Sequence[Task]) -> dict[int, Answer]:
    """By task, the member's answers, as they saw the item."""
    if not (done := {task.pk: task for task in tasks if task.state == Task.State.DONE}):
        return {}
    own = Label.objects.filter(counted_under(lambda field: OuterRef(f"wording__{field}")), item=OuterRef("item"))
    last = Subquery(own.filter(rater__user=actor.user_id).order_by("-id").values("id")[:1])
    ids = dict(Task.objects.filter(pk__in=done).values_list("pk", last))
    labels = Label.objects.in_bulk(list(filter(None, ids.values())))
    return {
        pk: Answer(turned(done[pk], label.value), label.note, tuple(label.failed), label.borderline)
        for pk in ids
        if (label := labels.get(ids[pk]))
    }


def answer_task(actor: Membership, project: Project, pk: int, answer: Answer, only: Set | None = None) -> Task | None:
    """Save or correct the member's label, given in the order that they saw, and return their next task.

    A label that comes after its lease has run out is saved all the same. One that is sent twice is saved once.
    """
    with transaction.atomic():
        lock_team(actor.team)
        task = task_of(actor, project, pk)
        if task.state == Task.State.GIVEN_UP:
            raise Refused("You gave this task up, so it takes no label from you.")
        if (answer := checked(answer, task.wording)) != own_answers(actor, [task]).get(pk):
            answer = answer._replace(value=turned(task, answer.value))
            Task.objects.filter(pk=pk).update(state=Task.State.DONE, until=None)
            _write(actor, task.set, task.item, task.wording, answer, Blind.YES, is_swapped(task))
        return task_after(actor, task, only)


def save_label(actor: Membership, entry: Entry, answer: Answer, blind: Blind) -> Label:
    """Save a member's label that comes from elsewhere than the queue. One declared blind is still checked."""
    require_person(actor, Can.LABEL, entry.set.project)
    with transaction.atomic():
        lock_team(actor.team)
        target = sets_in_full().get(pk=entry.set_id)
        return _write(actor, target, entry.item, target.rubric_version, checked(answer, target.rubric_version), blind)


def _write(
    actor: Membership,
    target: Set,
    item: Item,
    wording: RubricVersion,
    answer: Answer,
    blind: Blind,
    swapped: bool = False,
) -> Label:
    note = {"note": answer.note} | ({"swapped": True} if swapped else {})
    with record(actor, "label.saved") as change:
        label = Label(
            item=item,
            rubric_version=wording,
            rater=rater_of(actor),
            value=answer.value,
            blind=(blind if unseen(actor, target.rubric_id, None, [item.origin]) else Blind.NO).value,
            borderline=answer.borderline,
            failed_json=canonical(answer.failed) if answer.failed else "",
            content=canonical(note) if answer.note else "",
        )
        change.add(label)
        change.about(target)
        refresh(target, item.pk)
    return label


def skip_task(actor: Membership, project: Project, pk: int, only: Set | None = None) -> Task | None:
    """Leave a task to others, or for later, and return the next."""
    with transaction.atomic():
        lock_team(actor.team)
        task = task_of(actor, project, pk)
        if task.state in (Task.State.HELD, Task.State.LAPSED):
            release(task.set, [task], Task.State.SKIPPED)
        return task_after(actor, task, only)


def give_up_task(actor: Membership, project: Project, pk: int) -> None:
    """The item is then no longer withheld from the member, and never handed to them again under this wording."""
    with record(actor, "task.given_up") as change:
        task = task_of(actor, project, pk)
        if task.state in (Task.State.DONE, Task.State.GIVEN_UP):
            raise Refused(f"This task is {task.get_state_display().lower()} already.")
        release(task.set, [task], Task.State.GIVEN_UP)
        change.about(task.set, what="one row")


def give_up_set(actor: Membership, target: Set) -> None:
    """Hand back what the member holds in a set, and take their name off it."""
    require_person(actor, Can.LABEL, target.project)
    with record(actor, "task.given_up") as change:
        held = list(target.tasks.filter(member=actor, until__isnull=False))
        if not target.seats.filter(member=actor, named=True).update(named=False) and not held:
            raise Refused("You hold no task in this set, and aren't named to label it.")
        release(sets_in_full().get(pk=target.pk), held, Task.State.LAPSED)
        change.about(target, what="all their rows")


def take_up(actor: Membership, target: Set, skipped: bool = False, seen: bool = False) -> None:
    """Put back in the member's queue the rows that they skipped, or those whose labels or verdicts they have seen."""
    require_person(actor, Can.LABEL, target.project)
    with transaction.atomic():
        lock_team(actor.team)
        if skipped:
            actor.tasks.filter(set__rubric=target.rubric_id, state=Task.State.SKIPPED).update(state=Task.State.LAPSED)
            actor.seats.filter(set__rubric=target.rubric_id).update(cursor=0)
        if seen:
            Seat.objects.update_or_create(member=actor, set=target, defaults={"cursor": 0, "anyway": True})
