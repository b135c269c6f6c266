"""Keeping each entry's state and reference label in step with its labels, so that no page has to count them."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from labelling.labels.counting import Tally, opinions_on
from labelling.sets.models import Entry, Set
from registry.history.bulk import in_batches


def retally(sets: QuerySet[Set], item_ids: Sequence[int]) -> None:
    """Call it in the transaction that wrote the labels, with every set on their rubric."""
    for batch in in_batches(item_ids):
        stored: defaultdict[int, list[tuple[int, int, Tally]]] = defaultdict(list)
        entries = Entry.objects.filter(item__in=batch, set__in=sets)
        for set_id, pk, item, *columns in entries.values_list("set", "pk", "item", *Tally._fields):
            stored[set_id].append((pk, item, Tally(*columns)))
        changed: defaultdict[Tally, list[int]] = defaultdict(list)
        for holder in sets.filter(pk__in=stored).select_related("rubric_version"):
            opinions = opinions_on(holder.rubric_version, [item for _, item, _ in stored[holder.pk]])
            for pk, item, before in stored[holder.pk]:
                if (now := opinions[item].tally(holder.rubric_version.scale)) != before:
                    changed[now].append(pk)
        for now, ids in changed.items():
            for some in in_batches(ids):
                Entry.objects.filter(pk__in=some).update(**now._asdict())
