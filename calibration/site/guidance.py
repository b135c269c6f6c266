"""Each judge's latest result and next step, in the same few queries for one judge or two hundred."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse

from calibration.decisions.models import Decision
from calibration.records.discretion import blinded
from calibration.records.models import Calibration
from calibration.records.services import with_pins
from calibration.runs.models import Run
from calibration.stats.bars import MET
from labelling.sets.models import Entry
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.models import RubricVersion
from registry.teams.models import Membership, Project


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


def guided(actor: Membership, project: Project, judges: Iterable[Any]) -> list[Any]:
    """Give each judge from `with_progress` its `newest` version, `latest` calibration and next `step`."""
    listed = list(judges)
    versions = JudgeVersion.objects.annotate(has_run=Exists(Run.objects.filter(judge_version=OuterRef("pk"))))
    newest = versions.in_bulk([judge.newest_id for judge in listed])
    decided = Exists(Decision.objects.filter(record__calibration=OuterRef("pk")))
    calibrations = with_pins(Calibration.objects.annotate(decided=decided)).in_bulk(
        [judge.latest_id or 0 for judge in listed]
    )
    blinded(actor, calibrations.values())
    entries = Entry.objects.filter(set=OuterRef("pk"))
    sets = project.sets.filter(archived=False, rubric__in={judge.rubric_id for judge in listed})
    sets = sets.annotate(labelled=Exists(entries.exclude(reference="")), filled=Exists(entries))
    best_sets = {each.rubric_id: each for each in sets.order_by("labelled", "filled", "id")}
    for judge in listed:
        judge.newest, judge.latest = newest[judge.newest_id], calibrations.get(judge.latest_id)
        judge.step = _next_step(project, judge, best_sets.get(judge.rubric_id))
    return listed


def _next_step(project: Project, judge: Any, rows: Any) -> Step:
    latest, version = judge.latest, judge.newest
    if version.rubric_version_id != judge.newest_wording:
        why = "Its rubric has newer wording than it reads."
        return Step(why, "Use the new wording", project.url("follow-rubric", judge.slug), posts=True)
    if latest and latest.judge_version_id == version.pk:
        return _after_calibration(project, judge)
    if not rows or not rows.labelled:
        if rows and rows.filled:
            return Step("Its rows wait for people's labels.", "Label the rows", rows.get_absolute_url())
        words = "Import labels" if version.is_external else "Import rows"
        return Step("It needs rows that people have labelled.", words, upload_url(project, judge=judge.slug))
    if version.is_external and not version.has_run:
        why = f"Version {version.number} has no verdicts yet."
        return Step(why, "Import its verdicts", upload_url(project, judge=judge.slug))
    return Step(f"Version {version.number} has not been measured.", "Calibrate", project.url("calibrate", judge.slug))


def _after_calibration(project: Project, judge: Any) -> Step:
    latest, number = judge.latest, judge.newest.number
    if not hasattr(latest, "record"):
        return Step("A calibration is under way.", "See its progress", latest.get_absolute_url(), reads=True)
    if latest.decided and latest.record.outcome == MET and judge.live != number:
        why = f"Version {number} is decided on, and version {judge.live} is marked as in use."
        return Step(why, "Open it", judge.newest.get_absolute_url())
    why = "It meets its bar." if latest.record.outcome == MET else "Find out where it differs from people."
    return Step(
        "It is decided on." if latest.decided else why, "Read the record", latest.get_absolute_url(), reads=True
    )
