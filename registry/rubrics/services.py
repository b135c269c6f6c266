import re
from dataclasses import replace

from django.utils.text import slugify

from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.history.versions import add_version, newest
from registry.rubrics.checks import validate_check
from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import Scale
from registry.rubrics.wording import LEVELS, Criterion, Wording
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.naming import new_name
from registry.teams.roles import Can

MOST_CRITERIA = 50
LONGEST_TEXT = 20_000
_KEY = re.compile(r"[a-z][a-z0-9_]{0,49}")


def create_rubric(actor: Membership, project: Project, name: str, scale: Scale, wording: Wording) -> RubricVersion:
    require(actor, Can.EDIT, project)
    with record(actor, "rubric.created") as change:
        rubric = project.rubrics.create(**new_name(name, project.rubrics))
        change.about(rubric)
        return add_version(change, rubric.versions, _version(rubric, scale, wording, Wording(), ""))


def revise_rubric(
    actor: Membership, rubric: Rubric, scale: Scale, wording: Wording, note: str, based_on: int | None = None
) -> RubricVersion:
    require(actor, Can.EDIT, rubric.project)
    with record(actor, "rubric.revised") as change:
        change.about(rubric)
        version = _version(rubric, scale, wording, newest(rubric.versions).wording, note)
        return add_version(change, rubric.versions, version, based_on)


def _version(rubric: Rubric, scale: Scale, wording: Wording, previous: Wording, note: str) -> RubricVersion:
    if bool(wording.paragraph) == bool(wording.criteria):
        raise Refused("Say what good means: either as a list of criteria, or as one paragraph.")
    if len(wording.criteria) > MOST_CRITERIA:
        raise Refused(f"A rubric has at most {MOST_CRITERIA} criteria.")
    if unknown := [label for label in wording.meanings if label not in scale.labels]:
        raise Refused(f"“{unknown[0]}” is not on the scale, which is {scale}.", "meanings")
    for number, criterion in enumerate(wording.criteria, 1):
        _check_criterion(number, criterion)
    keyed = replace(wording, criteria=_with_keys(wording.criteria, previous))
    return RubricVersion(
        rubric=rubric,
        note=note,
        scale_spec=scale.spec,
        pass_mark=scale.pass_mark,
        wording_json=canonical(keyed.as_dict()),
    )


def _check_criterion(number: int, criterion: Criterion) -> None:
    if criterion.key and not _KEY.fullmatch(criterion.key):
        raise Refused(f"Criterion {number}: a key is up to 50 small letters, digits and underscores, from a letter.")
    if criterion.anchors.keys() - LEVELS.keys():
        raise Refused(f"Criterion {number}: anchors are for the levels {', '.join(LEVELS)}.")
    if not 0 < criterion.weight <= 1000:
        raise Refused(f"Criterion {number}: a weight is above 0 and at most 1000.")
    if criterion.check:
        try:
            validate_check(criterion.check)
        except ValueError as error:
            raise Refused(f"Criterion {number}: {error}") from error


def _with_keys(criteria: tuple[Criterion, ...], previous: Wording) -> tuple[Criterion, ...]:
    """Give each new criterion a key. One whose question is unchanged keeps the key that it had."""
    taken = [criterion.key for criterion in criteria if criterion.key]
    if len(set(taken)) < len(taken):
        raise Refused("Two criteria have the same key.")
    known = {criterion.question: criterion.key for criterion in previous.criteria}
    keyed = []
    for criterion in criteria:
        if not criterion.key:
            words = "_".join(slugify(criterion.question).split("-")[:6])[:40]
            stem = known.get(criterion.question) or (words if _KEY.fullmatch(words) else "criterion")
            candidates = (stem, *(f"{stem[:40]}_{suffix}" for suffix in range(2, MOST_CRITERIA + 2)))
            criterion = replace(criterion, key=next(key for key in candidates if key not in taken))
            taken.append(criterion.key)
        keyed.append(criterion)
    return tuple(keyed)
