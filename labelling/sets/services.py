from django.db.models import QuerySet

from labelling.exposure.door import sealed
from labelling.labels.counting import State, counted_versions, holds_since, mean_the_same
from labelling.labels.models import CarryOver
from labelling.sets.models import Entry, Set
from labelling.sets.placement import ties
from labelling.sets.tallies import retally
from registry.errors import Refused
from registry.history.bulk import in_batches
from registry.history.chain import record
from registry.history.versions import newest
from registry.rubrics.models import Rubric, RubricVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.naming import new_name
from registry.teams.roles import Can


def create_set(actor: Membership, rubric: Rubric, name: str) -> Set:
    project = rubric.project
    require(actor, Can.EDIT, project)
    with record(actor, "set.created") as change:
        named = new_name(name, project.sets)
        created = project.sets.create(rubric=rubric, rubric_version=newest(rubric.versions), **named)
        change.about(created)
    return created


def require_open(target: Set, change: str, field: str | None = None) -> None:
    if target.closed:
        raise Refused(
            f"{target} is a random sample of production, which {change} would spoil. "
            "Use another set, or draw another audit sample.",
            field,
        )


def has_labels(target: Set) -> bool:
    return target.entries.exclude(state=State.UNLABELLED).exists()


def wording_for(target: Set) -> RubricVersion:
    """The rubric version that new labels are given under. A set with no labels has no reason to stay behind."""
    last = newest(target.rubric.versions)
    return target.rubric_version if last != target.rubric_version and has_labels(target) else last


def carry_over(actor: Membership, source: RubricVersion, target: RubricVersion) -> None:
    """Declare that the rubric still means what it meant, so that labels given under `source` hold under `target`."""
    rubric = target.rubric
    require(actor, Can.EDIT, rubric.project)
    if source.scale_spec != target.scale_spec:
        raise Refused(f"The scale changed from {source.scale} to {target.scale}, so the rows need labelling again.")
    with record(actor, "labels.carried_over") as change:
        if mean_the_same(source, target):
            raise Refused(f"The labels of version {source.number} hold under version {target.number} already.")
        change.about(rubric, version=target.number)
        change.add(CarryOver(rubric_version=target, since=holds_since(source)))
        for holder in rubric.sets.filter(rubric_version__in=counted_versions(target)):
            move_to(holder, target)


def relabel(actor: Membership, target: Set) -> None:
    """Start again under the rubric's newest wording. Earlier labels stay, and no longer count in this set."""
    require(actor, Can.EDIT, target.project)
    with record(actor, "set.relabelled") as change:
        wording = newest(target.rubric.versions)
        if wording == target.rubric_version:
            raise Refused("This set is on the rubric's newest version already.")
        change.about(target, version=wording.number)
        move_to(target, wording)


def move_to(target: Set, wording: RubricVersion) -> None:
    target.rubric_version = wording
    target.save(update_fields=["rubric_version"])
    retally(Set.objects.filter(pk=target.pk), list(target.entries.values_list("item", flat=True)))


def reveal(actor: Membership, target: Set, split: str) -> None:
    """Show a sealed split's rows to the team. For every later judge version they count as tuned on."""
    require(actor, Can.EDIT, target.project)
    with record(actor, "set.revealed") as change:
        hidden = Entry.objects.filter(sealed(), set__rubric=target.rubric, split=split)
        ids = _with_their_like(hidden.filter(set=target), hidden)
        if not ids:
            raise Refused("There are no hidden rows in this split.")
        for batch in in_batches(ids):
            Entry.objects.filter(pk__in=batch).update(revealed=change.event_id)
        change.about(target, split=split, rows=len(ids))


def _with_their_like(chosen: QuerySet[Entry], among: QuerySet[Entry]) -> list[int]:
    columns = ("item__fingerprint", "item", "group")
    bonds = {tie for row in chosen.values_list(*columns) for tie in ties(*row)}
    return [pk for pk, *row in among.values_list("pk", *columns) if not bonds.isdisjoint(ties(*row))]
