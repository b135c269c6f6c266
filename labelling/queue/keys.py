"""The answers that a page offers, each with its key."""

from itertools import chain, repeat
from typing import NamedTuple

from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import CANNOT_JUDGE, UNCLEAR, Kind
from registry.rubrics.wording import Criterion

_CRITERION_KEYS = "cdeghijklm"


class Choice(NamedTuple):
    value: str
    words: str
    key: str
    meaning: str = ""


def places(wording: RubricVersion) -> list[Choice]:
    scale = wording.scale
    if scale.kind in (Kind.PASS_FAIL, Kind.PAIRWISE):
        keys = "".join(label[0].lower() for label in scale.labels)
    elif scale.kind == Kind.GRADED:
        keys = "".join(scale.labels) if all(len(label) == 1 for label in scale.labels) else ""
        keys = keys or ("1234567890" if scale.spec == "1-10" else "")
    else:
        keys = "1234567890"
    return [
        Choice(label, label[0].upper() + label[1:], key, wording.wording.meanings.get(label, ""))
        for label, key in zip(scale.labels, chain(keys, repeat("")), strict=False)
    ]


def choices(wording: RubricVersion) -> list[Choice]:
    no_vote = CANNOT_JUDGE if wording.scale.kind == Kind.PAIRWISE else UNCLEAR
    return [*places(wording), Choice(UNCLEAR, no_vote.capitalize(), "u")]


def criteria(wording: RubricVersion) -> list[tuple[Criterion, str]]:
    """Neither of a pair fails, so a pair has no criteria to tick."""
    listed = () if wording.scale.kind == Kind.PAIRWISE else wording.wording.criteria
    return list(zip(listed, chain(_CRITERION_KEYS, repeat("")), strict=False))
