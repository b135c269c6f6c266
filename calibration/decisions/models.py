from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from calibration.records.models import Calibration, Record
from calibration.stats.bars import USES
from labelling.sets.models import Entry
from registry.history.models import AppendOnly, Evidence, parsed
from registry.judges.models import Judge, JudgeVersion
from registry.teams.models import Membership, Project, Team, User


class Decision(Evidence):
    """Who and when are its event's."""

    class Kind(models.TextChoices):
        APPROVE = "approve", "Approved"
        OVERRIDE = "override", "Overridden"
        REJECT = "reject", "Rejected"
        REVOKE = "revoke", "Revoked"

    GRANTS = (Kind.APPROVE, Kind.OVERRIDE)

    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="decisions")
    record = models.ForeignKey(Record, models.PROTECT, null=True, related_name="decisions")
    kind = models.CharField(max_length=10, choices=Kind)
    use = models.CharField(max_length=20, choices=list(USES.items()), blank=True, help_text="Empty for every use.")
    reason = models.TextField(blank=True)
    scope_json = models.TextField(blank=True, help_text="See `scopes.Scope`.")
    review_json = models.TextField(blank=True, help_text="How the bar's conditions on review stood.")
    ends = models.CharField(max_length=10, blank=True, help_text="The last day on which it holds, in UTC.")
    proposed = models.BooleanField(default=False, help_text="It counts only once a second person confirms it.")
    proposal = models.OneToOneField("self", models.PROTECT, null=True, related_name="confirmation")

    scope = parsed("scope_json")
    review = parsed("review_json")

    chained = [
        (
            *("judge_version_id", "record_id", "kind", "use", "reason", "scope_json", "review_json", "ends"),
            *("proposed", "proposal_id"),
        )
    ]

    def __str__(self) -> str:
        what = f" for {USES[self.use].lower()}" if self.use else ""
        return f"{'Proposed: ' * self.proposed}{_KINDS[self.kind]}{what}"

    @cached_property
    def at(self) -> datetime:
        return self.event.at

    @cached_property
    def author(self) -> User:
        return self.event.actor


_KINDS = dict(Decision.Kind.choices)


def with_authors(decisions: models.QuerySet[Any]) -> list[Any]:
    """Oldest first, each with its `at` and `author`, in half the time that loading their events would take."""
    found = list(decisions.annotate(at=models.F("event__at"), author_id=models.F("event__actor")).order_by("id"))
    people = User.objects.in_bulk({each.author_id for each in found})
    for each in found:
        each.author = people[each.author_id]
    return found


class Fact(Evidence):
    """Something that happened outside a calibration, and bears on approvals."""

    class Kind(models.TextChoices):
        SCOPE_CHANGED = "scope-changed"
        SERVED_MODEL = "served-model"
        FALSE_PASS = "false-pass"

    project = models.ForeignKey(Project, models.PROTECT, related_name="facts")
    judge = models.ForeignKey(Judge, models.PROTECT, null=True, related_name="+", help_text="Null for every judge.")
    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField(blank=True, help_text="What changed, or the name of the model that answered.")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+", help_text="An accepted false pass.")
    due = models.CharField(max_length=10, blank=True, help_text="The last day for measuring the judge on it, in UTC.")

    chained = [("project_id", "judge_id", "judge_version_id", "kind", "text", "entry_id", "due")]


class GateAnswer(AppendOnly):
    """One insert, outside the chain, so that asking is quick. A `GateSeal` soon brings it in."""

    caller = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="gate_answers")
    at = models.DateTimeField(default=timezone.now)
    trusted = models.BooleanField()
    release = models.CharField(max_length=200, blank=True, db_index=True)
    body = models.TextField(help_text="The answer as it was given, with its caller and time.")

    answer = parsed("body")


class GateSeal(Evidence):
    """Covers a team's gate answers with ids from `first` to `last`: SHA-256 of their bodies, a line each."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="gate_seals")
    first = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()
    count = models.PositiveIntegerField()
    answers_digest = models.CharField(max_length=64)

    chained = [("team_id", "first", "last", "count", "answers_digest")]


class Policy(models.Model):
    team = models.OneToOneField(Team, models.PROTECT, related_name="+")
    second_person = models.BooleanField(default=False)


class Watch(models.Model):
    """An approval or override that is looked after until it ends."""

    decision = models.OneToOneField(Decision, models.PROTECT, related_name="watch")
    next_look = models.DateTimeField(default=timezone.now, db_index=True)
    next_rerun = models.DateTimeField(null=True)
    rerun = models.ForeignKey(Calibration, models.PROTECT, null=True, related_name="+", help_text="While under way.")
    lost = models.BooleanField(default=False, help_text="Whether the owners have heard that it doesn't hold now.")
    warned = models.BooleanField(default=False, help_text="Whether the owners have heard that it will soon end.")
