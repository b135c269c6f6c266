"""The records of some judge versions: all listed, a card for those that a standing turns on, and few loaded whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from calibration.records.models import Record
from calibration.stats.bars import MISSED, Condition
from calibration.stats.estimates import Result
from registry.history.bulk import among
from registry.history.models import parsed


class _Batch(dict[int, Record]):
    """Asking for one loads all that are expected, so that a list of standings takes the same queries as one."""

    def __init__(self, load: Callable[[QuerySet[Record]], QuerySet[Record]]) -> None:
        self._load = load
        self.expected: set[int] = set()

    def __missing__(self, pk: int) -> Record:
        found = Record.objects.filter(pk__in=among(list({pk, *self.expected}.difference(self))))
        self.update((each.pk, each) for each in self._load(found))
        return self[pk]


@dataclass
class Card:
    """As much of a record and its calibration as a standing turns on. It loads several times as fast as the two."""

    _whole: _Batch
    _figures: _Batch
    id: int
    outcome: str
    provisional: bool
    summary_json: str
    assessment_json: str
    calibration_id: int
    number: int
    split: str
    event_id: int
    """The event that started the calibration."""
    reference_id: int | None
    bar_version_id: int
    use: str

    summary = parsed("summary_json")
    assessment = parsed("assessment_json")

    def __str__(self) -> str:
        return f"Calibration {self.number}"

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.from_dict(each["condition"]) for each in self.assessment["conditions"]]

    @property
    def result(self) -> Result:
        return self._figures[self.id].result

    @property
    def record(self) -> Record:
        return self._whole[self.id]


_OF_RECORD = ("id", "outcome", "provisional", "summary_json", "assessment_json")
_OF_CALIBRATION = ("id", "number", "split", "event", "reference", "bar_version", "bar_version__use")
_CARD = (*_OF_RECORD, *(f"calibration__{name}" for name in _OF_CALIBRATION))


class Shelf(dict[int, Card]):
    """Cards by their record's id."""

    def __init__(self, records: QuerySet[Record]) -> None:
        self._by_version: defaultdict[int, list[int]] = defaultdict(list)
        self._numbers: dict[int, int] = {}
        self._whole = _Batch(lambda found: found.select_related("calibration").defer("result_json"))
        self._figures = _Batch(lambda found: found.only("result_json"))
        for pk, version, number in records.values_list("pk", "calibration__judge_version", "calibration__number"):
            self._by_version[version].append(pk)
            self._numbers[pk] = number

    def __missing__(self, record: int) -> Card:
        self.fetch([record])
        return self[record]

    def last(self, version: int) -> int | None:
        return max(self._by_version[version], default=None)

    def after(self, record: int, versions: Iterable[int]) -> list[int]:
        """Those that were started or finished later."""
        numbers, number = self._numbers, self._numbers[record]
        return sorted([pk for each in versions for pk in self._by_version[each] if pk > record or numbers[pk] > number])

    def fetch(self, records: Sequence[int]) -> None:
        self._whole.expected.update(records)
        for row in Record.objects.filter(pk__in=among(records)).values_list(*_CARD):
            self[row[0]] = Card(self._whole, self._figures, *row)

    def expect_figures(self, record: int, later: Iterable[int]) -> None:
        """A later record's figures are read only where it misses its bar, or has another than this one."""
        bar = self[record].bar_version_id
        self._figures.expected.update(
            pk for pk in later if self[pk].outcome == MISSED or self[pk].bar_version_id != bar
        )
