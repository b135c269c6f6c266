"""How far a record's disagreements have been read and explained."""

from typing import NamedTuple

from calibration.records.models import Record, RecordRow
from calibration.review.causes import causes_of, is_team_of_one, to_read
from calibration.review.models import Cause
from calibration.review.reruns import reproduces, rerun_values
from calibration.stats.rows import RowKind
from labelling.labels.counting import opinions_on
from labelling.labels.models import Blind, Rater


class Reading(NamedTuple):
    rows: list[RecordRow]
    causes: dict[int, Cause]
    unexplained: dict[int, str]
    """The false passes that still need explaining, by row, with what they need."""
    self_certified: int

    @property
    def unread(self) -> list[RecordRow]:
        return [row for row in self.rows if row.pk not in self.causes]


def reading_of(record: Record) -> Reading:
    rows = to_read(record)
    causes = causes_of(record, rows)
    false_passes = [row for row in rows if row.kind == RowKind.FALSE_PASS]
    again, confirmed = rerun_values(record, false_passes), _confirmed(record, false_passes, causes)
    alone = bool(false_passes) and is_team_of_one(record.calibration.judge.project.team)
    unexplained, self_certified = {}, 0
    for row in false_passes:
        cause = causes.get(row.pk)
        if cause is None:
            unexplained[row.pk] = "It has no cause yet."
        elif cause.kind == Cause.Kind.LABEL:
            if row.pk not in confirmed:
                self_certified += alone
                if not alone:
                    unexplained[row.pk] = "Another person's blind label has yet to confirm the label error."
        elif cause.kind not in Cause.JUDGE_ERRORS:
            unexplained[row.pk] = "This cause calls for a fix and a new calibration."
        elif not (_word_counts(record, cause) or reproduces(row.value, again.get(row.row.item_id, []))):
            unexplained[row.pk] = "The error is not shown to reproduce."
        elif not cause.accepted:
            unexplained[row.pk] = "The error has not been knowingly accepted."
    return Reading(rows, causes, unexplained, self_certified)


def _word_counts(record: Record, cause: Cause) -> bool:
    return cause.said_to_reproduce and record.calibration.run.imported


def _confirmed(record: Record, rows: list[RecordRow], causes: dict[int, Cause]) -> set[int]:
    """The label errors on which most later blind labels, from other people, side with the judge."""
    claimed = [row for row in rows if row.pk in causes and causes[row.pk].kind == Cause.Kind.LABEL]
    if not claimed:
        return set()
    calibration = record.calibration
    opinions = opinions_on(calibration.set_version.set.rubric_version, [row.row.item_id for row in claimed])
    members = dict(
        Rater.objects.filter(team=calibration.judge.project.team_id).exclude(user=None).values_list("pk", "user")
    )
    confirmed = set()
    for row in claimed:
        frozen, claimant = {rater for _, rater, _ in row.row.labels}, causes[row.pk].event.actor_id
        sides = [
            vote.value in calibration.scale.passing
            for rater, vote in opinions[row.row.item_id].votes.items()
            if vote.blind == Blind.YES and rater not in frozen and members.get(rater, claimant) != claimant
        ]
        if 2 * sum(sides) > len(sides):
            confirmed.add(row.pk)
    return confirmed
