"""A set's rows as a member may see them."""

from collections.abc import Collection, Iterable
from typing import Any

import django_filters
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import StrIndex

from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.items.splits import Split
from labelling.labels.counting import State, opinions_on
from labelling.labels.models import Adjudication, Label
from labelling.sets.models import Entry, FrozenRow, Sampling, Set, SetVersion
from registry.history.canonical import canonical

CONTESTED = Q(state__in=(State.DISPUTED, State.ADJUDICATED, State.SET_ASIDE), votes__gt=1)


def with_slice[Rows: QuerySet[Any]](rows: Rows, pair: str) -> Rows:
    """`pair` is a slice's field and value, as `language=de`."""
    field, _, value = pair.partition("=")
    # `contains` ignores letter case on SQLite.
    return rows.alias(found=StrIndex("slices_json", Value(canonical({field: value})[1:-1]))).filter(found__gt=0)


class EntryFilter(django_filters.FilterSet):
    q = django_filters.CharFilter(method="search", label="Search")
    split = django_filters.ChoiceFilter(choices=Split.choices, empty_label="Any split")
    state = django_filters.ChoiceFilter(choices=State.choices, empty_label="Any state")
    sampled = django_filters.ChoiceFilter(
        "sample__method", choices=Sampling.choices, empty_label="In any way", label="Chosen"
    )
    slice = django_filters.CharFilter(method="in_slice", help_text="A slice's field and value, as `language=de`.")
    differing = django_filters.BooleanFilter(method="contested", help_text="Rows that are or were in dispute.")
    reference = django_filters.CharFilter(label="Reference label")

    def contested(self, entries: QuerySet[Entry], name: str, wanted: bool) -> QuerySet[Entry]:
        return entries.filter(CONTESTED if wanted else ~CONTESTED)

    def in_slice(self, entries: QuerySet[Entry], name: str, pair: str) -> QuerySet[Entry]:
        return with_slice(entries, pair)

    def search(self, entries: QuerySet[Entry], name: str, words: str) -> QuerySet[Entry]:
        stored = canonical(words)[1:-1]
        return entries.filter(
            Q(item__key=words) | Q(item__content__icontains=stored) | Q(slices_json__icontains=stored)
        )


def entries_of(door: Door, target: Set) -> QuerySet[Entry]:
    return door.admit(target.entries.order_by("id")).prefetch_related("item", "sample")


def note_states(door: Door, entries: Iterable[Entry]) -> None:
    """To someone who has labelled a row, its state tells what the others said, so a later correction isn't blind."""
    shared = {each.item_id: each.item.origin for each in entries if each.votes > 1}
    own = Label.objects.filter(item__in=shared, rater__user=door.actor.user_id, rubric_version__rubric=door.rubric)
    door.note({Shown.LABELS: {shared[item] for item in own.values_list("item", flat=True)}})


def guard_versions(door: Door, target: Set, versions: Iterable[SetVersion]) -> None:
    """A version's counts of labels, less the rows in sight, would give away a row that the reader is to label."""
    withheld = door.owes(target.entries.filter(frozen_rows__isnull=False))
    for version in versions:
        version.withheld = withheld


def wants_labels(query: Any) -> bool:
    """A filter on the reference label gives it away, so it counts as asking for the labels."""
    return query.get("labels") == "true" or bool(query.get("reference"))


def opinions_by_id(
    labels: Collection[int], rulings: Collection[int]
) -> tuple[dict[int, Label], dict[int, Adjudication]]:
    return (
        Label.objects.select_related("rater__user").in_bulk(labels),
        Adjudication.objects.select_related("event__actor").in_bulk(rulings),
    )


def with_labels(door: Door, target: Set, entries: Iterable[Entry]) -> list[Any]:
    """Give each entry `given` (the labels that count) and `ruling`, and record that they were shown."""
    shown: list[Any] = list(entries)
    opinions = opinions_on(target.rubric_version, [entry.item_id for entry in shown])
    labels, rulings = opinions_by_id(
        [vote.id for each in opinions.values() for vote in each.votes.values()],
        [each.ruling.id for each in opinions.values() if each.ruling],
    )
    for entry in shown:
        each = opinions[entry.item_id]
        entry.given, entry.ruling = (
            [labels[vote.id] for vote in each.votes.values()],
            each.ruling and rulings[each.ruling.id],
        )
    door.note({Shown.LABELS: of_others(door, shown)})
    return shown


def with_frozen_labels(rows: Iterable[FrozenRow]) -> list[Any]:
    """The same for frozen rows. The caller notes them at the door."""
    shown: list[Any] = list(rows)
    labels, rulings = opinions_by_id(
        [label[0] for row in shown for label in row.labels],
        [row.adjudication_id for row in shown if row.adjudication_id],
    )
    for row in shown:
        row.given, row.ruling = [labels[label[0]] for label in row.labels], rulings.get(row.adjudication_id)
    return shown


def of_others(door: Door, shown: list[Any]) -> set[int]:
    """The origins of the rows that carry somebody else's opinion."""
    reader = door.actor.user_id
    return {row.item.origin for row in shown if row.ruling or any(label.rater.user_id != reader for label in row.given)}


def superseded_opinions(door: Door, entry: Any) -> list[Label | Adjudication]:
    """Opinions that no longer count: changed since, or given on earlier text or under earlier wording."""
    item = entry.item
    earlier = Q(item__project=item.project_id, item__key=item.key, rubric_version__rubric=door.rubric)
    found: list[Label | Adjudication] = [
        *Label.objects.filter(earlier).select_related("rater__user", "event", "rubric_version"),
        *Adjudication.objects.filter(earlier).select_related("event__actor", "rubric_version"),
    ]
    found = [opinion for opinion in found if opinion not in (*entry.given, entry.ruling)]
    if any(not isinstance(each, Label) or each.rater.user_id != door.actor.user_id for each in found):
        door.note({Shown.LABELS: [item.origin]})
    return sorted(found, key=lambda opinion: -opinion.event_id)
