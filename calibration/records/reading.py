"""A record's rows as a member may see them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import django_filters
from django.db.models import QuerySet, Value
from django.db.models.functions import StrIndex

from calibration.records.models import DISAGREEMENTS, Doubt, Record, RecordRow
from calibration.runs.models import Verdict
from calibration.stats.rows import RowKind
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.sets.reading import of_others, with_frozen_labels
from registry.history.canonical import canonical


class Kind(NamedTuple):
    heading: str
    one: str = ""
    includes: tuple[str, ...] = ()


KINDS = {
    "disagreements": Kind("Disagreements", includes=DISAGREEMENTS),
    "compared": Kind("Compared rows", includes=(*DISAGREEMENTS, RowKind.AGREE.value)),
    RowKind.FALSE_PASS.value: Kind("False passes", "a false pass"),
    RowKind.FALSE_FAIL.value: Kind("False fails", "a false fail"),
    RowKind.DISAGREE.value: Kind("Other disagreements", "the judge and people differ"),
    RowKind.AGREE.value: Kind("Agreements", "the judge and people agree"),
    RowKind.UNJUDGED.value: Kind("No verdict", "no verdict"),
    RowKind.UNRESOLVED.value: Kind("No reference label", "no reference label"),
    RowKind.UNLABELLED.value: Kind("Not labelled", "not labelled"),
}


class RowFilter(django_filters.FilterSet):
    kind = django_filters.ChoiceFilter(
        method="of_kind", choices=[(key, kind.heading) for key, kind in KINDS.items()], empty_label="All rows"
    )
    reference = django_filters.CharFilter(label="The reference label")
    value = django_filters.CharFilter(label="The judge's verdict")
    doubt = django_filters.ChoiceFilter(choices=Doubt.choices)
    outcome = django_filters.CharFilter()
    slice = django_filters.CharFilter(method="in_slice", help_text="A slice field. Give `slice_value` too.")
    slice_value = django_filters.CharFilter(method="read_with_slice")
    group = django_filters.CharFilter("row__group")

    def of_kind(self, rows: QuerySet[RecordRow], name: str, kind: str) -> QuerySet[RecordRow]:
        return rows.filter(kind__in=KINDS[kind].includes or [kind])

    def in_slice(self, rows: QuerySet[RecordRow], name: str, field: str) -> QuerySet[RecordRow]:
        pair = canonical({field: self.form.cleaned_data.get("slice_value", "")})[1:-1]
        # `contains` ignores letter case on SQLite.
        found = StrIndex("row__slices_json", Value(pair)) + StrIndex("derived_json", Value(pair))
        return rows.alias(found=found).filter(found__gt=0)

    def read_with_slice(self, rows: QuerySet[RecordRow], name: str, value: str) -> QuerySet[RecordRow]:
        return rows


def rows_of(door: Door, record: Record) -> QuerySet[RecordRow]:
    rows = door.admit(RecordRow.objects.filter(record=record).order_by("id"), "row__entry__")
    return rows.prefetch_related("row__item", "row__sample", "verdict")


def with_details(door: Door, record: Record, rows: Iterable[RecordRow]) -> list[Any]:
    """Give each row its labels, `fields` and `calls`, and record that they were shown."""
    shown: list[Any] = list(rows)
    calibration = record.calibration
    frozen = with_frozen_labels(each.row for each in shown)
    calls: defaultdict[int, list[Verdict]] = defaultdict(list)
    verdicts = calibration.run.verdicts.filter(item__in=[row.item_id for row in frozen], id__lte=record.last_verdict)
    for verdict in verdicts.order_by("variant", "repeat", "attempt"):
        calls[verdict.item_id].append(verdict)
    for each in shown:
        each.fields, each.calls = each.row.item.fields_in(calibration.set_version.set.fields), calls[each.row.item_id]
    judged = {each.row.item.origin for each in shown if each.calls}
    door.note({Shown.LABELS: of_others(door, frozen), Shown.VERDICTS: judged})
    return shown
