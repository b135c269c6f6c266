"""What the gate says of a judge version at a given moment. It follows from evidence, and reads no verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils import timezone

from calibration.decisions.models import Decision, Fact
from calibration.decisions.shelf import Shelf
from calibration.decisions.staleness import day, doubts_from_facts, doubts_from_records, missed_deadlines, spoken
from calibration.probes.models import ProbeKind, ProbeResult
from calibration.records.models import OUTCOMES, Record
from calibration.stats.bars import MISSED, USES
from registry.history.bulk import among
from registry.history.chain import subject_key
from registry.history.models import Event
from registry.judges.models import Judge, JudgeVersion

_PROBES = frozenset(ProbeKind.values)
JUDGES_PER_PAGE = 20
"""In a list that works out each one's standing."""


class State(models.TextChoices):
    """From best to worst."""

    TRUSTED = "trusted"
    OVERRIDDEN = "overridden"
    OUT_OF_SCOPE = "out-of-scope", "Outside its scope"
    STALE = "stale"
    REVOKED = "revoked"
    REJECTED = "rejected"
    UNAPPROVED = "unapproved", "Not approved"
    UNCALIBRATED = "uncalibrated"


class Standing(NamedTuple):
    state: State
    reasons: list[str]
    decision: Decision | None = None
    record: Record | None = None


def identity(version: JudgeVersion) -> tuple[int, str]:
    """Versions that share this judge alike, so what speaks against one speaks against all."""
    return version.judge_id, version.fingerprint


class Case:
    """The evidence on some judge versions and their twins as of one moment, in the same queries however many."""

    def __init__(self, versions: Iterable[JudgeVersion], at: datetime | None = None) -> None:
        listed, self.at = list(versions), at or timezone.now()
        self._until = until = {"event__at__lte": at} if at else {}
        self._followers: frozenset[tuple[int, str]] = frozenset()
        self._twins: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        alike = JudgeVersion.objects.filter(
            judge__in=among([each.judge_id for each in listed]),
            fingerprint__in=among([each.fingerprint for each in listed]),
        )
        for pk, judge, fingerprint in alike.values_list("pk", "judge", "fingerprint"):
            self._twins[judge, fingerprint].append(pk)
        self._ids = ids = among([pk for twins in self._twins.values() for pk in twins])
        self.decisions: defaultdict[int, list[Decision]] = defaultdict(list)
        decisions = Decision.objects.filter(judge_version__in=ids, **until).select_related("event__actor")
        for decision in decisions.defer("event__body").order_by("id"):
            self.decisions[decision.judge_version_id].append(decision)
        self._shelf = Shelf(Record.objects.filter(calibration__judge_version__in=ids, **until))
        self._shelf.fetch([pk for version in listed for pk in self._likely_records(version)])
        facts = Fact.objects.filter(project__in={version.judge.project_id for version in listed}, **until)
        self._facts: defaultdict[int | None, list[Fact]] = defaultdict(list)
        for fact in facts.select_related("event").defer("event__body").order_by("id"):
            self._facts[fact.judge_id].append(fact)

    @cached_property
    def _caught(self) -> list[tuple[int, str, int, int]]:
        """Each probe that found a fault: its judge version, its kind, and its result's event and id."""
        version = "probe__record__calibration__judge_version"
        caught = ProbeResult.objects.filter(state=MISSED, **{f"{version}__in": self._ids}, **self._until)
        return list(caught.order_by("id").values_list(version, "probe__kind", "event", "pk"))

    def _likely_records(self, version: JudgeVersion) -> Iterator[int]:
        """Its last record, those that its last decisions rest on, and what came after those."""
        yield from self._shelf.of([version.pk])[-1:]
        for use in {each.use for each in self.decisions[version.pk]}:
            if (decision := self.last_word(version, use)) and decision.record_id:
                yield decision.record_id
                yield from self._shelf.after(decision.record_id, self._twins[identity(version)])

    def last_word(self, version: JudgeVersion, use: str) -> Decision | None:
        """The version's own last decision, unless a twin has been rejected or revoked since."""
        bearing = [
            each
            for twin in self._twins[identity(version)]
            for each in self.decisions[twin]
            if each.use in ("", use) and not each.proposed and (twin == version.pk or each.kind not in Decision.GRANTS)
        ]
        return max(bearing, key=lambda each: each.pk, default=None)

    def standing(self, version: JudgeVersion, use: str = "", slices: Sequence[tuple[str, str]] = ()) -> Standing:
        """Without a `use`, the best standing for any."""
        if not use:
            uses = {decision.use for decision in self.decisions[version.pk]} - {""} or {"release"}
            return min(
                (self.standing(version, each) for each in sorted(uses)),
                key=lambda found: list(State).index(found.state),
            )
        if (decision := self.last_word(version, use)) is None:
            return self._undecided(version, use, waiting=any(each.use == use for each in self.decisions[version.pk]))
        if decision.record_id:
            (decision.record,) = self._shelf.fetch([decision.record_id])
        by = f"by {decision.event.actor} on {spoken(decision.event.at)}"
        if decision.kind not in Decision.GRANTS or decision.record is None:
            state = State.REVOKED if decision.kind == Decision.Kind.REVOKE else State.REJECTED
            return Standing(state, [f"{decision} {by}: {decision.reason}"], decision, decision.record)
        doubts = self.doubts(version, decision.record, decision.event.at)
        doubts += self._catches(version, decision)
        if decision.ends < day(self.at):
            what = "approval" if decision.kind == Decision.Kind.APPROVE else "override"
            doubts.insert(0, f"Its {what} ended on {spoken(decision.ends)}.")
        if doubts:
            return Standing(State.STALE, doubts, decision, decision.record)
        if outside := [(name, value) for name, value in slices if value not in decision.scope["slices"].get(name, ())]:
            reasons = [f"Its scope doesn't cover rows where {name} is {value}." for name, value in outside]
            return Standing(State.OUT_OF_SCOPE, reasons, decision, decision.record)
        if decision.kind == Decision.Kind.OVERRIDE:
            reason = f"It misses its bar. {decision} {by}, until {spoken(decision.ends)}: {decision.reason}"
            return Standing(State.OVERRIDDEN, [reason], decision, decision.record)
        return Standing(State.TRUSTED, [f"{decision} {by}, until {spoken(decision.ends)}."], decision, decision.record)

    def doubts(self, version: JudgeVersion, record: Record, decided: datetime) -> list[str]:
        twins = self._twins[identity(version)]
        facts = [
            fact
            for fact in sorted([*self._facts[None], *self._facts[version.judge_id]], key=lambda each: each.pk)
            if fact.project_id == version.judge.project_id
            and (fact.kind != Fact.Kind.SERVED_MODEL or fact.judge_version_id in twins)
        ]
        found = [
            *doubts_from_records(record, self._shelf.fetch(self._shelf.after(record.pk, twins))),
            *doubts_from_facts(record, facts),
        ]
        if overdue := [fact for fact in facts if fact.kind == Fact.Kind.FALSE_PASS and fact.due < day(self.at)]:
            found += missed_deadlines(overdue, self._shelf.fetch(self._shelf.of(twins)), decided)
        if reference := record.calibration.reference:
            leader, use = reference.calibration.judge_version, record.calibration.bar_version.use
            if why := self._unfit_to_lead(leader, version, use):
                found.append(f"Its reference, {leader}, lacks the standing for this use. {why}")
        return list(dict.fromkeys(found))

    def _unfit_to_lead(self, leader: JudgeVersion, follower: JudgeVersion, use: str) -> str:
        """A reference lends only the trust that it has: for the same use, or for a release, which asks the most."""
        if identity(leader) in self._followers:
            return "The two rest on each other, and not on people."
        if leader.judge.archived and not self._until:
            return "It is archived."
        case = Case([leader], self._until.get("event__at__lte"))
        case._followers = self._followers | {identity(follower)}
        found = [case.standing(leader, each) for each in dict.fromkeys([use, "release"])]
        return "" if any(each.state == State.TRUSTED for each in found) else found[0].reasons[0]

    def _catches(self, version: JudgeVersion, decision: Decision) -> list[str]:
        """Probes that its bar requires, and that have caught the judge since the decision."""
        required = {each["requirement"] for each in decision.review["conditions"]} & _PROBES
        for caught, kind, event, pk in self._caught if required else ():
            if caught in self._twins[identity(version)] and kind in required and event > decision.event_id:
                return [f"A probe that its bar requires has caught it. {ProbeResult.objects.get(pk=pk).finding}"]
        return []

    def _undecided(self, version: JudgeVersion, use: str, waiting: bool) -> Standing:
        if not (records := self._shelf.of([version.pk])):
            return Standing(State.UNCALIBRATED, [f"Version {version.number} has never been calibrated."])
        (last,) = self._shelf.fetch(records[-1:])
        reasons = [f"Nobody has approved version {version.number} for this use ({USES[use].lower()})."]
        if waiting:
            reasons.append("A decision waits for a second person.")
        elif others := sorted(
            {USES[each.use].lower() for each in self.decisions[version.pk] if each.kind in Decision.GRANTS}
        ):
            reasons.append(f"Its decisions are for {' and '.join(others)} only.")
        measured_for = USES[last.calibration.bar_version.use].lower()
        reasons.append(f"{last.calibration} ({measured_for}): {OUTCOMES[last.outcome].lower()}.")
        return Standing(State.UNAPPROVED, reasons, None, last)


def standing(
    version: JudgeVersion, use: str = "", slices: Sequence[tuple[str, str]] = (), at: datetime | None = None
) -> Standing:
    return Case([version], at).standing(version, use, slices)


def live_version(judge: Judge, at: datetime | None = None) -> JudgeVersion | None:
    """The version in use, or None at a moment before the judge was registered."""
    if at is None:
        return judge.versions.get(number=judge.live)
    marks = Event.objects.filter(subject=subject_key(judge), kind__in=["judge.created", "judge.made_live"], at__lte=at)
    last = marks.order_by("id").last()
    return judge.versions.get(number=last.entry["details"]["version"]) if last else None


def live_versions(judges: Sequence[Judge]) -> list[JudgeVersion]:
    found = JudgeVersion.objects.filter(judge__in=among([judge.pk for judge in judges]), number=models.F("judge__live"))
    by_judge = {version.judge_id: version for version in found}
    for judge in judges:
        by_judge[judge.pk].judge = judge
    return [by_judge[judge.pk] for judge in judges]
