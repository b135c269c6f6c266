"""A judge version as a file: for production to run, for git to keep, and for registering a version."""

from typing import Any, NamedTuple

from django.db import transaction

from calibration.judging.judge import Judge as Engine
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team
from registry.history.versions import newest
from registry.judges import services as judges
from registry.judges.method import Basis, Method, MethodError
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric, revise_rubric
from registry.rubrics.wording import Wording
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.naming import slug_for
from registry.teams.roles import Can

FORMAT = "judge-registry/judge/1"


class JudgeFile(NamedTuple):
    judge: str
    rubric: str
    scale: Scale
    wording: Wording
    method: Method
    request: dict[str, Any] | None = None
    stated_fingerprint: str = ""

    @property
    def fingerprint(self) -> str:
        return judges.fingerprint(self.scale, self.wording, self.method)

    def expected_request(self) -> dict[str, Any] | None:
        if self.method.basis == Basis.EXTERNAL:
            return None
        try:
            return Engine(self.scale, self.wording, self.method).request_template() or None
        except MethodError as error:
            raise Refused(str(error), "method") from error

    @property
    def request_fits(self) -> bool:
        return self.request is None or self.request == self.expected_request()

    def could_be_of(self, judge: Judge) -> bool:
        """External judges on one rubric can share a fingerprint, so only the name tells them apart."""
        return self.method.basis != Basis.EXTERNAL or slug_for(self.judge) in (judge.slug, slug_for(judge.name))


def file_of(version: JudgeVersion) -> dict[str, Any]:
    """Serialise it without sorting keys: their order in `request` matters."""
    judge, wording = version.judge, version.rubric_version
    parts = JudgeFile(judge.name, judge.rubric.name, wording.scale, wording.wording, version.method)
    scale = {"scale": wording.scale_spec, "pass_mark": wording.pass_mark}
    return {
        "format": FORMAT,
        "judge": judge.name,
        "version": version.number,
        "fingerprint": version.fingerprint,
        "rubric": {"name": judge.rubric.name, **scale, **wording.wording.as_dict()},
        "method": version.method.as_dict(),
        "request": parts.expected_request(),
    }


@transaction.atomic
def register_file(actor: Membership, project: Project, file: JudgeFile, note: str) -> tuple[JudgeVersion, bool]:
    """The version that the file describes, and whether it is new. It creates or revises the rubric too."""
    require(actor, Can.EDIT, project)
    if file.stated_fingerprint == file.fingerprint and not file.request_fits:
        raise Refused("The request follows from the rubric and the method. Edit those, and not the request.", "request")
    lock_team(actor.team)
    judge: Judge | None = project.judges.filter(slug=slug_for(file.judge)).first()
    if judge and (known := judge.versions.filter(fingerprint=file.fingerprint).order_by("number").last()):
        return known, False
    rubric = project.rubrics.filter(slug=slug_for(file.rubric)).first()
    if judge and judge.rubric != rubric:
        raise Refused(f"The judge {judge} is on the rubric {judge.rubric}, and can't move to another.", "rubric")
    wording = _wording(actor, project, rubric, file, note)
    if judge is None:
        return judges.register_judge(actor, wording.rubric, file.judge, file.method, rubric_version=wording), True
    last = newest(judge.versions)
    if (last.rubric_version, last.method) == (wording, file.method):
        return last, False
    return judges.revise_judge(actor, judge, file.method, note, wording), True


def _wording(actor: Membership, project: Project, rubric: Rubric | None, file: JudgeFile, note: str) -> RubricVersion:
    if rubric is None:
        return create_rubric(actor, project, file.rubric, file.scale, file.wording)
    keyless = not all(criterion.key for criterion in file.wording.criteria)
    described = RubricVersion(
        scale_spec=file.scale.spec, pass_mark=file.scale.pass_mark, wording_json=canonical(file.wording.as_dict())
    ).describe()
    for version in rubric.versions.order_by("-number"):
        if version.describe() == described and (keyless or version.wording == file.wording):
            return version
    return revise_rubric(actor, rubric, file.scale, file.wording, note)
