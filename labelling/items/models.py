from typing import Any

from django.db import models

from registry.history.models import Erasable
from registry.teams.models import Project


class Item(Erasable):
    """One thing to judge. Its content is its named fields. A correction is a new item with the same key."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="items", db_index=False)
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="SHA-256 of its content. Keyed once erased.")
    origin = models.PositiveBigIntegerField(help_text="The id of the first item with this key.")

    chained = [("project_id", "key", "origin", "digest")]

    class Meta:
        indexes = [models.Index(fields=["project", "key"], name="item_by_key")]

    def __str__(self) -> str:
        return self.given_id or f"item {self.origin}"

    @property
    def given_id(self) -> str:
        return "" if self.key.startswith(("text:", "row:")) else self.key

    def fields_in(self, order: list[str]) -> dict[str, Any]:
        """The fields as a set lists them. The stored form is sorted by name."""
        return {name: self.private[name] for name in order if name in self.private} | self.private
