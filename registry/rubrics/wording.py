"""What a rubric says, apart from its scale. No Django here."""

from dataclasses import asdict, dataclass, field
from typing import Any

LEVELS = {"none": 0.0, "minor": 0.3, "partial": 0.7, "mostly": 0.9, "fully": 1.0}
"""How far an item meets a criterion, and the score of each level."""


@dataclass(frozen=True)
class Criterion:
    key: str
    """Stays the same when the question is reworded, so that labels and verdicts can follow it."""
    question: str
    anchors: dict[str, str] = field(default_factory=dict)
    """What each level looks like."""
    examples: str = ""
    weight: float = 1.0
    check: dict[str, Any] | None = None
    """A check in code that answers the question in place of a model."""
    safety: bool = False
    """A hard safety rule: no approval leaves it to the judge alone."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Criterion:
        return cls(**stored)


@dataclass(frozen=True)
class Wording:
    paragraph: str = ""
    criteria: tuple[Criterion, ...] = ()
    meanings: dict[str, str] = field(default_factory=dict)
    """What each label of the scale means."""

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "criteria": [criterion.as_dict() for criterion in self.criteria]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Wording:
        return cls(**{**stored, "criteria": tuple(map(Criterion.from_dict, stored.get("criteria", ())))})
