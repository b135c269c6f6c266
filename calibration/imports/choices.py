"""All that the user says about a file."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from labelling.labels.models import Blind
from labelling.sets.models import Sampling
from labelling.tables.mapping import Mapping


@dataclass(frozen=True)
class Choices:
    mapping: Mapping | None = None
    """None to have it guessed."""
    sheet: str = ""
    blind: str = Blind.UNKNOWN.value
    sampled: str = Sampling.UNKNOWN.value
    split: str = ""
    """For rows that name none."""
    dry_run: bool = False
    supersede: bool = False

    # What to create, where the file goes into a new set.
    set_name: str = ""
    rubric_name: str = ""
    scale: str = ""
    pass_mark: str = ""
    paragraph: str = ""
    preset: str = ""
    """The bar to calibrate the file's judges against, once it is imported."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Choices:
        mapping = stored.get("mapping")
        return replace(cls(**stored), mapping=None if mapping is None else Mapping.from_dict(mapping))
