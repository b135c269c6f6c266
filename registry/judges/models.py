from functools import cached_property
from typing import Any

import orjson
from django.db import models

from registry.history.models import Version
from registry.history.versions import Piece, difference
from registry.judges.method import Basis, Method
from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import Scale
from registry.teams.models import InProject


class Judge(InProject):
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="judges")
    connection = models.ForeignKey("registry.Connection", models.PROTECT, null=True, related_name="judges")
    live = models.PositiveIntegerField(default=1, help_text="The number of the version in use.")


class JudgeVersion(Version):
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="versions")
    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+")
    method_json = models.TextField()
    fingerprint = models.CharField(max_length=64)

    chained = [("judge_id", "number", "note", "rubric_version_id", "method_json", "fingerprint")]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "number"], name="one_judge_version_per_number")]

    def __str__(self) -> str:
        return f"{self.judge}, version {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.judge.get_absolute_url()}?version={self.number}"

    @cached_property
    def method(self) -> Method:
        return Method.from_dict(orjson.loads(self.method_json))

    @property
    def scale(self) -> Scale:
        return self.rubric_version.scale

    @property
    def is_external(self) -> bool:
        return self.method.basis == Basis.EXTERNAL

    def connection(self) -> Any:
        """Where its calls go: the judge's own connection or, if that doesn't serve it, the team's first that does."""
        if not self.method.calls_model(self.rubric_version.wording):
            return None
        fitting = self.judge.project.team.connections.filter(provider=self.method.provider, archived=False)
        return min(fitting.order_by("id"), key=lambda each: each.pk != self.judge.connection_id, default=None)

    def describe(self) -> dict[str, str]:
        return {"Rubric": f"version {self.rubric_version.number}", **self.method.describe()}

    def changes_since(self, older: JudgeVersion) -> dict[str, list[Piece]]:
        """With what changed in the rubric, in place of its number."""
        wording = difference(older.rubric_version, self.rubric_version)
        own = {name: pieces for name, pieces in difference(older, self).items() if name != "Rubric"}
        return {f"Rubric: {name}": pieces for name, pieces in wording.items()} | own
