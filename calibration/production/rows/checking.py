"""Checking what a sender says of one row. By hand, since a serializer costs more than storing the row does."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils import timezone

from labelling.queue.answers import checked_note
from labelling.tables.cells import from_json, is_blank
from labelling.tables.errors import TableError, quoted
from labelling.tables.limits import LONGEST_CELL, PLAIN_NAME, is_plain
from labelling.tables.words import Vocabulary, is_outcome, read_confidence
from registry.errors import Refused
from registry.history.canonical import canonical_bytes, sha256
from registry.judges.models import Judge, JudgeVersion
from registry.judges.outcomes import NO_ANSWER, Answer, Outcome
from registry.teams.encryption import keyed_digest

KEYS = frozenset(
    ("id", "item", "verdict", "reasoning", "confidence", "version", "time", "trace_id", "link", "slices")
) | {"served_model", "override"}
MOST_SLICES, LONGEST_LINK = 20, 2000
_CLOCK_SLACK = timedelta(days=1)
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)


class Sent(NamedTuple):
    version: JudgeVersion
    key: str
    as_sent: str
    at: datetime
    fields: dict[str, Any]
    fingerprint: str
    slices: dict[str, str]
    answer: Answer
    reasoning: str
    trace_id: str
    link: str
    served_model: str
    override: tuple[str, str] | None
    """The label and the reason."""


class Checker:
    """Turns a sender's rows into `Sent`. A refusal names the field."""

    def __init__(self, judge: Judge, usual: int | None = None) -> None:
        self.now, self.usual = timezone.now(), usual or judge.live
        self.keyed = keyed_digest(judge.project_id)
        self.versions = {str(each.number): each for each in judge.versions.select_related("rubric_version")}
        self.words = {each.pk: Vocabulary(each.scale, {}) for each in self.versions.values()}

    def check(self, row: Any) -> Sent:
        if not isinstance(row, dict):
            raise Refused("A row is an object, with an item and a verdict.")
        if not KEYS.issuperset(row):
            raise Refused(f"There is no field {quoted(min(row.keys() - KEYS))}. Use: {', '.join(sorted(KEYS))}.")
        version = self.version(row.get("version"))
        fields = checked_item(row.get("item"))
        plain = sha256(canonical_bytes(fields))
        answer = self._answer(version, _text(row, "verdict"), _text(row, "confidence"))
        if answer is NO_ANSWER:
            _require_judgeable(version, fields)
        time, trace_id = _text(row, "time"), _name(row, "trace_id")
        return Sent(
            version,
            _name(row, "id") or "text:" + self.keyed(f"{plain} {time} {trace_id}"),
            sha256(f"{plain} {answer.outcome} {answer.value}".encode())[:32],
            self._time(time),
            fields,
            self.keyed(plain),
            checked_slices(row.get("slices")),
            answer,
            _text(row, "reasoning"),
            trace_id,
            _link(_text(row, "link")),
            _name(row, "served_model"),
            _override(version, answer, row.get("override")),
        )

    def version(self, number: Any) -> JudgeVersion:
        if found := self.versions.get(str(self.usual if number in (None, "") else number)):
            return found
        raise Refused(f"The judge has no such version. It has 1 to {len(self.versions)}.", "version")

    def _answer(self, version: JudgeVersion, word: str, stated: str) -> Answer:
        answer = self.words[version.pk].answer(word)
        if answer is None or answer.outcome == Outcome.MISSING:
            return NO_ANSWER
        if answer.outcome == Outcome.UNREADABLE and not is_outcome(word):
            options = f"{version.scale}; “cannot judge”; or “(error)” where the judge failed"
            raise Refused(f"{quoted(word)} is not on the scale. Use {options}.", "verdict")
        if not (stated and answer.value):
            return answer
        if (confidence := read_confidence(stated)) is None:
            raise Refused("Use a number from 0 to 1, or low, medium or high.", "confidence")
        return Answer(answer.outcome, answer.value, confidence)

    def _time(self, text: str) -> datetime:
        if not text:
            return self.now
        try:
            at = datetime.fromisoformat(text)
        except ValueError:
            raise Refused(f"{quoted(text)} is not a time. Write it as 2026-01-31T09:30:00Z.", "time") from None
        at = at if at.tzinfo else at.replace(tzinfo=UTC)
        if not _EARLIEST <= at <= self.now + _CLOCK_SLACK:
            raise Refused(f"{quoted(text)} is in the future, or before 2000. Check the sender's clock.", "time")
        return min(at.astimezone(UTC), self.now)


def checked_item(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise Refused('Give the item as named fields, such as {"question": "…", "answer": "…"}.', "item")
    fields: Any = _storable(item, "item")
    if not _are_field_names(tuple(fields)):
        raise Refused(f"A field's name has {PLAIN_NAME}, and no space around it.", "item")
    if all(map(is_blank, fields.values())):
        raise Refused("The item has no text.", "item")
    return fields


@lru_cache(maxsize=1)
def _are_field_names(names: tuple[str, ...]) -> bool:
    """The rows of a batch mostly have the same."""
    return all(name and name == name.strip() and is_plain(name) for name in names)


def checked_slices(slices: Any) -> dict[str, str]:
    if slices is None:
        return {}
    if not isinstance(slices, dict) or len(slices) > MOST_SLICES:
        raise Refused(f'Give at most {MOST_SLICES} slices, such as {{"language": "de"}}.', "slices")
    if not all(name.strip() and is_plain(name) for name in slices):
        raise Refused(f"A slice's name has {PLAIN_NAME}.", "slices")
    try:
        return {name.strip(): value for name in slices if (value := _name(slices, name))}
    except Refused as refusal:
        raise Refused(f"{quoted(refusal.field or '')}: {refusal}", "slices") from None


def checked_objection(version: JudgeVersion, verdict: str, label: str, why: str) -> tuple[str, str]:
    """What a flag says: the right label, and why."""
    if not (right := version.scale.read(label)):
        raise Refused(f"Choose the right label: {version.scale}.", "label")
    if right == verdict:
        raise Refused(f"The judge said {verdict} too. A flag gives another label.", "label")
    return right, checked_reason(why, "why")


def checked_reason(reason: str, field: str) -> str:
    if not (reason := checked_note(reason, field)):
        raise Refused("Say why, in one sentence.", field)
    return reason.replace("\0", "\ufffd")


def _override(version: JudgeVersion, answer: Answer, given: Any) -> tuple[str, str] | None:
    if given is None:
        return None
    if not isinstance(given, dict) or given.keys() != {"label", "why"}:
        raise Refused('Give it as {"label": "…", "why": "…"}.', "override")
    return checked_objection(version, answer.value, _text(given, "label"), _text(given, "why"))


def _require_judgeable(version: JudgeVersion, fields: dict[str, Any]) -> None:
    if version.is_external:
        raise Refused(f"{version} is external, so it can't judge the row here. Send its verdict.", "verdict")
    if missing := [name for name in version.method.fields if name not in fields]:
        raise Refused(f"It has no verdict. To be judged here, it needs the field {quoted(missing[0])}.", "item")


def _storable(value: Any, field: str) -> Any:
    try:
        return from_json(value)
    except TableError as error:
        raise Refused(f"It can't be stored: {error}", field) from error


def _text(row: dict[str, Any], field: str) -> str:
    if (value := row.get(field)) is None:
        return ""
    if type(value) is str and value.isascii() and len(value) <= LONGEST_CELL:
        return value.strip()
    if isinstance(value, list | dict):
        raise Refused("Give a text, not a list or an object.", field)
    return _storable(value, field).strip()


def _name(row: dict[str, Any], field: str) -> str:
    if (name := _text(row, field)) and not is_plain(name):
        raise Refused(f"Use {PLAIN_NAME}.", field)
    return name


def _link(link: str) -> str:
    if link and not (link.startswith(("https://", "http://")) and len(link) <= LONGEST_LINK and link.isprintable()):
        raise Refused(f"Give an http or https address of at most {LONGEST_LINK:,} characters.", "link")
    return link
