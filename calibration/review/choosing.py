"""Which calibrations to compare: those that are named, and the others on offer."""

from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When

from calibration.records.discretion import require_figures
from calibration.records.models import OUTCOMES, Calibration
from calibration.records.services import with_pins
from registry.errors import Refused
from registry.teams.models import Membership, Project

MOST_COMPARED = 12


def _complete(project: Project) -> QuerySet[Calibration]:
    return Calibration.objects.filter(judge__project=project, record__isnull=False)


def calibrations_named(actor: Membership, project: Project, names: list[str]) -> list[Calibration]:
    """Complete calibrations given as `judge:number`, the earliest first."""
    if len(names) > MOST_COMPARED:
        raise Refused(f"Compare at most {MOST_COMPARED} calibrations at once.", "c")
    named = Q(pk__in=[])
    for slug, _, number in (name.rpartition(":") for name in names):
        if number.isdecimal() and len(number) < 10:
            named |= Q(judge__slug=slug, number=number)
    found = list(with_pins(_complete(project).filter(named)).defer(None).order_by("id")) if names else []
    if unknown := sorted({*names} - {f"{each.judge.slug}:{each.number}" for each in found}):
        raise Refused(f"There is no complete calibration “{unknown[0]}”. Name one as judge:number.", "c")
    require_figures(actor, *found)
    return found


def other_ids(project: Project, chosen: list[Calibration]) -> QuerySet[Any]:
    """The newest first. Once some are chosen, only those on their rubrics, and their own judges' before the rest."""
    ids = _complete(project).values_list("pk", flat=True)
    if not chosen:
        return ids.order_by("-id")
    alike = ids.filter(judge__rubric__in={each.judge.rubric_id for each in chosen})
    own = Case(When(judge__in={each.judge_id for each in chosen}, then=0), default=1)
    return alike.exclude(pk__in=[each.pk for each in chosen]).order_by(own, "-id")


def offers(ids: list[int]) -> list[Any]:
    """Only what the list shows, in the order given. Joined before paging, every calibration would be read."""
    listed = Calibration.objects.filter(pk__in=ids).values(
        "id",
        "number",
        "split",
        slug=F("judge__slug"),
        name=F("judge__name"),
        version=F("judge_version__number"),
        set_name=F("set_version__set__name"),
        set_number=F("set_version__number"),
        outcome=Case(*(When(record__outcome=state, then=Value(words)) for state, words in OUTCOMES.items())),
    )
    return sorted(listed, key=lambda each: ids.index(each["id"]))
