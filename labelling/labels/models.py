from django.db import models

from labelling.items.models import Item
from registry.history.models import Erasable, Evidence, parsed
from registry.rubrics.models import RubricVersion
from registry.teams.models import Team, User


class Rater(models.Model):
    """A member, or an imported name that was declared to be a person."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="raters")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="raters")
    name = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_rater_per_member")]

    def __str__(self) -> str:
        return str(self.user or self.name)


class Blind(models.TextChoices):
    YES = "yes", "Blind"
    NO = "no", "Not blind"
    UNKNOWN = "unknown", "Not known"


class Opinion(Erasable):
    """Its content is `{"note": ...}`. Of one person's opinions on an item the last counts, and all stay."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="%(class)ss")
    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    value = models.CharField(max_length=60, help_text="A place on the scale, or “unclear”.")

    class Meta:
        abstract = True

    @property
    def note(self) -> str:
        return self.private.get("note", "")


class Label(Opinion):
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="labels", db_index=False)
    blind = models.CharField(max_length=10, choices=Blind)
    borderline = models.BooleanField(default=False)
    failed_json = models.TextField(blank=True, help_text="The keys of the criteria that the item failed.")

    failed = parsed("failed_json")

    chained = [("item_id", "rubric_version_id", "rater_id", "value", "blind", "borderline", "failed_json", "digest")]

    @property
    def swapped(self) -> bool:
        """Whether the note's writer saw a pair in the other order, so that its “A” is the item's B."""
        return self.private.get("swapped", False)


class Adjudication(Opinion):
    class Kind(models.TextChoices):
        DECIDED = "decided", "Decided"
        CORRECTED = "corrected", "Corrected with a verdict in view"
        TASTE = "taste", "Set aside as a matter of taste"
        EVIDENCE = "evidence", "Set aside for lack of evidence"
        RELABEL = "relabel", "Sent back for relabelling"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.DECIDED.value)

    chained = [("item_id", "rubric_version_id", "value", "kind", "digest")]


class CarryOver(Evidence):
    """The team's word that a rubric version means what the ones from `since` on meant."""

    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="carry_overs")
    since = models.PositiveIntegerField()

    chained = [("rubric_version_id", "since")]
