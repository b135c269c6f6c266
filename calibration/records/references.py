"""Staged judging: which judge may stand in for people, as the reference for another."""

from django.db.models import QuerySet

from calibration.records.models import Record
from calibration.stats.bars import MET, MISSED
from labelling.items.splits import Split
from labelling.labels.counting import mean_the_same
from registry.errors import Refused
from registry.judges.models import Judge, JudgeVersion
from registry.subjects import parts


def chain(reference: Record | None) -> list[Record]:
    """From a reference back to the record that rests on people's labels."""
    return [reference, *chain(reference.calibration.reference)] if reference else []


def backing(records: QuerySet[Record]) -> QuerySet[Record]:
    """Those that can speak for a judge, oldest first."""
    records = records.exclude(calibration__split=Split.DIAGNOSTIC).defer("result_json")
    return records.select_related("calibration__judge_version__judge").order_by("id")


def offered(judge: Judge) -> list[Record]:
    """For each version under the judge's rubric, its newest record that meets its bar."""
    met = Record.objects.filter(outcome=MET, calibration__judge__rubric=judge.rubric_id)
    by_version = {
        each.calibration.judge_version: each for each in backing(met.exclude(calibration__judge__archived=True))
    }
    own = judge.versions.order_by("number").last()
    return [each for version, each in by_version.items() if version != own]


def check_reference(version: JudgeVersion, reference: Record) -> None:
    """Every link back to people has to hold."""
    for link in chain(reference):
        try:
            _check_link(version, link)
        except Refused as refusal:
            raise Refused(str(refusal), "reference") from refusal


def _check_link(version: JudgeVersion, link: Record) -> None:
    calibration = link.calibration
    other = calibration.judge_version
    if other.judge.rubric_id != version.judge.rubric_id:
        raise Refused(f"{other} judges by another rubric. Choose a reference under {version.judge.rubric}.")
    if other.judge_id == version.judge_id and other.fingerprint == version.fingerprint:
        raise Refused(f"{version} would be measured against itself. Choose a reference that doesn't rest on it.")
    if other.scale != version.scale or not mean_the_same(other.rubric_version, version.rubric_version):
        raise Refused(
            f"{other} reads version {other.rubric_version.number} of the rubric, and this judge version "
            f"{version.rubric_version.number}. A reference needs the same scale, and wording that means the same."
        )
    if calibration.split == Split.DIAGNOSTIC:
        raise Refused(f"Calibration {calibration.number} of {other} is on diagnostic rows, which back no judge.")
    if link.outcome != MET:
        raise Refused(f"{other} doesn't meet its own bar in calibration {calibration.number}, so it is no reference.")
    later = backing(Record.objects.filter(calibration__judge_version=other, pk__gt=link.pk))
    if missed := later.filter(outcome=MISSED, calibration__bar_version__bar=calibration.bar_version.bar_id).last():
        number = missed.calibration.number
        raise Refused(f"{other} has since missed its own bar, in calibration {number}, so it is no reference.")
    for subject in parts("vouching"):
        subject.check_reference(other)
