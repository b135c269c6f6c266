"""All of this is working state, outside the history. A row becomes evidence only as the item that it is copied to."""

from datetime import date

from django.db import models
from django.utils import timezone

from calibration.decisions.models import Decision
from calibration.runs.models import answer_of
from labelling.sets.models import Entry, Set
from registry.history.models import parsed
from registry.judges.models import Judge, JudgeVersion
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.models import Rubric
from registry.rubrics.scales import CANNOT_JUDGE
from registry.teams.models import Membership, User

WAITING = Outcome.MISSING.value
"""The outcome of a row that has yet to be judged here."""


class Stream(models.Model):
    """A judge's settings for production, and when its chores are next due."""

    judge = models.OneToOneField(Judge, models.PROTECT, related_name="stream")
    keep_days = models.PositiveSmallIntegerField(default=30)
    deadline_days = models.PositiveSmallIntegerField(default=14)
    audit_every_days = models.PositiveSmallIntegerField(null=True)
    audit_size = models.PositiveSmallIntegerField(default=100)
    audit_unattended = models.BooleanField(default=False)
    daily_cap = models.FloatField(null=True, default=10, help_text="US dollars a day, for judging rows here.")
    spent_on = models.DateField(null=True)
    spent = models.FloatField(default=0)
    priced_calls = models.PositiveBigIntegerField(default=0)
    expired_before = models.DateTimeField(null=True, help_text="Of the rows received earlier, some were deleted.")
    next_look = models.DateTimeField(default=timezone.now, db_index=True)
    next_drift_check = models.DateTimeField(default=timezone.now)
    next_sweep = models.DateTimeField(default=timezone.now)
    next_audit = models.DateTimeField(null=True)

    @property
    def spent_today(self) -> float:
        return self.spent if self.spent_on == timezone.now().date() else 0.0


class Route(models.TextChoices):
    """Why a row goes to a person."""

    ABSTAINED = "cannot-judge", "The judge could not tell"
    FAILED = "no-verdict", "The judge gave no verdict"
    OUT_OF_SCOPE = "out-of-scope", "Outside the approval's scope"
    LOW_CONFIDENCE = "low-confidence", "Low confidence"
    SAFETY = "safety-rule", "A person checks a safety rule"


class ProductionRow(models.Model):
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="production_rows", db_index=False)
    version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="production_rows", db_index=False)
    key = models.CharField(max_length=200, help_text="The sender's id for it, or else a digest.")
    as_sent = models.CharField(max_length=32, blank=True, help_text="Tells a repeat from a clash. Empty once edited.")
    at = models.DateTimeField()
    received = models.DateTimeField()
    content = models.TextField(blank=True, help_text="The item's fields, in the sender's order. Empty once erased.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Keyed, and of the text as it was sent.")
    slices_json = models.TextField(blank=True)
    outcome = models.CharField(max_length=20)
    value = models.CharField(max_length=60, blank=True)
    confidence = models.FloatField(null=True)
    band = models.CharField(max_length=10, blank=True)
    reasoning_json = models.TextField(blank=True)
    trace_id = models.CharField(max_length=200, blank=True)
    link = models.TextField(blank=True)
    route = models.CharField(max_length=20, choices=Route, blank=True)
    reviewed = models.BooleanField(default=False, help_text="Someone agreed with it or flagged it.")
    edited = models.BooleanField(default=False)
    kept = models.BooleanField(default=False, help_text="It was flagged or sampled, so it doesn't expire.")
    elsewhere = models.BooleanField(default=False, help_text="It came only with a flag, so it enters no count or draw.")

    fields = parsed("content")
    slices = parsed("slices_json")
    reasoning = parsed("reasoning_json")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_production_row_per_key")]
        indexes = [
            models.Index(fields=["judge", "received", "id"], name="production_by_arrival"),
            models.Index(fields=["judge", "received"], name="production_to_expire", condition=models.Q(kept=False)),
            models.Index(fields=["version", "at"], name="production_by_time"),
            models.Index(
                fields=["judge", "id"], name="production_to_review", condition=models.Q(reviewed=False, route__gt="")
            ),
            models.Index(fields=["version", "id"], name="production_to_judge", condition=models.Q(outcome=WAITING)),
        ]

    def get_absolute_url(self) -> str:
        return self.judge.project.url("production-row", self.judge.slug, self.pk)

    @property
    def answer(self) -> Answer:
        return answer_of(self.outcome, self.value, self.confidence, self.band, None)

    @property
    def verdict(self) -> str:
        words = {WAITING: "not judged yet", Outcome.ABSTAINED.value: CANNOT_JUDGE}
        return self.value or words.get(self.outcome, self.outcome)


class DayCount(models.Model):
    """How often a version gave a verdict on a day. It outlives the rows. An empty value is no verdict."""

    version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="day_counts", db_index=False)
    day = models.DateField()
    value = models.CharField(max_length=60, blank=True)
    count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "day", "value"], name="one_count_per_day")]


class VerdictFile(models.Model):
    """A file that waits for its job, which deletes it."""

    version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    data = models.BinaryField()


class Sighting(models.Model):
    """Someone was shown a production verdict on a text. It becomes an exposure once the text becomes an item."""

    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="+", db_index=False)
    fingerprint = models.CharField(max_length=64)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "fingerprint", "user"], name="one_sighting")]


class Copy(models.Model):
    """A production text became an entry. That binds every row with the same text, whenever it arrives."""

    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="+", db_index=False)
    fingerprint = models.CharField(max_length=64)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "fingerprint", "entry"], name="one_copy")]


class Review(models.Model):
    class Opinion(models.TextChoices):
        AGREE = "agree"
        UNSURE = "unsure"

    row = models.ForeignKey(ProductionRow, models.CASCADE, related_name="reviews", db_index=False)
    member = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    opinion = models.CharField(max_length=10, choices=Opinion)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "member"], name="one_review_per_member")]


class Flag(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        MERGED = "merged"
        DISMISSED = "dismissed"

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="flags")
    row = models.ForeignKey(ProductionRow, models.PROTECT, related_name="flags", db_index=False)
    flagger = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    label = models.CharField(max_length=60)
    why = models.TextField(blank=True)
    gist = models.CharField(max_length=32, blank=True, help_text="The same for reasons that repeat each other.")
    override = models.BooleanField(default=False, help_text="Someone overrode the verdict in the pipeline.")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN.value)
    settled_by = models.ForeignKey(Membership, models.PROTECT, null=True, related_name="+")
    settled = models.DateTimeField(null=True)
    reply = models.TextField(blank=True, help_text="Why it was dismissed.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="duplicates")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="flags")
    due = models.CharField(max_length=10, blank=True, help_text="The last day for measuring the judge on it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "flagger"], name="one_flag_per_member")]

    def __str__(self) -> str:
        return f"Flag {self.pk}"

    def get_absolute_url(self) -> str:
        return self.judge.project.url("flag", self.judge.slug, self.pk)

    @property
    def due_on(self) -> date | None:
        return date.fromisoformat(self.due) if self.due else None

    @property
    def is_false_pass(self) -> bool:
        passing = self.row.version.scale.passing
        return self.row.value in passing and self.label not in passing


class Audit(models.Model):
    class State(models.TextChoices):
        DRAWN = "drawn", "Waiting for a check of private data"
        LABELLING = "labelling", "Being labelled"
        LABELLED = "labelled"

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="audits", db_index=False)
    number = models.PositiveIntegerField()
    version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="audits")
    drawn_by = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    seed = models.PositiveBigIntegerField()
    since = models.DateTimeField()
    newest = models.DateTimeField(help_text="The time of the newest row that it was drawn from.")
    until = models.DateTimeField()
    size = models.PositiveIntegerField()
    population = models.JSONField(help_text="The rows that it was drawn from, counted by verdict.")
    state = models.CharField(max_length=10, choices=State, default=State.DRAWN.value)
    set = models.OneToOneField(Set, models.PROTECT, null=True, related_name="audit")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "number"], name="one_audit_per_number")]

    def __str__(self) -> str:
        return f"Audit {self.number}"

    def get_absolute_url(self) -> str:
        return self.judge.project.url("audit-sample", self.judge.slug, self.number)

    @property
    def drawn_from(self) -> int:
        return sum(self.population.values())


class Draw(models.Model):
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="draws")
    row = models.OneToOneField(ProductionRow, models.PROTECT, related_name="draw")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="draws")


class Baseline(models.Model):
    """Production at the time of an approval. It outlives the rows, so it holds hashed words and no text."""

    decision = models.OneToOneField(Decision, models.PROTECT, related_name="+")
    until = models.DateTimeField()
    counts = models.JSONField()
    words = models.JSONField()


class DriftCheck(models.Model):
    """A judge version's last check."""

    version = models.OneToOneField(JudgeVersion, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    drifted = models.BooleanField()
    findings = models.JSONField(help_text="A sentence for each of the three signs, and whether it shows drift.")
    unfamiliar = models.JSONField(help_text="The ids of the least familiar rows.")
