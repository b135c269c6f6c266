from typing import Any

from registry.errors import Refused
from registry.history.canonical import canonical, canonical_bytes, sha256
from registry.history.chain import record
from registry.history.versions import add_version, newest
from registry.judges.method import Method, MethodError
from registry.judges.models import Judge, JudgeVersion
from registry.judges.rules import validate_method
from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import Scale
from registry.rubrics.wording import Wording
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.naming import new_name
from registry.teams.roles import Can

LONGEST_PROMPT = 200_000


def fingerprint(scale: Scale, wording: Wording, method: Method) -> str:
    """The same for two versions that judge alike, whatever they are called and wherever they are registered."""
    parts = {"scale": scale.spec, "pass_mark": scale.pass_mark, "wording": wording.as_dict()}
    return sha256(canonical_bytes(parts | {"method": method.as_dict()}))


def register_judge(
    actor: Membership,
    rubric: Rubric,
    name: str,
    method: Method,
    connection: Any = None,
    rubric_version: RubricVersion | None = None,
) -> JudgeVersion:
    project = rubric.project
    require(actor, Can.EDIT, project)
    with record(actor, "judge.created") as change:
        judge = project.judges.create(rubric=rubric, connection=connection, **new_name(name, project.judges))
        change.about(judge)
        version = draft_version(judge, rubric_version or newest(rubric.versions), method)
        check_connection(connection, method)
        return add_version(change, judge.versions, version)


def revise_judge(
    actor: Membership,
    judge: Judge,
    method: Method,
    note: str,
    rubric_version: RubricVersion | None = None,
    based_on: int | None = None,
    connection: Any = None,
) -> JudgeVersion:
    """A new version, on the rubric's newest wording unless another is named."""
    require(actor, Can.EDIT, judge.project)
    with record(actor, "judge.revised") as change:
        change.about(judge)
        version = draft_version(judge, rubric_version or newest(judge.rubric.versions), method, note)
        if connection:
            check_connection(connection, method)
            judge.connection = connection
            judge.save(update_fields=["connection"])
        return add_version(change, judge.versions, version, based_on)


def follow_rubric(actor: Membership, judge: Judge) -> JudgeVersion:
    """A version that differs from the newest only in reading the rubric's newest wording."""
    last, wording = newest(judge.versions), newest(judge.rubric.versions)
    note = f"Follows rubric version {wording.number}: {wording.note}"
    return revise_judge(actor, judge, last.method, note, wording, last.number)


def make_live(actor: Membership, version: JudgeVersion) -> None:
    judge = version.judge
    require(actor, Can.EDIT, judge.project)
    if judge.live != version.number:
        with record(actor, "judge.made_live") as change:
            judge.live = version.number
            judge.save(update_fields=["live"])
            change.about(judge, version=version.number)


def use_connection(actor: Membership, judge: Judge, connection: Any) -> None:
    """Where calls go is no part of a version: each run says which connection it used."""
    require(actor, Can.EDIT, judge.project)
    check_connection(connection, newest(judge.versions).method)
    with record(actor, "judge.connected") as change:
        judge.connection = connection
        judge.save(update_fields=["connection"])
        change.about(judge, connection=connection.name)


def check_connection(connection: Any, method: Method) -> None:
    """One that can't serve would be passed over, and the items would go to an endpoint that nobody named."""
    if connection and connection.archived:
        raise Refused(f"The connection {connection} is archived. Choose another.", "connection")
    if connection and method.provider not in ("", connection.provider):
        raise Refused(f"{connection} leads to “{connection.provider}”, not to “{method.provider}”.", "connection")


def draft_version(judge: Judge, rubric: RubricVersion, method: Method, note: str = "") -> JudgeVersion:
    """A checked version that is not saved."""
    try:
        validate_method(method, rubric.scale, rubric.wording)
    except MethodError as error:
        raise Refused(str(error), "connection" if error.field == "provider" else error.field) from error
    stored = canonical(method.as_dict())
    if len(stored) > LONGEST_PROMPT:
        raise Refused(f"A judge's prompts and options hold at most {LONGEST_PROMPT:,} characters together.")
    return JudgeVersion(
        judge=judge,
        note=note,
        rubric_version=rubric,
        method_json=stored,
        fingerprint=fingerprint(rubric.scale, rubric.wording, method),
    )
