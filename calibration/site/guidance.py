"""Each judge's latest result and next step, in the same few queries for one judge or two hundred."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.urls import reverse

from calibration.decisions.models import Decision
from calibration.decisions.staleness import spoken
from calibration.decisions.standing import Case, State, live_versions
from calibration.records.discretion import blinded
from calibration.records.models import Calibration
from calibration.records.services import RECORD_JOB
from calibration.runs.models import Run
from calibration.stats.bars import MET, MISSED
from labelling.items.splits import Split
from labelling.sets.models import Entry
from registry.jobs.models import Job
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
    calibrations = Calibration.objects.filter(judge=OuterRef("pk"))
    return judges.select_related("rubric").annotate(
        newest_id=Subquery(versions.values("pk")[:1]),
        newest_wording=Subquery(wordings.values("pk")[:1]),
        latest_id=Subquery(calibrations.order_by("-number").values("pk")[:1]),
        foremost_id=Subquery(calibrations.order_by("-judge_version__number", "-number").values("pk")[:1]),
    )


def guided(actor: Membership, project: Project, judges: Iterable[Any]) -> list[Any]:
    """Give each judge from `with_progress` its `standing`, `newest` version, `latest` calibration and next `step`."""
    listed = list(judges)
    in_use = live_versions(listed)
    case = Case(in_use)
    versions = JudgeVersion.objects.annotate(has_run=Exists(Run.objects.filter(judge_version=OuterRef("pk"))))
    newest = versions.in_bulk([judge.newest_id for judge in listed])
    for judge, version in zip(listed, in_use, strict=True):
        judge.standing, judge.newest = case.standing(version), newest[judge.newest_id]
        judge.newest.judge = judge
        judge.trusted_on = judge.standing.card.calibration_id if judge.standing.state == State.TRUSTED else None
    calibrations, best_sets = _calibrations(actor, listed), _best_sets(project, listed)
    for judge in listed:
        judge.latest, foremost = (_leading(judge, pk, calibrations) for pk in (judge.latest_id, judge.foremost_id))
        judge.step = _next_step(project, judge, foremost, best_sets.get(judge.rubric_id))
    return listed


def _calibrations(actor: Membership, judges: list[Any]) -> dict[int, Any]:
    decisions = Decision.objects.filter(record__calibration=OuterRef("pk")).order_by("-id")
    marked = Calibration.objects.annotate(
        version=F("judge_version__number"),
        decided=Exists(decisions),
        proposed=Subquery(decisions.values("proposed")[:1]),
        running=Exists(Job.objects.filter(kind=RECORD_JOB, target=OuterRef("pk"), state__in=Job.OPEN)),
    )
    owners = {pk: judge for judge in judges for pk in (judge.latest_id, judge.foremost_id, judge.trusted_on) if pk}
    found = (
        marked.select_related("record", "bar_version")
        .defer("record__result_json", "record__assessment_json")
        .in_bulk(owners)
    )
    for pk, calibration in found.items():
        calibration.judge = owners[pk]
    blinded(actor, found.values())
    return found


def _best_sets(project: Project, judges: list[Any]) -> dict[int, Any]:
    """By rubric, the set that is nearest to being measured on."""
    entries = Entry.objects.filter(set=OuterRef("pk"))
    sets = project.sets.filter(archived=False, rubric__in={judge.rubric_id for judge in judges})
    sets = sets.annotate(labelled=Exists(entries.exclude(reference="")), filled=Exists(entries))
    return {each.rubric_id: each for each in sets.order_by("labelled", "filled", "id")}


def _leading(judge: Any, pk: int, calibrations: dict[int, Any]) -> Any:
    """An audit that finds no fault with a trusted version asks for nothing, so its approved record leads."""
    found = calibrations.get(pk)
    if found and judge.trusted_on and (found.split, found.version) == (Split.AUDIT, judge.live):
        faultless = hasattr(found, "record") and found.record.outcome != MISSED
        return calibrations[judge.trusted_on] if faultless and not found.proposed else found
    return found


def _next_step(project: Project, judge: Any, foremost: Any, rows: Any) -> Step:
    """`foremost` is the last calibration of the highest version that has one. A rerun of an older one may be later."""
    latest, version = judge.latest, judge.newest
    if version.rubric_version_id != judge.newest_wording:
        why = "Its rubric has newer wording than it reads."
        return Step(why, "Use the new wording", project.url("follow-rubric", judge.slug), posts=True)
    if latest and latest.running:
        return Step("A calibration is under way.", "See its progress", latest.get_absolute_url(), reads=True)
    if foremost and foremost.judge_version_id == version.pk:
        if getattr(foremost, "withheld", False):
            return Step("Its rows wait for your label.", "Open your queue", project.url("project-queue"), reads=True)
        return _after_calibration(judge, foremost)
    if not rows or not rows.labelled:
        if rows and rows.filled:
            return Step("Its rows wait for people's labels.", "Label the rows", rows.get_absolute_url())
        words = "Import labels" if version.is_external else "Import rows"
        return Step("It needs rows that people have labelled.", words, upload_url(project, judge=judge.slug))
    if version.is_external and not version.has_run:
        why = f"Version {version.number} has no verdicts yet."
        return Step(why, "Import its verdicts", upload_url(project, judge=judge.slug))
    return Step(f"Version {version.number} has not been measured.", "Calibrate", project.url("calibrate", judge.slug))


def _after_calibration(judge: Any, calibration: Any) -> Step:
    number, address = judge.newest.number, calibration.get_absolute_url()
    if not hasattr(calibration, "record"):
        return Step("Its calibration stopped before the end.", "See why", address, reads=True)
    if calibration.proposed:
        return Step("A decision waits for a second person.", "Open it", judge.newest.get_absolute_url(), reads=True)
    met = calibration.record.outcome == MET
    if not calibration.decided:
        if met:
            return Step(f"Version {number} meets its bar.", "Read it and decide", address, reads=True)
        return Step("Find out where it differs from people.", "Read the record", address, reads=True)
    if judge.live == number:
        return _after_decision(judge, address)
    why = f"Version {number} is decided on, but version {judge.live} is marked as in use."
    return Step(why, "Open it", judge.newest.get_absolute_url(), reads=not met)


def _after_decision(judge: Any, record: str) -> Step:
    state, _, decision, _ = judge.standing
    if state == State.STALE:
        return Step("Measure it again, and decide anew.", "Calibrate", judge.project.url("calibrate", judge.slug))
    if state in (State.REJECTED, State.REVOKED):
        return Step("Change one thing, and measure again.", "Edit it", judge.project.url("edit-judge", judge.slug))
    why = f"The decision holds until {spoken(decision.ends)}." if decision else "Nobody has approved it."
    return Step(why, "Read the record", record, reads=True)
