from functools import cached_property

import orjson
from django.db import models

from registry.history.models import Version
from registry.rubrics.checks import describe_check
from registry.rubrics.scales import Scale
from registry.rubrics.wording import LEVELS, Wording
from registry.teams.models import InProject


class Rubric(InProject):
    pass


class RubricVersion(Version):
    """What good means. People and judge read the same one."""

    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="versions")
    scale_spec = models.TextField()
    pass_mark = models.CharField(max_length=10, blank=True)
    wording_json = models.TextField()

    chained = [("rubric_id", "number", "note", "scale_spec", "pass_mark", "wording_json")]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "number"], name="one_rubric_version_per_number")]

    def __str__(self) -> str:
        return f"{self.rubric}, version {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.rubric.get_absolute_url()}?version={self.number}"

    @cached_property
    def scale(self) -> Scale:
        return Scale.parse(self.scale_spec, self.pass_mark)

    @cached_property
    def wording(self) -> Wording:
        return Wording.from_dict(orjson.loads(self.wording_json))

    def describe(self) -> dict[str, str]:
        wording = self.wording
        parts = {"Scale": str(self.scale), "What good means": wording.paragraph}
        for number, criterion in enumerate(wording.criteria, 1):
            lines = [criterion.question]
            lines += [f"{level.title()}: {criterion.anchors[level]}" for level in LEVELS if level in criterion.anchors]
            lines += [f"Examples: {criterion.examples}"] if criterion.examples else []
            lines += [f"Weight: {criterion.weight:g}"] if criterion.weight != 1 else []
            lines += [f"Checked in code: {describe_check(criterion.check)}"] if criterion.check else []
            lines += ["A hard safety rule."] if criterion.safety else []
            parts[f"Criterion {number}"] = "\n".join(lines)
        parts |= {f"“{label}” means": wording.meanings.get(label, "") for label in self.scale.labels}
        return {heading: text for heading, text in parts.items() if text}
