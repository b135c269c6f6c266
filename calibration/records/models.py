from django.db import models

from calibration.bars.models import BarVersion
from calibration.records import lining
from calibration.runs.models import Run, Verdict
from calibration.stats.bars import MET, MISSED, UNDECIDED
from calibration.stats.rows import RowKind
from calibration.stats.wording import of_reference_judge
from labelling.items.splits import Split
from labelling.sets.models import FrozenRow, SetVersion
from registry.history.models import Evidence, parsed
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.scales import Scale

OUTCOMES = {MET: "Meets its bar", MISSED: "Misses its bar", UNDECIDED: "Undecided"}


class Calibration(Evidence):
    """Pins what is measured, and against which bar, before any figure exists."""

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="calibrations", db_index=False)
    number = models.PositiveIntegerField()
    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="calibrations")
    run = models.ForeignKey(Run, models.PROTECT, related_name="calibrations")
    set_version = models.ForeignKey(SetVersion, models.PROTECT, related_name="calibrations")
    split = models.CharField(max_length=20, choices=Split)
    bar_version = models.ForeignKey(BarVersion, models.PROTECT, related_name="calibrations")
    seed = models.PositiveBigIntegerField(default=0, help_text="The same for all, so that a retry draws no new luck.")
    reference = models.ForeignKey(
        "Record",
        models.PROTECT,
        null=True,
        related_name="followers",
        help_text="Where another judge stands in for people: the record that backs its version.",
    )
    reference_run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+", db_index=False)

    chained = [
        (
            *("judge_id", "number", "judge_version_id", "run_id", "set_version_id", "split", "bar_version_id"),
            *("seed", "reference_id", "reference_run_id"),
        )
    ]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "number"], name="one_calibration_per_number")]

    def __str__(self) -> str:
        return f"Calibration {self.number}"

    def get_absolute_url(self) -> str:
        return self.url("calibration")

    def url(self, name: str, *arguments: object) -> str:
        return self.judge.project.url(name, self.judge.slug, self.number, *arguments)

    @property
    def scale(self) -> Scale:
        return self.judge_version.scale

    @property
    def rows(self) -> models.QuerySet[FrozenRow]:
        return FrozenRow.objects.filter(version=self.set_version_id, split=self.split).order_by("id")

    @property
    def rows_to_judge(self) -> models.QuerySet[FrozenRow]:
        return self.rows if self.reference_id else labelled(self.rows)

    @property
    def staged(self) -> bool:
        return self.reference_id is not None

    @property
    def people(self) -> str:
        """A heading for whoever gave the reference labels."""
        return "Reference judge" if self.reference_id else "People"

    def worded(self, text: str) -> str:
        """Our own words about people, never a user's, made true of a staged calibration."""
        return of_reference_judge(text) if self.reference_id else text


def labelled(rows: models.QuerySet[FrozenRow]) -> models.QuerySet[FrozenRow]:
    """A call on any other row would be money for nothing."""
    return rows.exclude(labels_json="[]", adjudication=None)


class Record(Evidence):
    """A calibration's result. It is written once."""

    calibration = models.OneToOneField(Calibration, models.PROTECT, related_name="record")
    last_verdict = models.PositiveBigIntegerField(help_text="Verdicts with a higher id came after it.")
    outcome = models.CharField(max_length=20, choices=list(OUTCOMES.items()))
    provisional = models.BooleanField(help_text="Whether it rests on tuned rows, or on too few to quote.")
    summary_json = models.TextField(help_text="What lists show: the finding, the chief figures, and reservations.")
    assessment_json = models.TextField()
    result_json = models.TextField()

    summary = parsed("summary_json")
    assessment = parsed("assessment_json")
    result = parsed("result_json")

    chained = [
        ("calibration_id", "last_verdict", "outcome", "provisional", "summary_json", "assessment_json", "result_json")
    ]

    def get_absolute_url(self) -> str:
        return self.calibration.get_absolute_url()


class Doubt(models.TextChoices):
    UNSTABLE = lining.UNSTABLE, "Its repeats differ"
    ORDER = lining.ORDER_DEPENDENT, "The two orders differ"


class RecordRow(Evidence):
    """How one row came out. Ids run in the order of reading, false passes first."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="rows")
    row = models.ForeignKey(FrozenRow, models.PROTECT, related_name="record_rows")
    verdict = models.ForeignKey(Verdict, models.PROTECT, null=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=20, choices=[(kind.value, kind.value) for kind in RowKind])
    reference = models.CharField(max_length=60, blank=True)
    outcome = models.CharField(max_length=20)
    value = models.CharField(max_length=60, blank=True)
    doubt = models.CharField(max_length=20, choices=Doubt, blank=True)
    derived_json = models.TextField(blank=True, help_text="Its slices beside the imported ones: see `derived`.")

    derived = parsed("derived_json")

    chained = [("record_id", "row_id", "verdict_id", "kind", "reference", "outcome", "value", "doubt", "derived_json")]


DISAGREEMENTS = (RowKind.FALSE_PASS.value, RowKind.FALSE_FAIL.value, RowKind.DISAGREE.value)
