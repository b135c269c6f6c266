from functools import cached_property

import orjson
from django.db import models

from calibration.stats.bars import USES, Condition
from registry.history.models import Version
from registry.rubrics.models import Rubric
from registry.teams.models import InProject


class Requirement(models.TextChoices):
    """A bar's conditions on anything but figures."""

    UNTOUCHED = "untouched", "Measured on rows that the judge was never tuned on"
    CAUSES = "causes", "Every disagreement has a cause (past 50, a random 50)"
    EXPLAINED = "explained", "Every false pass among them is explained"
    STABILITY = "stability", "It passes the stability probe"
    VERBOSITY = "verbosity", "It passes the verbosity probe"
    INJECTION = "injection", "It passes the injection probe"
    SELF_PREFERENCE = "self-preference", "It passes the self-preference probe"


class Bar(InProject):
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="bars")


class BarVersion(Version):
    """What the judge will decide, and what it must show first."""

    bar = models.ForeignKey(Bar, models.PROTECT, related_name="versions")
    use = models.CharField(max_length=20, choices=list(USES.items()))
    conditions_json = models.TextField()
    requirements_json = models.TextField()

    chained = [("bar_id", "number", "note", "use", "conditions_json", "requirements_json")]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bar", "number"], name="one_bar_version_per_number")]

    def __str__(self) -> str:
        return f"{self.bar}, version {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.bar.get_absolute_url()}?version={self.number}"

    @cached_property
    def conditions(self) -> list[Condition]:
        return [Condition.from_dict(each) for each in orjson.loads(self.conditions_json)]

    @cached_property
    def requirements(self) -> list[Requirement]:
        return [Requirement(each) for each in orjson.loads(self.requirements_json)]

    def describe(self) -> dict[str, str]:
        lines = [*map(str, self.conditions), *(requirement.label for requirement in self.requirements)]
        return {"Use": USES[self.use], "Conditions": "\n".join(lines)}
