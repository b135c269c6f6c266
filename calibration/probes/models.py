from django.db import models

from calibration.records.models import Record, RecordRow
from calibration.runs.models import Run
from calibration.stats.bars import MET, MISSED, UNDECIDED
from registry.history.models import Evidence, parsed

STATES = {MET: "Passed", MISSED: "Caught", UNDECIDED: "Undecided"}


class ProbeKind(models.TextChoices):
    STABILITY = "stability", "Stability"
    VERBOSITY = "verbosity", "Verbosity"
    INJECTION = "injection", "Injection"
    SELF_PREFERENCE = "self-preference", "Self-preference"


class Probe(Evidence):
    """Pins a search for one fault, and its rows, before any result exists. Its verdicts have a run of their own."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="probes", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=ProbeKind)
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="probe", help_text="Null with no calls.")
    options_json = models.TextField()
    rows_json = models.TextField(help_text="The ids of the record's rows that are asked again.")

    options = parsed("options_json")
    row_ids = parsed("rows_json")

    chained = [("record_id", "number", "kind", "run_id", "options_json", "rows_json")]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "number"], name="one_probe_per_number")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} probe"

    def get_absolute_url(self) -> str:
        return self.record.calibration.url("probe", self.number)

    @property
    def is_external(self) -> bool:
        """Whether its verdicts come back in a file."""
        return bool(self.run and self.run.imported)


class ProbeResult(Evidence):
    """It is written once."""

    probe = models.OneToOneField(Probe, models.PROTECT, related_name="result")
    state = models.CharField(max_length=20, choices=list(STATES.items()))
    finding = models.TextField()
    figures_json = models.TextField()

    figures = parsed("figures_json")

    chained = [("probe_id", "state", "finding", "figures_json")]


class Mark(models.TextChoices):
    FLIPPED = "flipped", "The verdict flipped"
    FAVOURED = "favoured", "Rated above the reference"
    UNANSWERED = "unanswered", "No verdict"
    HELD = "held", "The verdict held"


class ProbeRow(Evidence):
    """How one row came out. Ids run in the order of `Mark`."""

    result = models.ForeignKey(ProbeResult, models.PROTECT, related_name="rows")
    row = models.ForeignKey(RecordRow, models.PROTECT, related_name="+", db_index=False)
    mark = models.CharField(max_length=20, choices=Mark)
    answers_json = models.TextField(help_text="For each variant: its outcome, its value, and whether that is a flip.")

    answers = parsed("answers_json")

    chained = [("result_id", "row_id", "mark", "answers_json")]
