from django.db import models


class Split(models.TextChoices):
    DEVELOPMENT = "development"
    HELD_OUT = "held-out", "Held-out"
    AUDIT = "audit"
    DIAGNOSTIC = "diagnostic"


SEALED = (Split.HELD_OUT, Split.AUDIT)
"""The splits whose rows show only after a reveal, so that nobody tunes a judge on them."""

PURPOSES = {
    Split.DEVELOPMENT: "Read these freely, and tune the rubric and the judge on them.",
    Split.HELD_OUT: "Kept out of sight, to measure a judge on rows that it was not tuned on.",
    Split.AUDIT: "Fresh rows from production, kept out of sight like held-out ones.",
    Split.DIAGNOSTIC: "Picked to probe one weakness. Their figures say little about the whole.",
}
