"""How far a record's disagreements have been read and explained."""

from typing import NamedTuple

from calibration.records.models import Record, RecordRow
from calibration.review.causes import causes_of, is_team_of_one, to_read
from calibration.review.models import Cause
from calibration.review.reruns import reproduces, rerun_values
from calibration.stats.rows import RowKind
from labelling.labels.counting import counted_versions, opinions_on
from labelling.labels.models import Blind, Rater


class Reading(NamedTuple):
    rows: list[RecordRow]
    causes: dict[int, Cause]
    unexplained: dict[int, str]
    """The false passes that still need explaining, by row, with what they need."""
    self_certified: int
    unconfirmed: int = 0
    """False passes of earlier records that agree here only since their label was changed, on one person's word."""

    @property
    def unread(self) -> list[RecordRow]:
        return [row for row in self.rows if row.pk not in self.causes]


def reading_of(record: Record) -> Reading:
    rows = to_read(record)
    causes = causes_of(record, rows)
    false_passes = [row for row in rows if row.kind == RowKind.FALSE_PASS]
    claimed = [row for row in false_passes if row.pk in causes and causes[row.pk].kind == Cause.Kind.LABEL]
    again, confirmed = rerun_values(record, false_passes), _confirmed(record, claimed, causes)
    relabelled = _relabelled(record)
    doubted = len(relabelled) - len(_confirmed(record, relabelled, causes_of(record, relabelled)))
    alone = bool(false_passes or doubted) and is_team_of_one(record.calibration.judge.project.team)
    unexplained, self_certified = {}, doubted if alone else 0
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
    return Reading(rows, causes, unexplained, self_certified, 0 if alone else doubted)


def _relabelled(record: Record) -> list[RecordRow]:
    """Earlier false passes, under wording that means the same, that this judge passes too and people now pass."""
    calibration = record.calibration
    earlier = Record.objects.filter(
        pk__lt=record.pk,
        calibration__reference=None,
        calibration__set_version__rubric_version__in=counted_versions(calibration.set_version.rubric_version),
    ).exclude(calibration__set_version=calibration.set_version_id)
    if calibration.staged or not (ids := list(earlier.values_list("pk", flat=True))):
        return []
    passing = calibration.scale.passing
    passed = record.rows.filter(reference__in=passing, value__in=passing).values("row__item")
    rows = RecordRow.objects.filter(record__in=ids, kind=RowKind.FALSE_PASS.value, row__item__in=passed)
    latest = rows.exclude(reference__in=passing).select_related("row").order_by("id")
    return list({each.row.item_id: each for each in latest}.values())


def _word_counts(record: Record, cause: Cause) -> bool:
    return cause.said_to_reproduce and record.calibration.run.imported


def _confirmed(record: Record, claimed: list[RecordRow], causes: dict[int, Cause]) -> set[int]:
    """The label errors on which most later blind labels, from other people, side with the judge."""
    if not claimed:
        return set()
    calibration = record.calibration
    opinions = opinions_on(calibration.set_version.set.rubric_version, [row.row.item_id for row in claimed])
    members = dict(
        Rater.objects.filter(team=calibration.judge.project.team_id).exclude(user=None).values_list("pk", "user")
    )
    confirmed = set()
    for row in claimed:
        frozen = {rater for _, rater, _ in row.row.labels}
        claimant = causes[row.pk].event.actor_id if row.pk in causes else None
        sides = [
            vote.value in calibration.scale.passing
            for rater, vote in opinions[row.row.item_id].votes.items()
            if vote.blind == Blind.YES and rater not in frozen and members.get(rater, claimant) != claimant
        ]
        if 2 * sum(sides) > len(sides):
            confirmed.add(row.pk)
    return confirmed
