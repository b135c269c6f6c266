"""What a rater says of an item, and what makes it whole."""

from typing import NamedTuple

from registry.errors import Refused
from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import UNCLEAR, Scale

LONGEST_NOTE = 2000


class Answer(NamedTuple):
    value: str
    note: str = ""
    failed: tuple[str, ...] = ()
    """The keys of the criteria that the item fails."""
    borderline: bool = False


def is_fail(scale: Scale, value: str) -> bool:
    return bool(scale.passing) and value in scale.labels and value not in scale.passing


def checked_note(note: str, field: str) -> str:
    if len(note := note.strip()) > LONGEST_NOTE:
        raise Refused(f"This has {len(note):,} characters. Shorten it to {LONGEST_NOTE:,}.", field)
    return note


def checked(answer: Answer, wording: RubricVersion) -> Answer:
    scale, note = wording.scale, checked_note(answer.note, "note")
    if answer.value not in (*scale.labels, UNCLEAR):
        raise Refused(f"Choose an answer: {scale}. If you can't tell, choose “{UNCLEAR}”.", "value")
    if is_fail(scale, answer.value) and not note:
        raise Refused("A fail needs a note. Say in one sentence what is wrong.", "note")
    keys = [criterion.key for criterion in wording.wording.criteria]
    if not set(answer.failed) <= set(keys):
        raise Refused(f"The rubric has no such criterion. It has: {', '.join(keys) or 'none'}.", "failed")
    return answer._replace(note=note, failed=tuple(key for key in keys if key in answer.failed))
