from collections.abc import Sequence
from typing import NamedTuple

from calibration.bars.models import Bar, BarVersion, Requirement
from calibration.stats.bars import PRESETS, BarError, Condition, Preset, presets_for
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.history.versions import add_version, newest
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Scale
from registry.teams.access import require
from registry.teams.models import LONGEST_NAME, Membership
from registry.teams.naming import free_name, new_name
from registry.teams.roles import Can

MOST_CONDITIONS = 100


class Terms(NamedTuple):
    use: str
    conditions: Sequence[Condition]
    requirements: Sequence[str] = ()


def _on_review(preset: str, scale: Scale) -> list[Requirement]:
    return [Requirement.CAUSES, *[Requirement.EXPLAINED] * bool(scale.passing)] if preset == "release-gate" else []


def preset_terms(key: str, scale: Scale) -> Terms:
    preset = PRESETS[key]
    try:
        return Terms(
            preset.use, preset.conditions(scale), [Requirement.UNTOUCHED] * preset.untouched + _on_review(key, scale)
        )
    except BarError as error:
        raise Refused(str(error), "preset") from error


def check_conditions(conditions: Sequence[Condition], scale: Scale) -> None:
    if not 0 < len(conditions) <= MOST_CONDITIONS:
        raise Refused(f"A bar needs from 1 to {MOST_CONDITIONS} conditions on figures.", "conditions")
    for number, condition in enumerate(conditions, 1):
        try:
            condition.check(scale)
        except BarError as error:
            raise Refused(f"Condition {number} of the bar: {error}", "conditions") from error


def create_bar(actor: Membership, rubric: Rubric, name: str, terms: Terms) -> BarVersion:
    project = rubric.project
    require(actor, Can.EDIT, project)
    with record(actor, "bar.created") as change:
        bar = project.bars.create(rubric=rubric, **new_name(name, project.bars))
        change.about(bar)
        return add_version(change, bar.versions, _version(bar, terms, ""))


def revise_bar(actor: Membership, bar: Bar, terms: Terms, note: str, based_on: int | None = None) -> BarVersion:
    require(actor, Can.EDIT, bar.project)
    with record(actor, "bar.revised") as change:
        change.about(bar)
        return add_version(change, bar.versions, _version(bar, terms, note), based_on)


def preset_behind(version: BarVersion, scale: Scale) -> Preset | None:
    """The preset that says just what this version says."""
    said = version.describe()
    stored = ((preset, _stored(version.bar, preset_terms(preset.key, scale))) for preset in presets_for(scale))
    return next((preset for preset, each in stored if each.describe() == said), None)


def bar_from_preset(actor: Membership, rubric: Rubric, key: str) -> BarVersion:
    """The rubric's bar that still says just what the preset says, or else a new one."""
    scale = newest(rubric.versions).scale
    terms = preset_terms(key, scale)
    for bar in rubric.bars.filter(archived=False):
        if preset_behind(last := newest(bar.versions), scale) == PRESETS[key]:
            return last
    return create_bar(actor, rubric, name_for(PRESETS[key], rubric), terms)


def name_for(preset: Preset, rubric: Rubric) -> str:
    return free_name(f"{preset.name}: {rubric}"[: LONGEST_NAME - 10], rubric.project.bars)


def _version(bar: Bar, terms: Terms, note: str) -> BarVersion:
    check_conditions(terms.conditions, newest(bar.rubric.versions).scale)
    return _stored(bar, terms, note)


def _stored(bar: Bar, terms: Terms, note: str = "") -> BarVersion:
    return BarVersion(
        bar=bar,
        note=note,
        use=terms.use,
        conditions_json=canonical([condition.as_dict() for condition in terms.conditions]),
        requirements_json=canonical([each.value for each in Requirement if each in terms.requirements]),
    )
