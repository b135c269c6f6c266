"""A probe's calls, and the fields that each of them shows the judge."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from calibration.probes.altering import altered
from calibration.probes.kinds import DESIGNS
from calibration.probes.models import Probe
from calibration.records.models import RecordRow
from calibration.runs.models import ORDINARY, SWAPPED
from calibration.runs.runner import Alter, calls_for
from calibration.runs.verdicts import Call


def rows_asked(probe: Probe) -> QuerySet[RecordRow]:
    return RecordRow.objects.filter(pk__in=probe.row_ids).order_by("id")


def in_order(variant: str, order: str) -> str:
    return variant if order == ORDINARY else f"{variant}/{SWAPPED}"


def calls_of(probe: Probe) -> list[Call]:
    items = list(rows_asked(probe).values_list("row__item", flat=True))
    return [
        call._replace(variant=in_order(variant, call.variant))
        for call in calls_for(probe.record.calibration.judge_version, items)
        for variant in DESIGNS[probe.kind].variants
    ]


def alteration(probe: Probe) -> Alter:
    verdicts = dict(rows_asked(probe).values_list("row__item", "value"))
    scale, answers = probe.record.calibration.scale, probe.options.get("answers", ())

    def alter(call: Call, fields: dict[str, Any]) -> Mapping[str, Any]:
        return altered(probe.kind, call.variant.partition("/")[0], scale, verdicts[call.item], fields, answers)

    return alter
