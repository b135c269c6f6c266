"""Measuring judges again as they were last measured, to see whether a model has changed."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from calibration.judging.estimates import Estimate
from calibration.records.models import Calibration
from calibration.records.services import start_calibration, with_pins
from calibration.records.starting import expected
from labelling.items.splits import Split
from registry.errors import Refused
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can


class Repeat(NamedTuple):
    last: Calibration
    expected: Estimate


def last_calibrations(actor: Membership, project: Project | None = None, model: str = "") -> list[Calibration]:
    """For each judge that runs here, the last complete calibration of its version in use."""
    require(actor, Can.READ, project)
    found = Calibration.objects.filter(
        judge__project__team=actor.team,
        judge__archived=False,
        judge__project__archived=False,
        judge_version__number=F("judge__live"),
        run__imported=False,
        record__isnull=False,
    ).exclude(split=Split.DIAGNOSTIC)
    newest_ids = dict(
        (found.filter(judge__project=project) if project else found).order_by("id").values_list("judge", "id")
    )
    listed = with_pins(Calibration.objects.filter(pk__in=newest_ids.values())).order_by("judge__name")
    return [each for each in listed if model in ("", each.judge_version.method.model)]


def with_estimate(last: Calibration) -> Repeat:
    return Repeat(last, expected(last.judge_version, last.set_version, last.split, last.reference))


def repeat(actor: Membership, last: Calibration) -> Calibration:
    return start_calibration(
        actor, last.judge_version, last.set_version, last.split, last.bar_version, reference=last.reference
    )


@transaction.atomic
def repeat_all(actor: Membership, calibrations: list[Calibration]) -> list[Calibration]:
    if not calibrations:
        raise Refused(
            "There is nothing to recalibrate. It takes a judge that runs here, with a record of its version in use."
        )
    return [repeat(actor, last) for last in calibrations]
