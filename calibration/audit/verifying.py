"""The whole check of one team's evidence, the same for the live database and a bundle. No Django here."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

import orjson

from calibration.audit.recounting import Differs, recount_record, recount_set
from registry.history.signatures import is_signed
from registry.history.walking import MALFORMED, Break, Broken, Row, Source, Unreadable, Walk, number_of


@dataclass
class Report:
    team: str
    broken: Break | None = None
    length: int = 0
    head: str = ""
    matched: int = 0
    """The last entry that a saved checkpoint covers."""
    notes: list[str] = field(default_factory=list)

    @property
    def finding(self) -> str:
        if self.broken:
            return str(self.broken)
        whole = f"whole, up to entry {self.length} with hash {self.head}"
        if not self.matched:
            return f"{whole}; consistent with itself only"
        rest = f", and the {self.length - self.matched:,} after it are consistent" if self.length > self.matched else ""
        return f"{whole}; matching the checkpoint through entry {self.matched}{rest}"

    def __str__(self) -> str:
        # A team's name or an erasure's reason must not steer the reader's terminal.
        lines = [f"{self.team}: {self.finding}", *(f"  {note}" for note in self.notes)]
        return "\n".join("".join(each if each.isprintable() else " " for each in line) for line in lines)


def verify(source: Source, own: Row, saved: Sequence[Row] = (), key: str = "") -> Report:
    """`own` is the source's checkpoint. `saved` checkpoints and the `key` come from outside it."""
    report = Report(source.team)
    try:
        signed = is_signed(own) and own["team"] == source.team
        walk = Walk(source, {each["length"] for each in saved}).run()
        report.length, report.head = walk.length, walk.head
        _hold_to_saved(report, walk, saved)
        if not signed:
            raise Broken(walk.length, "the signature on its checkpoint doesn't hold")
        _hold_to_own(report, walk, own, saved, key)
        texts = f"Texts that fit their digests: {walk.texts:,}." if source.text else "Texts are left out."
        report.notes.append(f"Rows of evidence that fit their entries: {walk.rows:,}. {texts}")
        _check_erasures(report, source, walk)
        _check_seals(report, source, walk)
        _recount(report, source)
    except Broken as broken:
        report.broken, report.notes = broken.found, []
    return report


def _hold_to_saved(report: Report, walk: Walk, saved: Sequence[Row]) -> None:
    for checkpoint in sorted(saved, key=lambda each: each["length"]):
        length = checkpoint["length"]
        if length > walk.length:
            raise Broken(
                walk.length + 1,
                f"the history was cut off, or copied too early: the saved checkpoint has {length} entries",
            )
        if walk.hashes.get(length) != checkpoint["head"]:
            where = f"from entry {report.matched + 1} to here"
            raise Broken(length, f"it doesn't match the saved checkpoint: the history was rewritten somewhere {where}")
        report.matched = length


def _hold_to_own(report: Report, walk: Walk, own: Row, saved: Sequence[Row], key: str) -> None:
    if own["length"] > walk.length:
        raise Broken(walk.length + 1, f"the history was cut off: its own checkpoint has {own['length']} entries")
    if (own["length"], own["head"]) != (walk.length, walk.head):
        raise Broken(walk.length, "the history doesn't end as its own checkpoint says")
    if key and own["key"] != key:
        raise Broken(walk.length, f"it is signed with the key {own['key']}, not with the saved key")
    if key or any(each["key"] == own["key"] for each in saved):
        report.notes.append("It is signed with the key that you saved.")
    else:
        other = "not that of the saved checkpoint" if saved else "which nothing that you saved vouches for"
        report.notes.append(f"It is signed with the key {own['key']}, {other}.")


@contextmanager
def _blaming(source: Source, row: Row) -> Iterator[None]:
    """A fault is located at the entry that wrote this row."""
    try:
        yield
    except (Differs, *MALFORMED) as error:
        reason = str(error) if isinstance(error, Differs | Unreadable) else "what it wrote can't be worked out again"
        raise Broken(number_of(source, row["event_id"]) or 0, reason) from error


def _rows(source: Source, table: str) -> Iterator[Row]:
    return source.rows(table) if table in source.layouts else iter(())


def _check_erasures(report: Report, source: Source, walk: Walk) -> None:
    unexplained = dict(walk.erased)
    for erasure in _rows(source, "erasure"):
        with _blaming(source, erasure):
            erased = [(table, pk) for table, ids in orjson.loads(erasure["erased_json"]).items() for pk in ids]
            for each in erased:
                unexplained.pop(each, None)
            (event,) = source.find("event", "id", [erasure["event_id"]])
            entry = orjson.loads(event["body"])
            report.notes.append(
                f"Erased at entry {entry['number']}, by {entry['actor']['name']} on {entry['at'][:10]}: "
                f"item {erasure['origin']} and what quotes it (texts: {len(erased):,}). Reason: {erasure['reason']}"
            )
    for (table, pk), number in unexplained.items():
        raise Broken(number, f"the text of {table} {pk} is gone, and no erasure is on record")


def _check_seals(report: Report, source: Source, walk: Walk) -> None:
    answers, sealed, waiting = source.rows("gateanswer"), 0, 0
    for seal in _rows(source, "gateseal"):
        with _blaming(source, seal):
            digest = hashlib.sha256()
            for _, answer in zip(range(seal["count"]), answers, strict=False):
                if not (seal["first"] <= answer["id"] <= seal["last"] and _repeats_its_body(answer)):
                    raise Differs(f"the gate answers that it sealed were changed, at gateanswer {answer['id']}")
                digest.update(f"{answer['body']}\n".encode())
            if digest.hexdigest() != seal["answers_digest"]:
                raise Differs(f"the gate answers that it sealed were changed (ids {seal['first']} to {seal['last']})")
            sealed += seal["count"]
    try:
        waiting = sum(1 for _ in answers)
    except Unreadable as error:
        raise Broken(walk.length + 1, str(error)) from error
    if sealed or waiting:
        report.notes.append(
            f"Gate answers that fit their seals: {sealed:,}. Not yet sealed, so unchecked: {waiting:,}."
        )


def _repeats_its_body(answer: Row) -> bool:
    given = orjson.loads(answer["body"])
    if any(answer[column] != given[column] for column in ("judge_id", "caller_id")):
        return False
    same_time = datetime.fromisoformat(str(answer["at"])) == datetime.fromisoformat(given["at"])
    return same_time and (answer["trusted"], answer["release"]) == (given["trusted"], given["asked"]["release"])


def _recount(report: Report, source: Source) -> None:
    sets = records = derived = 0
    for version in _rows(source, "setversion"):
        with _blaming(source, version):
            recount_set(source, version)
        sets += 1
    for record in _rows(source, "record"):
        with _blaming(source, record):
            found = recount_record(source, record)
        records, derived = records + 1, derived + found.has_derived_slices
        if not found.same_intervals:
            report.notes.append(
                f"The record of entry {number_of(source, record['event_id'])} has the right counts and values, but its "
                "intervals come out otherwise here. Check it with the release and the numpy that wrote it."
            )
    report.notes.append(f"Worked out again from their rows: set versions: {sets:,}, records: {records:,}.")
    if derived:
        report.notes.append("Which slice a row's text puts it in, such as its length, is taken as recorded.")
