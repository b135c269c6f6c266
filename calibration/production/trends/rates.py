"""The judge's raw pass rate, and the true one by the estimator that the labelled rows' sampling allows."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Count
from django.utils import timezone

from calibration.production.models import Audit
from calibration.records.discretion import hidden_from
from calibration.records.models import Record
from labelling.exposure.door import Door
from labelling.items.splits import Split
from labelling.labels.counting import Opinions, opinions_on
from labelling.labels.models import Blind
from labelling.queue.openings import READABLE
from labelling.sets.models import Sampling
from registry.judges.models import JudgeVersion
from registry.rubrics.scales import Scale
from registry.teams.models import Membership
lazy from calibration.stats.prevalence import Stratum, from_error_rates, from_random_sample

PPI, ROGAN_GLADEN = "PPI++", "Rogan-Gladen"
_MOST_AUDITS, _MOST_DAYS, _DAILY_UP_TO = 12, 182, 31
_RANDOM = (Sampling.RANDOM.value, Sampling.WITHIN_LABEL.value)


class Point(NamedTuple):
    """Rates are over the rows that got a verdict."""

    since: date
    until: date
    judged: int
    passes: int
    estimate: Any = None
    """A `prevalence.Rate`."""
    estimator: str = ""
    labels: int = 0
    audit: int | None = None
    remark: str = ""
    """Why there is no estimate, or what to keep in mind about it."""

    @property
    def raw(self) -> float | None:
        return self.passes / self.judged if self.judged else None


class Rates(NamedTuple):
    periods: list[Point]
    audits: list[Point]
    latest: Point | None = None
    """The newest audit that gives an estimate, or else the last seven days."""
    reason: str = ""


def _point(scale: Scale, since: date, until: date, counts: Mapping[str, int]) -> Point:
    judged = sum(count for value, count in counts.items() if value)
    return Point(since, until, judged, sum(counts.get(value, 0) for value in scale.passing))


def rates_of(actor: Membership, version: JudgeVersion) -> Rates:
    door, scale, today = Door(actor, version.judge.rubric), version.scale, timezone.now().date()
    if not scale.passing:
        return Rates([], [], reason="This scale has no pass mark, so there is no pass rate.")
    days = list(version.day_counts.filter(day__gt=today - timedelta(days=_MOST_DAYS)).order_by("day"))
    if not days:
        return Rates([], [], reason=f"Version {version.number} has sent no verdict in the last {_MOST_DAYS} days.")
    span, last = 1 if (days[-1].day - days[0].day).days < _DAILY_UP_TO else 7, days[-1].day
    counts: defaultdict[date, Counter[str]] = defaultdict(Counter)
    week: Counter[str] = Counter()
    for each in days:
        counts[last - timedelta(days=(last - each.day).days // span * span)][each.value] += each.count
        week[each.value] += each.count * ((last - each.day).days < 7)
    errors = _ErrorRates(actor, version)
    periods = [errors.correct(_point(scale, end - timedelta(days=span - 1), end, counts[end])) for end in counts]
    audits = [audit_point(door, audit) for audit in version.audits.order_by("-number")[:_MOST_AUDITS]][::-1]
    recent = errors.correct(_point(scale, max(days[0].day, last - timedelta(days=6)), last, week))
    latest = next((each for each in reversed(audits) if each.estimate), recent)
    return Rates([each for each in periods if each.judged], audits, latest)


def audit_point(door: Door, audit: Audit) -> Point:
    """Every drawn row with a verdict takes part, and no other, whatever was flagged since."""
    scale = audit.version.scale
    point = _point(scale, audit.since.date(), audit.newest.date(), audit.population)._replace(audit=audit.number)
    if not scale.passing:
        return point._replace(remark="This scale has no pass mark, so there is no pass rate.")
    if not audit.set:
        return point._replace(remark="Its rows have not been sent to be labelled.")
    if (wording := audit.set.rubric_version).scale != scale:
        return point._replace(remark="Its rows are labelled on another scale than the judge's.")
    drawn = list(audit.draws.exclude(row__value="").values_list("row__value", "entry__item"))
    opinions = opinions_on(wording, [item for _, item in drawn if item])
    readable = set(audit.set.entries.filter(READABLE).values_list("item", flat=True))
    if left := sum(not (opinions[item].votes or opinions[item].ruling) for _, item in drawn if item in readable):
        return point._replace(remark=f"The estimate comes once every row has a label. Rows left: {left:,}.")
    if door.owes(audit.set.entries.all()):
        return point._replace(remark="Withheld while you have rows of this sample to label.")
    cells = Counter((value in scale.passing, _passes(scale, opinions[item])) for value, item in drawn)
    sizes = {True: point.passes, False: point.judged - point.passes}
    passed, failed = (Stratum(sizes[said], *(cells[said, truth] for truth in (True, False, None))) for said in sizes)
    unknown = passed.unknown + failed.unknown
    remark = f"Rows with no blind reference label widen the interval: {unknown:,}." if unknown else ""
    estimate = from_random_sample(passed, failed, audit.seed)
    return point._replace(estimate=estimate, estimator=PPI, labels=len(drawn) - unknown, remark=remark)


def _passes(scale: Scale, opinions: Opinions) -> bool | None:
    """By adjudication or blind labels only, so that a flag can't tilt the estimate."""
    blind = [vote.value for vote in opinions.votes.values() if vote.blind != Blind.NO]
    reference = scale.reference(blind, opinions.ruling.value if opinions.ruling else None)
    return None if reference is None else reference in scale.passing


class _ErrorRates:
    """The judge's errors on the randomly drawn rows of its newest record that has such, untouched rows first."""

    def __init__(self, actor: Membership, version: JudgeVersion) -> None:
        # An audit's record leaves out the rows that were known already. `audit_point` takes them all.
        records = Record.objects.filter(
            calibration__judge_version=version, calibration__reference=None, calibration__set_version__set__audit=None
        ).exclude(calibration__split=Split.DIAGNOSTIC)
        listed = list(records.select_related("calibration__set_version").defer("result_json").order_by("-id"))
        usable = [each for each in listed if not _sampling(each).isdisjoint(_RANDOM)]
        self.record = min(usable, key=lambda each: bool(each.summary["tuned_rows"]), default=None)
        self.cells: Counter[tuple[bool, bool]] = Counter()
        if not self.record:
            ways = sorted({Sampling(way).label.lower() for each in listed for way in _sampling(each)})
            how = f" Its calibrations' rows: {', '.join(ways)}." if ways else ""
            self.remark = f"Only a random sample of production can correct the judge's rate.{how}"
            return
        if hidden_from(actor, [calibration := self.record.calibration]):
            self.record, self.remark = None, f"Withheld while you have rows of {str(calibration).lower()} to label."
            return
        rows = self.record.rows.filter(row__sample__method__in=_RANDOM).exclude(reference="").exclude(value="")
        for reference, value, count in rows.order_by().values_list("reference", "value").annotate(Count("id")):
            self.cells[reference in version.scale.passing, value in version.scale.passing] += count
        self.remark = f"It takes the judge to err as it did in {str(calibration).lower()}."
        if self.record.summary["tuned_rows"]:
            self.remark += " The judge could be tuned on those rows, so it may err more."

    def correct(self, point: Point) -> Point:
        if not self.record:
            return point._replace(remark=self.remark)
        cells = self.cells
        passes, fails = cells[True, True] + cells[True, False], cells[False, False] + cells[False, True]
        estimate = from_error_rates(point.passes, point.judged, cells[True, True], passes, cells[False, False], fails)
        remark = self.remark if estimate else "Its randomly drawn rows don't show the judge to be better than chance."
        return point._replace(estimate=estimate, estimator=ROGAN_GLADEN, labels=passes + fails, remark=remark)


def _sampling(record: Record) -> set[str]:
    return set(record.calibration.set_version.splits[record.calibration.split]["sampled"])
