"""Giving disagreements their causes, and finding the causes that hold for a record."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from django.db import transaction

from calibration.records.models import DISAGREEMENTS, Record, RecordRow
from calibration.review.models import Cause
from labelling.exposure.door import Door
from labelling.labels.counting import note_content
from labelling.queue.adjudicating import correct_label
from labelling.queue.people import labellers_in
from labelling.queue.planning import ask_for_labels
from registry.errors import Refused
from registry.history.chain import record as recording
from registry.teams.access import require
from registry.teams.models import Membership, Team
from registry.teams.roles import Can

MOST_TO_READ = 50
LONGEST_NOTE = 5000


class Remedy(NamedTuple):
    advice: str
    words: str = ""
    page: str = ""
    """`rubric`, `judge` or `row`."""


_RUBRIC, _JUDGE, _ROW = ("Edit the rubric", "rubric"), ("Edit the judge", "judge"), ("Open the row in its set", "row")
REMEDIES: dict[str, Remedy] = {
    Cause.Kind.GAP: Remedy("Add what people applied, and the rubric doesn't say.", *_RUBRIC),
    Cause.Kind.AMBIGUOUS: Remedy("Reword the criterion, or give it an anchor.", *_RUBRIC),
    Cause.Kind.MISSED: Remedy("Give the requirement a criterion of its own, or try a stronger model.", *_JUDGE),
    Cause.Kind.OUTSIDE: Remedy("Say in the rubric that only the item counts, or show the judge the source.", *_RUBRIC),
    Cause.Kind.ORDER: Remedy("Run both orders in production too, and count a conflict as a tie.", *_JUDGE),
    Cause.Kind.NOISE: Remedy("Take the majority of several repeats, or lower the temperature.", *_JUDGE),
    Cause.Kind.LABEL: Remedy("The label is corrected for the next set version. Another person should label it blind."),
    Cause.Kind.REFERENCE: Remedy("Correct the item, and have it labelled again.", *_ROW),
    Cause.Kind.EVIDENCE: Remedy("Add the missing context to the item, or set the row aside.", *_ROW),
    Cause.Kind.TASTE: Remedy("Decide it in the rubric, or set the row aside.", *_ROW),
}


def remedies_for(given: Sequence[Cause]) -> list[tuple[str, int, Remedy]]:
    """The commonest cause first."""
    counts = Counter(Cause.Kind(cause.kind) for cause in given)
    return [(kind.label, count, REMEDIES[kind]) for kind, count in counts.most_common()]


def to_read(record: Record) -> list[RecordRow]:
    """Every disagreement or, past 50, a random 50. The record's own hash draws them, so nobody can choose."""
    ids = list(record.rows.filter(kind__in=DISAGREEMENTS).order_by("id").values_list("pk", flat=True))
    if len(ids) > MOST_TO_READ:
        ids = Random(record.event.hash).sample(ids, MOST_TO_READ)
    return list(RecordRow.objects.filter(pk__in=ids).select_related("row").order_by("id"))


def causes_of(record: Record, rows: Sequence[RecordRow]) -> dict[int, Cause]:
    """By the id of the record's row. They are shown only with rows that the door admitted."""
    given = Cause.objects.filter(judge=record.calibration.judge_id, item__in=[each.row.item_id for each in rows])
    latest = {
        (each.item_id, each.reference, each.value): each for each in given.select_related("event__actor").order_by("id")
    }
    return {each.pk: cause for each in rows if (cause := latest.get((each.row.item_id, each.reference, each.value)))}


@transaction.atomic
def give_cause(
    actor: Membership,
    record: Record,
    row_ids: Sequence[int],
    kind: str,
    note: str = "",
    accepted: bool = False,
    said_to_reproduce: bool = False,
    right_label: str = "",
) -> None:
    calibration = record.calibration
    require(actor, Can.EDIT, calibration.judge.project)
    open_rows = Door(actor, calibration.judge.rubric).admit(record.rows.filter(kind__in=DISAGREEMENTS), "row__entry__")
    rows = list(open_rows.filter(pk__in=row_ids).select_related("row__entry__set").order_by("id"))
    if not rows or len(rows) < len(set(row_ids)):
        raise Refused("Choose disagreements of this record that are not withheld from you.", "rows")
    is_judge_error = kind in Cause.JUDGE_ERRORS
    if not note.strip() and (kind == Cause.Kind.LABEL or (is_judge_error and accepted)):
        raise Refused("Say why, in a sentence: an auditor will read it.", "note")
    with recording(actor, "cause.given") as change:
        change.about(calibration.judge, calibration=calibration.number, rows=len(rows))
        change.add_many(
            Cause,
            judge_id=calibration.judge_id,
            record_id=record.pk,
            kind=str(kind),
            accepted=is_judge_error and accepted,
            said_to_reproduce=is_judge_error and said_to_reproduce and calibration.run.imported,
            item_id=[each.row.item_id for each in rows],
            reference=[each.reference for each in rows],
            value=[each.value for each in rows],
            content=[note_content(note.strip())] * len(rows),
        )
    if kind == Cause.Kind.LABEL:
        _correct_labels(actor, record, rows, right_label, note)


def _correct_labels(actor: Membership, record: Record, rows: list[RecordRow], label: str, reason: str) -> None:
    if label and label not in record.calibration.scale.labels:
        raise Refused(f"The right label is one of: {record.calibration.scale}.", "right_label")
    entries = [row.row.entry for row in rows]
    for row, entry in zip(rows, entries, strict=True):
        if entry.item_id != row.row.item_id:
            raise Refused("This row's text has been corrected since, so its old label no longer counts.")
        if label == row.reference:
            raise Refused(f"“{label}” is the label that this row has. Give the one that is right.", "right_label")
        if entry.reference != (label or row.value):
            correct_label(actor, entry, label or row.value, reason)
    if not is_team_of_one(actor.team):
        ask_for_labels(actor, entries[0].set, entries)


def is_team_of_one(team: Team) -> bool:
    return labellers_in(team).count() == 1
