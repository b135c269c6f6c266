"""Which labels count, and what they come to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import models
from django.db.models import OuterRef, Q, Subquery

from labelling.labels.models import Adjudication, Blind, CarryOver, Label
from registry.history.bulk import in_batches
from registry.history.canonical import canonical
from registry.prepared import prepared
from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import UNCLEAR, Scale


class State(models.TextChoices):
    UNLABELLED = "unlabelled"
    AGREED = "agreed", "Labelled"
    DISPUTED = "disputed", "Labels differ"
    ADJUDICATED = "adjudicated"
    SET_ASIDE = "set-aside", "Set aside"


class Vote(NamedTuple):
    id: int
    value: str
    blind: str
    borderline: bool
    failed_json: str
    content: str | None


class Ruling(NamedTuple):
    id: int
    value: str
    kind: str
    content: str | None


class Tally(NamedTuple):
    state: str
    reference: str
    votes: int


@dataclass(slots=True)
class Opinions:
    votes: dict[int, Vote] = field(default_factory=dict)
    """By rater."""
    ruling: Ruling | None = None
    sent_back_under: int | None = None
    """The id of the rubric version that the item was last sent back under."""

    @property
    def independent(self) -> int:
        """A label from someone who had seen another answer counts as a vote, but not as a second opinion."""
        return sum(vote.blind != Blind.NO for vote in self.votes.values())

    def tally(self, scale: Scale) -> Tally:
        return tally(scale, tuple(vote.value for vote in self.votes.values()), self.ruling and self.ruling.value)


@lru_cache(4096)
def tally(scale: Scale, labels: tuple[str, ...], adjudicated: str | None) -> Tally:
    reference = scale.reference(labels, adjudicated) or ""
    if adjudicated is not None:
        state = State.ADJUDICATED if reference else State.SET_ASIDE
    elif not labels:
        state = State.UNLABELLED
    else:
        state = State.AGREED if reference and len(set(labels) - {UNCLEAR}) == 1 else State.DISPUTED
    return Tally(state.value, reference, len(labels))


def note_content(note: str) -> str:
    return note and canonical({"note": note})


def holds_since(version: RubricVersion) -> int:
    """The number of the earliest rubric version whose labels hold under this one."""
    return min(version.carry_overs.values_list("since", flat=True), default=version.number)


def mean_the_same(one: RubricVersion, other: RubricVersion) -> bool:
    older, newer = sorted([one, other], key=lambda version: version.number)
    return older.rubric_id == newer.rubric_id and holds_since(newer) <= older.number


def counted_versions(version: RubricVersion) -> list[int]:
    if version.number == 1:
        return [version.pk]
    versions = RubricVersion.objects.filter(rubric=version.rubric_id, scale_spec=version.scale_spec)
    return list(versions.filter(number__range=(holds_since(version), version.number)).values_list("pk", flat=True))


def counted_under(version: Callable[[str], OuterRef]) -> Q:
    """`counted_versions` as a filter on opinions. `version` gives a field of an outer row's rubric version."""
    carried = CarryOver.objects.filter(rubric_version=OuterRef(version("id")))
    return Q(rubric_version=version("id")) | Q(
        rubric_version__rubric=version("rubric"),
        rubric_version__scale_spec=version("scale_spec"),
        rubric_version__number__lt=version("number"),
        rubric_version__number__gte=Subquery(carried.order_by("since").values("since")[:1]),
    )


@prepared
def _rulings(items: Any, versions: Any) -> Any:
    counted = Adjudication.objects.filter(item__in=items, rubric_version__in=versions)
    return counted.order_by("id").values_list("item", "event", "rubric_version", *Ruling._fields)


@prepared
def _labels(items: Any, versions: Any) -> Any:
    counted = Label.objects.filter(item__in=items, rubric_version__in=versions)
    return counted.order_by("id").values_list("item", "event", "rater", *Vote._fields)


def opinions_on(version: RubricVersion, item_ids: Sequence[int]) -> defaultdict[int, Opinions]:
    """Each item's last label from each rater, and its last adjudication. Never shown without `exposure`."""
    found: defaultdict[int, Opinions] = defaultdict(Opinions)
    versions = counted_versions(version) if item_ids else []
    for batch in in_batches(item_ids):
        sent_back: dict[int, int] = {}
        for item, event, under, *columns in _rulings(batch, versions):
            found[item].ruling = ruling = Ruling(*columns)
            if ruling.kind == Adjudication.Kind.RELABEL:
                found[item].ruling, found[item].sent_back_under, sent_back[item] = None, under, event
        for item, event, rater, *columns in _labels(batch, versions):
            if event > sent_back.get(item, 0):
                found[item].votes[rater] = Vote(*columns)
    return found
