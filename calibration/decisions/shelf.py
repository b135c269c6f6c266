"""The records of some judge versions: all listed, and only those loaded that a standing turns on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from calibration.bars.models import BarVersion
from calibration.records.models import Record
from registry.history.bulk import among


class Shelf:
    def __init__(self, records: QuerySet[Record]) -> None:
        self._by_version: defaultdict[int, list[int]] = defaultdict(list)
        self._numbers: dict[int, int] = {}
        self._loaded: dict[int, Record] = {}
        for pk, version, number in records.order_by("id").values_list(
            "pk", "calibration__judge_version", "calibration__number"
        ):
            self._by_version[version].append(pk)
            self._numbers[pk] = number

    def of(self, versions: Iterable[int]) -> list[int]:
        return [pk for version in versions for pk in self._by_version[version]]

    def after(self, record: int, versions: Iterable[int]) -> list[int]:
        """Those that were started or finished later."""
        return [pk for pk in self.of(versions) if pk > record or self._numbers[pk] > self._numbers[record]]

    def fetch(self, ids: Sequence[int]) -> list[Record]:
        if missing := [pk for pk in ids if pk not in self._loaded]:
            found = Record.objects.filter(pk__in=among(missing)).select_related("calibration").defer("result_json")
            bars = BarVersion.objects.in_bulk({each.calibration.bar_version_id for each in found})
            for each in found:
                each.calibration.bar_version = bars[each.calibration.bar_version_id]
                self._loaded[each.pk] = each
        return [self._loaded[pk] for pk in ids]
