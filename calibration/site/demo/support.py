"""The support team. Version 1 of its judge takes a general remark for a status, and version 2 doesn't."""

from calibration.bars.services import bar_from_preset
from calibration.decisions.gate import Question, ask_about_judge
from calibration.decisions.models import Decision
from calibration.decisions.services import grant
from calibration.review.causes import give_cause
from calibration.review.models import Cause
from calibration.site.demo.model import MODEL, SHARPER
from calibration.site.demo.refund_rows import DEVELOPMENT, HELD_OUT, refund_rows
from calibration.site.demo.steps import MADE_UP, RATERS, Members, load, measure
from labelling.items.splits import Split
from labelling.sets.services import carry_over, create_set
from labelling.tables.mapping import Mapping, RaterColumns
from registry.judges.method import Method
from registry.judges.services import follow_rubric, make_live, register_judge
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric, revise_rubric
from registry.rubrics.wording import Criterion, Wording
from registry.teams.roles import Role
from registry.teams.services import create_project

_STATUS = "Does the answer give the refund's status?"
_SHARPER = f"{_STATUS} It must be about this refund: {SHARPER}."
_TRUE = Criterion("true", "Does all that the answer says agree with the order's record?")
_LABELS = Mapping(
    id="id",
    fields=("question", "record", "answer"),
    slices=("channel",),
    raters=(RaterColumns(RATERS[0], RATERS[0], "note"), RaterColumns(RATERS[1], RATERS[1])),
    reference="decided",
    reference_note="why",
)


def load_support(members: Members) -> None:
    editor, scale = members[Role.MAINTAINER], Scale.parse("pass-fail")
    project = create_project(editor, "Assistant")
    wording = create_rubric(editor, project, "Refund status", scale, Wording("", (Criterion("status", _STATUS), _TRUE)))
    rubric = wording.rubric
    first = register_judge(
        editor,
        rubric,
        "refund-status",
        Method(basis="criteria", provider="compatible", model=MODEL, fields=_LABELS.fields),
    )
    bar = bar_from_preset(editor, rubric, "release-gate")
    answers = create_set(editor, rubric, "Refund answers (model-written)")
    development, held_out = refund_rows(DEVELOPMENT, 4400), refund_rows(HELD_OUT, 5100)
    load(editor, answers, development, _LABELS, blind="yes", sampled="generated")
    load(editor, answers, held_out, _LABELS, blind="yes", sampled="generated", split=Split.HELD_OUT.value)
    missed = measure(editor, first, answers, Split.DEVELOPMENT.value, bar).record
    false_passes = list(missed.rows.filter(kind="false-pass").values_list("pk", flat=True))
    give_cause(editor, missed, false_passes[:3], Cause.Kind.GAP, "The rubric doesn't say that it must be this refund.")

    sharper = Wording("", (Criterion("status", _SHARPER), _TRUE))
    carry_over(editor, wording, revise_rubric(editor, rubric, scale, sharper, "A usual time frame is not a status."))
    second = follow_rubric(editor, first.judge)
    measure(editor, second, answers, Split.DEVELOPMENT.value, bar)
    proven = measure(
        editor, second, answers, Split.HELD_OUT.value, bar_from_preset(editor, rubric, "release-gate-proven")
    )
    to_person = "Refunds that the customer disputes."
    grant(members[Role.OWNER], proven.record, Decision.Kind.APPROVE, MADE_UP, to_person=to_person)
    make_live(editor, second)
    for number in (1, 2):
        ask_about_judge(editor, first.judge, Question(version=number, release=f"demo-{number}"))
