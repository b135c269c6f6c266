"""The evidence on some judge versions and their twins as of one moment, in the same queries however many."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from django.utils import timezone

from calibration.decisions.models import Decision, Fact, with_authors
from calibration.decisions.shelf import Card, Shelf
from calibration.decisions.staleness import day
from calibration.probes.models import ProbeResult
from calibration.records.models import DISAGREEMENTS, Calibration, Record, RecordRow
from calibration.stats.bars import MISSED
from calibration.stats.rows import RowKind
from registry.history.bulk import among
from registry.judges.models import JudgeVersion

Identity = tuple[int, str]
_BY_ID = attrgetter("id")


class Catch(NamedTuple):
    """A probe's result that found a fault."""

    result: int
    kind: str
    event: int


def identity(version: JudgeVersion) -> Identity:
    """Versions that share this judge alike, so what speaks against one speaks against all."""
    return version.judge_id, version.fingerprint


class Dossier:
    def __init__(self, versions: Iterable[JudgeVersion], at: datetime | None = None) -> None:
        listed, self.at, self.today = list(versions), at, day(at or timezone.now())
        self._until = until = {"event__at__lte": at} if at else {}
        groups: defaultdict[Identity, list[int]] = defaultdict(list)
        alike = JudgeVersion.objects.filter(
            judge__in=among([each.judge_id for each in listed]),
            fingerprint__in=among([each.fingerprint for each in listed]),
        )
        for pk, judge, fingerprint in alike.values_list("pk", "judge", "fingerprint"):
            groups[judge, fingerprint].append(pk)
        self.twins = {pk: group for group in groups.values() for pk in group}
        """By version: it, and the others of its identity."""
        self._ids = ids = among(list(self.twins))
        self.decisions: defaultdict[int, list[Decision]] = defaultdict(list)
        for decision in with_authors(Decision.objects.filter(judge_version__in=ids, **until)):
            self.decisions[decision.judge_version_id].append(decision)
        self.shelf = Shelf(Record.objects.filter(calibration__judge_version__in=ids, **until))
        self._later = {pk: self.shelf.after(pk, self.twins[each.id]) for each in listed for pk in self._rests_on(each)}
        self.shelf.fetch([*self._later, *chain.from_iterable(self._later.values())])
        for pk, later in self._later.items():
            self.shelf.expect_figures(pk, later)
        facts = Fact.objects.filter(project__in={version.judge.project_id for version in listed}, **until)
        self._facts: defaultdict[int | None, list[Fact]] = defaultdict(list)
        for fact in facts.select_related("event").defer("event__body").order_by("id"):
            self._facts[fact.judge_id].append(fact)

    def last_word(self, version: JudgeVersion, use: str) -> Decision | None:
        """The version's own last decision, unless a twin has been rejected or revoked since."""
        bearing = [
            each
            for twin in self.twins[version.id]
            for each in self.decisions[twin]
            if each.use in ("", use) and not each.proposed and (twin == version.id or each.kind not in Decision.GRANTS)
        ]
        return max(bearing, key=_BY_ID, default=None)

    def records_after(self, card: Card, version: JudgeVersion) -> list[Card]:
        if card.id not in self._later:
            self._later[card.id] = self.shelf.after(card.id, self.twins[version.id])
            self.shelf.fetch(self._later[card.id])
        return [self.shelf[pk] for pk in self._later[card.id]]

    def facts(self, version: JudgeVersion) -> list[Fact]:
        return [
            fact
            for fact in sorted(self._facts[None] + self._facts[version.judge_id], key=_BY_ID)
            if fact.project_id == version.judge.project_id
            and (fact.kind != Fact.Kind.SERVED_MODEL or fact.judge_version_id in self.twins[version.id])
        ]

    def overdue(self, facts: Iterable[Fact]) -> list[Fact]:
        return [fact for fact in facts if fact.kind == Fact.Kind.FALSE_PASS and fact.due < self.today]

    def measured(self, version: JudgeVersion, overdue: Fact) -> list[datetime]:
        """When its records compared it with people on that false pass."""
        return [at for twin in self.twins[version.id] for at in self._measurements[twin, overdue.entry_id]]

    def catches(self, version: JudgeVersion) -> list[Catch]:
        return sorted([catch for twin in self.twins[version.id] for catch in self._catches[twin]])

    @cached_property
    def leaders(self) -> dict[int, JudgeVersion]:
        """The reference judges, by the record that backs each."""
        references = Calibration.objects.filter(judge_version__in=self._ids).values("reference")
        records = Record.objects.filter(pk__in=references).select_related("calibration__judge_version__judge")
        return {each.pk: each.calibration.judge_version for each in records.defer("result_json")}

    @cached_property
    def _measurements(self) -> defaultdict[tuple[int, int | None], list[datetime]]:
        entries = among([fact.entry_id or 0 for facts in self._facts.values() for fact in self.overdue(facts)])
        compared = [*DISAGREEMENTS, RowKind.AGREE.value]
        rows = RecordRow.objects.filter(row__entry__in=entries, kind__in=compared, **self._until)
        found: defaultdict[tuple[int, int | None], list[datetime]] = defaultdict(list)
        for version, entry, at in rows.values_list("record__calibration__judge_version", "row__entry", "event__at"):
            found[version, entry].append(at)
        return found

    @cached_property
    def _catches(self) -> defaultdict[int, list[Catch]]:
        version = "probe__record__calibration__judge_version"
        caught = ProbeResult.objects.filter(state=MISSED, **{f"{version}__in": self._ids}, **self._until)
        found = defaultdict(list)
        for probed, *catch in caught.values_list(version, "pk", "probe__kind", "event"):
            found[probed].append(Catch(*catch))
        return found

    def _rests_on(self, version: JudgeVersion) -> set[int]:
        """The records of its own and its twins' last decisions, and its last record, for a use that has none."""
        decided = {
            (twin, each.use): each.record_id
            for twin in self.twins[version.id]
            for each in self.decisions[twin]
            if not each.proposed
        }
        return {pk for pk in (*decided.values(), self.shelf.last(version.id)) if pk}
