"""Which rows a probe asks again, and what that takes. The same request always gets the same rows."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from calibration.judging.estimates import Estimate
from calibration.judging.model_names import family_of, is_known
from calibration.probes.altering import is_poor
from calibration.probes.kinds import ALTERING, DESIGNS, MOST_ROWS, kinds_for
from calibration.probes.models import ProbeKind
from calibration.records.derived import answer_fields, seen_fields
from calibration.records.discretion import require_figures
from calibration.records.models import DISAGREEMENTS, Record, RecordRow
from calibration.runs.costs import estimate_run
from calibration.stats.texts import CRITERION
from labelling.exposure.door import Door
from labelling.sets.models import FrozenRow
from registry.errors import Refused
from registry.history.canonical import sha256
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import Kind

_UNSURE = Q(verdict__band__in=("low", "medium")) | Q(verdict__confidence__lt=0.8)
_DOUBTFUL = Q(kind__in=DISAGREEMENTS) | ~Q(doubt="") | _UNSURE
_AUTHOR = re.compile(r"(?i)model|author|writer|system|generator")


class Asked(NamedTuple):
    """What is left empty is guessed."""

    kind: str
    doubtful: bool = False
    answers: Sequence[str] = ()
    authors: Sequence[str] = ()
    family: str = ""


class Plan(NamedTuple):
    options: dict[str, Any]
    row_ids: list[int]
    expected: Estimate
    """For an external judge, `calls` is the number of rows in its file."""


def judged_rows(record: Record) -> QuerySet[RecordRow]:
    return record.rows.filter(outcome=Outcome.JUDGED.value).order_by("id")


def author_columns(record: Record) -> list[str]:
    """The slices and fields that could say who wrote an answer, the likely ones first."""
    derived = _derived(record)
    slices = [name for name in record.result["slices"] if name not in derived]
    names = dict.fromkeys([*slices, *record.calibration.set_version.set.fields])
    return sorted(names, key=lambda name: not _AUTHOR.search(name))


def _derived(record: Record) -> set[str]:
    """Any row shows them, but for the weakest criterion, which a flawless row lacks."""
    return {CRITERION, *(name for row in record.rows.exclude(derived_json="")[:1] for name in row.derived)}


def guessed_authors(record: Record) -> list[str]:
    likely = [name for name in author_columns(record) if _AUTHOR.search(name)]
    return sorted(likely[: answers_in_row(record)])


def answers_in_row(record: Record) -> int:
    return 2 if record.calibration.scale.kind == Kind.PAIRWISE else 1


def plan(door: Door, record: Record, asked: Asked) -> Plan:
    calibration = record.calibration
    version, variants = calibration.judge_version, len(DESIGNS[asked.kind].variants)
    require_figures(door.actor, record.calibration)
    options = _options(record, asked)
    if not variants:
        return Plan(options, [], Estimate(0, 0.0))
    rows = judged_rows(record)
    if not rows.exists():
        raise Refused("The judge gave no verdict in this record, so there is nothing to probe.")
    if version.is_external and not (rows := door.admit(rows, "row__entry__")).exists():
        raise Refused(
            "An external judge gets its rows as a file, and these rows are withheld from you. Probe this version's "
            "record on the set's development rows, which counts for this record too."
        )
    if asked.kind in ALTERING or not version.is_external:
        rows = rows.exclude(row__item__digest="").exclude(row__item__content=None)
    rows = rows.filter(_DOUBTFUL) if asked.doubtful else rows
    listed = [
        (sha256(str(origin).encode()), pk, row)
        for pk, row, origin, verdict, reference in rows.values_list(
            "pk", "row", "row__item__origin", "value", "reference"
        )
        if asked.kind not in ALTERING or is_poor(calibration.scale, verdict, reference)
    ]
    if not (chosen := sorted(listed)[:MOST_ROWS]):
        raise Refused(
            "No row is doubtful. Probe all rows."
            if asked.doubtful
            else "This record has no fitting row: one with text and, where it is altered, a verdict that could rise."
        )
    once = Estimate(len(chosen), 0.0)
    if not version.is_external:
        once = estimate_run(version, FrozenRow.objects.filter(pk__in=[row for _, _, row in chosen]))
    expected = Estimate(once.calls * variants, once.cost and once.cost * variants)
    return Plan(options, sorted(pk for _, pk, _ in chosen), expected)


def _options(record: Record, asked: Asked) -> dict[str, Any]:
    calibration, kind = record.calibration, ProbeKind(asked.kind)
    if kind not in kinds_for(calibration.scale):
        raise Refused(f"The {kind.label.lower()} probe doesn't apply to categories, as none is the better.", "kind")
    reads = {"doubtful": [ProbeKind.STABILITY], "answers": ALTERING}
    for name in ("doubtful", "answers", "authors", "family"):
        if getattr(asked, name) and kind not in reads.get(name, [ProbeKind.SELF_PREFERENCE]):
            raise Refused(f"“{name}” has no effect on the {kind.label.lower()} probe. Leave it out.", name)
    if kind == ProbeKind.STABILITY:
        return {"doubtful": asked.doubtful}
    if kind in ALTERING:
        fixed, answers = list(calibration.judge_version.method.candidates), list(asked.answers)
        if fixed and answers not in ([], fixed):
            raise Refused(f"This judge compares {' and '.join(fixed)}, so those are altered.", "answers")
        answers = answers or answer_fields(calibration)
        return {"answers": _named(record, "answers", answers, seen_fields(calibration), "holds the answer")}
    authors = list(asked.authors) or guessed_authors(record)
    authors = _named(record, "authors", authors, author_columns(record), "says which model wrote the answer")
    model = calibration.judge_version.method.model
    if is_known(model) and family_of(asked.family or model) != family_of(model):
        raise Refused(f"This judge runs on {model}, so its family is “{family_of(model)}”.", "family")
    if not (family := family_of(asked.family or model)):
        raise Refused("This judge doesn't name its model. Give its family, such as gpt or claude.", "family")
    return {"authors": authors, "family": family}


def _named(record: Record, option: str, names: list[str], known: list[str], purpose: str) -> list[str]:
    count = answers_in_row(record)
    if len(names) != count or len(set(names) & set(known)) != count:
        each = ", one for A and another for B" if count == 2 else ""
        raise Refused(f"Name the column that {purpose}{each}. These rows have: {', '.join(known) or 'none'}.", option)
    return names
