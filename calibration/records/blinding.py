"""A record's figures, less the rows in sight, give the other rows away. So who owes a row a label sees no figure."""

from collections.abc import Iterable
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from calibration.records.models import Calibration
from labelling.exposure.door import Door
from registry.teams.models import Membership

Listed = TypeVar("Listed", bound=Iterable[Calibration])

HIDDEN = (
    "These figures are hidden while a row of theirs waits for your blind label. Label it, or give it up in your queue."
)


def hidden_from(actor: Membership, calibrations: Iterable[Calibration]) -> list[Calibration]:
    if not (actor.tasks.filter(until__gt=timezone.now()).exists() or actor.seats.filter(named=True).exists()):
        return []
    listed = list(calibrations)
    doors = {each.judge.rubric_id: each.judge for each in listed}
    by_rubric = {rubric: Door(actor, judge.rubric) for rubric, judge in doors.items()}
    return [each for each in listed if by_rubric[each.judge.rubric_id].owes(each.rows_to_judge)]


def require_figures(actor: Membership, *calibrations: Calibration) -> None:
    if hidden_from(actor, calibrations):
        raise PermissionDenied(HIDDEN)


def blinded(actor: Membership, calibrations: Listed) -> Listed:
    """The same calibrations, with the figures that the actor may not see taken out of their records."""
    for each in hidden_from(actor, calibrations):
        if record := getattr(each, "record", None):
            record.summary = record.summary | {"finding": HIDDEN, "figures": {}}
            record.result = record.assessment = {}
    return calibrations
