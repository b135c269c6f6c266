from django.db import models

from registry.history.models import Evidence, parsed
from registry.teams.models import Project


class Erasure(Evidence):
    """An item's text was erased, with all that quoted it. Who and when are its event's."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="erasures")
    origin = models.PositiveBigIntegerField(help_text="The id of the item's first version.")
    reason = models.TextField()
    erased_json = models.TextField(help_text="For each table, the ids of the rows that lost their text.")

    erased = parsed("erased_json")

    chained = [("project_id", "origin", "reason", "erased_json")]

    @property
    def texts(self) -> int:
        return sum(map(len, self.erased.values()))
