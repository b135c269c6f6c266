"""Each judge's standing, and what about it deserves an auditor's look. The queries don't grow with the judges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import models
from django.db.models import QuerySet

from calibration.bars.models import BarVersion
from calibration.decisions.models import Decision, with_authors
from calibration.decisions.staleness import spoken
from calibration.decisions.standing import Case, Standing, live_versions
from calibration.records import display
from calibration.records.discretion import blinded
from calibration.records.models import Calibration, Record
from calibration.review.attempts import loosened
from calibration.stats.catalogue import FIGURES
from labelling.items.splits import SEALED
from labelling.labels.models import Adjudication, Blind
from labelling.sets.models import SetVersion
from registry.judges.models import Judge, JudgeVersion
from registry.teams.models import Membership, Team

_RATES = ("false_pass_rate", "false_fail_rate", "agreement")
_USUAL_ATTEMPTS = 2
"""On open rows, a first try and one fix."""


class Topic(models.TextChoices):
    OVERRIDE = "override", "Overrides"
    LOOSENED = "loosened-bar", "Loosened bars"
    SELF_APPROVAL = "self-approval", "Self-approvals"
    NOT_BLIND = "not-blind", "Labels not known to be blind"
    CORRECTED = "corrected", "Labels corrected after a verdict"
    SPENT = "spent", "Spent held-out rows"
    ATTEMPTS = "attempts", "Repeated attempts"


class Concern(NamedTuple):
    topic: Topic
    text: str
    page: str


class Audited(NamedTuple):
    judge: Judge
    version: JudgeVersion
    standing: Standing
    concerns: list[Concern]

    @property
    def rates(self) -> list[display.Line]:
        return rates_of(self.standing.record)

    @property
    def record_page(self) -> str:
        return _page(self.judge, self.standing.record.calibration.number) if self.standing.record else ""


def judges_of(teams: Iterable[Team]) -> QuerySet[Judge]:
    judges = Judge.objects.filter(project__team__in=teams).select_related("project__team")
    return judges.order_by("project__team__name", "archived", "project__name", "name", "pk")


def rates_of(record: Record | None) -> list[display.Line]:
    figures = record.summary["figures"] if record else {}
    return [display.line(FIGURES[name], figures[name]) for name in _RATES if name in figures]


def overview(judges: Sequence[Judge], readers: Iterable[Membership] = ()) -> list[Audited]:
    """`readers` are one person's memberships. They get no rates of a record whose rows they have to label."""
    versions = live_versions(judges)
    case = Case(versions)
    standings = [case.standing(version) for version in versions]
    for reader in readers:
        own = zip(judges, standings, strict=True)
        blinded(
            reader,
            [each.record.calibration for judge, each in own if each.record and judge.project.team_id == reader.team_id],
        )
    past = Past(judges, [each.record for each in standings if each.record])
    return [
        Audited(version.judge, version, standing, past.concerns(version.judge, standing.record))
        for version, standing in zip(versions, standings, strict=True)
    ]


def by_topic(judges: Iterable[Audited]) -> dict[str, list[tuple[Judge, Concern]]]:
    found = [(each.judge, concern) for each in judges for concern in each.concerns]
    return {topic.label: of for topic in Topic if (of := [pair for pair in found if pair[1].topic == topic])}


class Past:
    """The decisions and calibrations of some judges, over all their versions, and the sets of some of their records."""

    def __init__(self, judges: Sequence[Judge], records: Sequence[Record]) -> None:
        self._grants: defaultdict[int, list[Any]] = defaultdict(list)
        grants = Decision.objects.filter(judge_version__judge__in=judges, kind__in=Decision.GRANTS, proposed=False)
        grants = grants.defer("scope_json", "review_json").annotate(
            judge=models.F("judge_version__judge"),
            version=models.F("judge_version__number"),
            writer=models.F("judge_version__event__actor"),
        )
        for each in with_authors(grants):
            self._grants[each.judge].append(each)
        self._measured: defaultdict[int, list[Any]] = defaultdict(list)
        measured = Calibration.objects.filter(judge__in=judges, record__isnull=False).order_by("id")
        columns = ("judge_id", "number", "bar_version_id", "split", "set_version__set")
        for row in measured.values_list(*columns, named=True):
            self._measured[row.judge_id].append(row)
        self._bars = BarVersion.objects.in_bulk({row.bar_version_id for of in self._measured.values() for row in of})
        sets = SetVersion.objects.select_related("set")
        self._sets = sets.in_bulk({each.calibration.set_version_id for each in records})

    def concerns(self, judge: Judge, record: Record | None) -> list[Concern]:
        """Decisions and bars over the judge's whole life; labels and rows of the record that it rests on."""
        return [
            *(concern for grant in self._grants[judge.pk] for concern in self._of_grant(judge, grant)),
            *self._loosenings(judge),
            *(self._of_record(judge, record) if record else ()),
        ]

    def concerns_at_decision(self, judge: Judge, decision: Decision) -> list[Concern]:
        found = [each for grant in self._grants[judge.pk] if grant == decision for each in self._of_grant(judge, grant)]
        if record := decision.record:
            found += [*self._loosenings(judge, record.calibration.number), *self._of_record(judge, record)]
        return found

    def _of_grant(self, judge: Judge, grant: Any) -> Iterator[Concern]:
        page = judge.project.url("certificate", judge.slug, grant.pk)
        who, on = grant.author, spoken(grant.at)
        if grant.kind == Decision.Kind.OVERRIDE:
            ends = spoken(grant.ends)
            text = f"{who} overrode the bar for version {grant.version} on {on}, until {ends}: {grant.reason}"
            yield Concern(Topic.OVERRIDE, text, page)
        if grant.writer == who.pk and not grant.proposal_id:
            text = f"{who} wrote version {grant.version}, and let it through on {on} with no second person."
            yield Concern(Topic.SELF_APPROVAL, text, page)

    def _loosenings(self, judge: Judge, until: float = float("inf")) -> Iterator[Concern]:
        by_use = defaultdict(list)
        for row in self._measured[judge.pk]:
            if row.number <= until:
                by_use[self._bars[row.bar_version_id].use].append(row)
        for before, after in (pair for rows in by_use.values() for pair in pairwise(rows)):
            if before.bar_version_id != after.bar_version_id and (
                lines := loosened(self._bars[before.bar_version_id], self._bars[after.bar_version_id])
            ):
                text = f"Between calibrations {before.number} and {after.number}: {' '.join(lines)}"
                yield Concern(Topic.LOOSENED, text, _page(judge, after.number))

    def _of_record(self, judge: Judge, record: Record) -> Iterator[Concern]:
        calibration = record.calibration
        rows, split, page = self._sets[calibration.set_version_id], calibration.split, _page(judge, calibration.number)
        counts, behind = rows.splits[split], f"behind calibration {calibration.number}"
        blind = Counter({} if calibration.staged else counts["blind"])
        if blind[Blind.NO] or blind[Blind.UNKNOWN]:
            words = {Blind.NO: "not blind", Blind.UNKNOWN: "not known to be blind"}
            parts = " and ".join(f"{blind[each]:,} {how}" for each, how in words.items() if blind[each])
            yield Concern(Topic.NOT_BLIND, f"The labels {behind}, {blind.total():,} in all, include {parts}.", page)
        if corrected := counts["adjudications"].get(Adjudication.Kind.CORRECTED):
            yield Concern(Topic.CORRECTED, f"Rows {behind} corrected with a verdict in view: {corrected:,}.", page)
        if split in SEALED and (tuned := record.summary["tuned_rows"]):
            text = (
                f"Of the {counts['rows']:,} {split} rows {behind}, {tuned:,} were revealed before its version was made."
            )
            yield Concern(Topic.SPENT, text, page)
        attempts = sum(
            row.number <= calibration.number and (row.set_version__set, row.split) == (rows.set_id, split)
            for row in self._measured[judge.pk]
        )
        if attempts > (1 if split in SEALED else _USUAL_ATTEMPTS):
            text = f"{calibration} is attempt {attempts} on the {split} rows of {rows.set}."
            yield Concern(Topic.ATTEMPTS, text, page)


def _page(judge: Judge, calibration: int) -> str:
    return judge.project.url("calibration", judge.slug, calibration)
