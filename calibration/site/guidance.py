"""Each judge's latest result and next step, in the same few queries for one judge or two hundred."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse

from calibration.records.models import Calibration
from calibration.records.services import with_pins
from calibration.runs.models import Run
from calibration.stats.bars import MET
from labelling.sets.models import Entry
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.models import RubricVersion
from registry.teams.models import Project


class Step(NamedTuple):
    why: str
    words: str
    url: str
    posts: bool = False
    reads: bool = False
    """Whether an auditor can take it too."""


def upload_url(project: Project, **into: str) -> str:
    return f"{reverse('admin:upload')}?{urlencode({'project': f'{project.team.slug}/{project.slug}', **into})}"


def with_progress(judges: QuerySet[Judge]) -> QuerySet[Judge]:
    versions = JudgeVersion.objects.filter(judge=OuterRef("pk")).order_by("-number")
    wordings = RubricVersion.objects.filter(rubric=OuterRef("rubric")).order_by("-number")
    return judges.select_related("rubric").annotate(
        newest_id=Subquery(versions.values("pk")[:1]),
        newest_wording=Subquery(wordings.values("pk")[:1]),
        latest_id=Subquery(Calibration.objects.filter(judge=OuterRef("pk")).order_by("-number").values("pk")[:1]),
    )


def guided(project: Project, judges: Iterable[Any]) -> list[Any]:
    """Give each judge from `with_progress` its `newest` version, `latest` calibration and next `step`."""
    listed = list(judges)
    runs = Exists(Run.objects.filter(judge_version=OuterRef("pk")))
    versions = JudgeVersion.objects.annotate(has_run=runs).in_bulk([judge.newest_id for judge in listed])
    calibrations = with_pins(Calibration.objects.all()).in_bulk([judge.latest_id or 0 for judge in listed])
    references = Exists(Entry.objects.filter(set=OuterRef("pk")).exclude(reference=""))
    sets = project.sets.filter(archived=False, rubric__in={judge.rubric_id for judge in listed})
    best_sets = {each.rubric_id: each for each in sets.annotate(labelled=references).order_by("labelled", "id")}
    for judge in listed:
        judge.newest, judge.latest = versions[judge.newest_id], calibrations.get(judge.latest_id)
        judge.step = _next_step(project, judge, best_sets.get(judge.rubric_id))
    return listed


def _next_step(project: Project, judge: Any, rows: Any) -> Step:
    latest = judge.latest
    if judge.newest.rubric_version_id != judge.newest_wording:
        why = "Its rubric has newer wording than it reads."
        return Step(why, "Use the new wording", project.url("follow-rubric", judge.slug), posts=True)
    if latest and latest.judge_version_id == judge.newest_id:
        if not hasattr(latest, "record"):
            return Step("A calibration is under way.", "See its progress", latest.get_absolute_url(), reads=True)
        if latest.record.outcome == MET:
            return Step("Its newest version meets its bar.", "Read the record", latest.get_absolute_url(), reads=True)
        return Step("Find out where it differs from people.", "Read the record", latest.get_absolute_url(), reads=True)
    if not rows or not rows.labelled:
        return Step("It needs rows that people have labelled.", "Import labels", upload_url(project, judge=judge.slug))
    if judge.newest.is_external and not judge.newest.has_run:
        why = f"Version {judge.newest.number} has no verdicts yet."
        return Step(why, "Import its verdicts", upload_url(project, judge=judge.slug))
    return Step(
        f"Version {judge.newest.number} has not been measured.", "Calibrate", project.url("calibrate", judge.slug)
    )
