"""What the gate says of a judge version at a given moment. It follows from evidence, and reads no verdict."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db import models

from calibration.decisions.dossier import Dossier, Identity, identity
from calibration.decisions.models import Decision
from calibration.decisions.shelf import Card
from calibration.decisions.staleness import doubts_from_facts, doubts_from_records, missed_deadline, spoken
from calibration.probes.models import ProbeResult
from calibration.records.models import OUTCOMES, Record
from calibration.stats.bars import USES
from registry.history.bulk import among
from registry.history.chain import subject_key
from registry.history.models import Event
from registry.judges.models import Judge, JudgeVersion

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
    card: Card | None = None

    @property
    def record(self) -> Record | None:
        return self.card.record if self.card else None

    def lapse_of(self, decision: Decision) -> str:
        """In a word, why a decision on this version and use holds no longer."""
        # A revocation has no use of its own, and holds for each that hasn't been approved since.
        if decision.proposed or not decision.use:
            return ""
        if self.decision == decision:
            return self.state.label if self.state == State.STALE else ""
        return self.state.label if self.state in (State.REVOKED, State.REJECTED) else "Replaced"


class Case(Dossier):
    def standing(
        self,
        version: JudgeVersion,
        use: str = "",
        slices: Sequence[tuple[str, str]] = (),
        followers: Sequence[Identity] = (),
    ) -> Standing:
        """Without a `use`, the best standing for any. `followers` are the judges whose standing waits on this."""
        if not use:
            uses = {decision.use for decision in self.decisions[version.pk]} - {""} or {"release"}
            return min(
                (self.standing(version, each) for each in sorted(uses)),
                key=lambda found: list(State).index(found.state),
            )
        if (decision := self.last_word(version, use)) is None:
            return self._undecided(version, use, waiting=any(each.use == use for each in self.decisions[version.pk]))
        card = self.shelf[decision.record_id] if decision.record_id else None
        by = f"by {decision.author} on {spoken(decision.at)}"
        if decision.kind not in Decision.GRANTS or card is None:
            state = State.REVOKED if decision.kind == Decision.Kind.REVOKE else State.REJECTED
            return Standing(state, [f"{decision} {by}: {decision.reason}"], decision, card)
        doubts = self.doubts(version, card, decision.at, followers)
        doubts += self._caught_since(version, decision)
        if decision.ends < self.today:
            what = "approval" if decision.kind == Decision.Kind.APPROVE else "override"
            doubts.insert(0, f"Its {what} ended on {spoken(decision.ends)}.")
        if doubts:
            return Standing(State.STALE, doubts, decision, card)
        if outside := [(name, value) for name, value in slices if value not in decision.scope["slices"].get(name, ())]:
            reasons = [f"Its scope doesn't cover rows where {name} is {value}." for name, value in outside]
            return Standing(State.OUT_OF_SCOPE, reasons, decision, card)
        if decision.kind == Decision.Kind.OVERRIDE:
            reason = f"It misses its bar. {decision} {by}, until {spoken(decision.ends)}: {decision.reason}"
            return Standing(State.OVERRIDDEN, [reason], decision, card)
        return Standing(State.TRUSTED, [f"{decision} {by}, until {spoken(decision.ends)}."], decision, card)

    def doubts(
        self, version: JudgeVersion, record: Card, decided: datetime, followers: Sequence[Identity] = ()
    ) -> list[str]:
        facts = self.facts(version)
        found = [*doubts_from_records(record, self.records_after(record, version)), *doubts_from_facts(record, facts)]
        for fact in self.overdue(facts):
            found += missed_deadline(fact, self.measured(version, fact), decided)
        if reference := record.reference_id:
            leader = self.leaders[reference]
            if why := self._unfit_to_lead(leader, record.use, version, followers):
                found.append(f"Its reference, {leader}, lacks the standing for this use. {why}")
        return list(dict.fromkeys(found))

    @cached_property
    def _case_of_leaders(self) -> Case:
        return Case(self.leaders.values(), self.at)

    def _unfit_to_lead(self, leader: JudgeVersion, use: str, follower: JudgeVersion, others: Sequence[Identity]) -> str:
        """A reference lends only the trust that it has: for the same use, or for a release, which asks the most."""
        if identity(leader) in others:
            return "The two rest on each other, and not on people."
        if leader.judge.archived and not self.at:
            return "It is archived."
        case, followers = self._case_of_leaders, [*others, identity(follower)]
        found = [case.standing(leader, each, (), followers) for each in dict.fromkeys([use, "release"])]
        return "" if any(each.state == State.TRUSTED for each in found) else found[0].reasons[0]

    def _caught_since(self, version: JudgeVersion, decision: Decision) -> list[str]:
        for catch in self.catches(version):
            required = [each["requirement"] for each in decision.review["conditions"]]
            if catch.kind in required and catch.event > decision.event_id:
                finding = ProbeResult.objects.get(pk=catch.result).finding
                return [f"A probe that its bar requires has caught it. {finding}"]
        return []

    def _undecided(self, version: JudgeVersion, use: str, waiting: bool) -> Standing:
        if not (record := self.shelf.last(version.pk)):
            return Standing(State.UNCALIBRATED, [f"Version {version.number} has never been calibrated."])
        last = self.shelf[record]
        reasons = [f"Nobody has approved version {version.number} for this use ({USES[use].lower()})."]
        if waiting:
            reasons.append("A decision waits for a second person.")
        elif others := sorted(
            {USES[each.use].lower() for each in self.decisions[version.pk] if each.kind in Decision.GRANTS}
        ):
            reasons.append(f"Its decisions are for {' and '.join(others)} only.")
        reasons.append(f"{last} ({USES[last.use].lower()}): {OUTCOMES[last.outcome].lower()}.")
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
        JudgeVersion.judge.field.set_cached_value(by_judge[judge.pk], judge)
    return [by_judge[judge.pk] for judge in judges]
