from typing import Any

from django.db import models
from django.template.defaultfilters import pluralize

from labelling.items.models import Item
from labelling.items.splits import Split
from labelling.labels.counting import State
from labelling.labels.models import Adjudication
from registry.history.models import Evidence, Version, parsed
from registry.rubrics.models import Rubric, RubricVersion
from registry.teams.models import InProject


class Set(InProject):
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="sets")
    rubric_version = models.ForeignKey(
        RubricVersion, models.PROTECT, related_name="+", help_text="The wording that its labels are given under."
    )
    fields = models.JSONField(default=list, help_text="The names of its items' fields, in the order of showing.")
    closed = models.BooleanField(default=False, help_text="It is an audit's random sample, so its rows stay as drawn.")


class Sampling(models.TextChoices):
    UNKNOWN = "unknown", "Not known"
    RANDOM = "random", "At random from production"
    WITHIN_LABEL = "within-label", "At random within each label"
    HAND_PICKED = "hand-picked", "Hand-picked"
    GENERATED = "generated", "Generated"
    FLAGGED = "flagged", "Flagged in production"


class Sample(Evidence):
    """How some of a set's rows were chosen."""

    set = models.ForeignKey(Set, models.PROTECT, related_name="samples")
    method = models.CharField(max_length=20, choices=Sampling)
    seed = models.PositiveBigIntegerField(null=True)
    population_json = models.TextField(blank=True, help_text="Counts of the rows that it was drawn from.")

    population = parsed("population_json")

    chained = [("set_id", "method", "seed", "population_json")]


class Placed(models.Model):
    """An item's place in a set."""

    split = models.CharField(max_length=20, choices=Split)
    sample = models.ForeignKey(Sample, models.PROTECT, related_name="+", db_index=False)
    group = models.CharField(max_length=200, blank=True)
    slices_json = models.TextField(blank=True)
    ranks_json = models.TextField(blank=True)
    reference = models.CharField(max_length=60, blank=True)

    slices = parsed("slices_json")
    ranks = parsed("ranks_json")

    class Meta:
        abstract = True


class Entry(Placed):
    """A row of a growing set. `state`, `reference` and `votes` repeat what its labels come to: see `tallies`."""

    set = models.ForeignKey(Set, models.PROTECT, related_name="entries")
    item = models.ForeignKey(Item, models.PROTECT, related_name="entries", db_index=False)
    revealed = models.PositiveBigIntegerField(null=True, help_text="The id of the event that revealed it.")
    state = models.CharField(max_length=20, choices=State, default=State.UNLABELLED.value)
    votes = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "set"], name="one_entry_per_item")]

    def get_absolute_url(self) -> str:
        return self.set.project.url("entry", self.set.slug, self.pk)


class SetVersion(Version):
    set = models.ForeignKey(Set, models.PROTECT, related_name="versions")
    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+")
    rows_digest = models.CharField(max_length=64)
    raters_json = models.TextField(help_text="Each rater's name, by id.")
    splits_json = models.TextField(help_text="For each split, counts of its rows and labels: see `freezing`.")

    raters = parsed("raters_json")
    splits = parsed("splits_json")
    withheld = False
    """Set by `reading.guard_versions` for a reader who still has one of its rows to label."""

    chained = [("set_id", "number", "note", "rubric_version_id", "rows_digest", "raters_json", "splits_json")]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["set", "number"], name="one_set_version_per_number")]

    def __str__(self) -> str:
        return f"{self.set}, version {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.set.get_absolute_url()}?version={self.number}"

    @property
    def size(self) -> int:
        return sum(counts["rows"] for counts in self.splits.values())

    @property
    def shown_splits(self) -> dict[str, dict[str, Any]]:
        if not self.withheld:
            return self.splits
        return {split: {name: counts[name] for name in ("rows", "sampled")} for split, counts in self.splits.items()}

    def describe(self) -> dict[str, str]:
        parts = {"Rubric": f"version {self.rubric_version.number}"}
        for split in Split:
            if counts := self.shown_splits.get(split):
                rows = f"{counts['rows']:,} row{pluralize(counts['rows'])}"
                labels = ", ".join(f"{count:,} “{label}”" for label, count in counts.get("references", {}).items())
                parts[split.label] = f"{rows}: {labels}" if labels else rows
        return parts | {"Raters": ", ".join(sorted(self.raters.values())) or "none", "Digest": self.rows_digest}


class FrozenRow(Placed, Evidence):
    version = models.ForeignKey(SetVersion, models.PROTECT, related_name="rows")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="frozen_rows")
    item = models.ForeignKey(Item, models.PROTECT, related_name="+", db_index=False)
    adjudication = models.ForeignKey(Adjudication, models.PROTECT, null=True, related_name="+", db_index=False)
    labels_json = models.TextField(help_text="A list of [label id, rater id, value].")

    labels = parsed("labels_json")

    chained = [
        (
            *("version_id", "entry_id", "item_id", "split", "sample_id", "group", "slices_json", "ranks_json"),
            *("reference", "adjudication_id", "labels_json"),
        )
    ]
