"""A set that is half labelled, with rows left for whoever signs in, and labels that differ."""

from calibration.site.demo.refund_rows import DEVELOPMENT, KINDS, refund_rows
from calibration.site.demo.steps import Members, finish, load
from labelling.exposure.door import Door
from labelling.health.models import Case
from labelling.health.services import find_duplicates, tick_cases
from labelling.items.splits import Split
from labelling.labels.models import Adjudication
from labelling.queue.adjudicating import adjudicate, disputes
from labelling.queue.answers import Answer
from labelling.queue.claiming import next_task
from labelling.queue.services import answer_task, give_up_set
from labelling.sets.editing import add_item
from labelling.sets.freezing import start_freeze
from labelling.sets.models import Set
from labelling.sets.services import create_set
from labelling.sets.splitting import start_draw
from labelling.tables.mapping import Mapping
from registry.rubrics.scales import FAIL, PASS
from registry.teams.models import Membership
from registry.teams.roles import Role

_ITEMS = Mapping(id="id", fields=("question", "record", "answer"), slices=("channel",))
_LABELLED, _EVERY_NTH_DIFFERS = 20, 5
_MARK = "(Model-labelled.)"
_LABELS_BY_NOTE = {kind.note: kind.label for kind in KINDS.values()}


def load_labelling(members: Members) -> None:
    """Call it after `load_support`."""
    editor = members[Role.MAINTAINER]
    rubric = editor.team.projects.get(slug="assistant").rubrics.get(slug="refund-status")
    target = create_set(editor, rubric, "January answers, being labelled (model-written)")
    rows = [row | {"id": f"january-{row['id']}"} for row in refund_rows(DEVELOPMENT, 9100)]
    load(editor, target, rows, _ITEMS, sampled="generated")
    start_draw(editor, target, Split.HELD_OUT.value, share=20, seed=1, by_slice="channel")
    finish(target.project)
    start_freeze(editor, target, "Before labelling.")
    finish(target.project)

    notes = {row["id"]: row["note"] for row in rows}
    _label(members[Role.LABELLER], target, notes, differs=False)
    _label(members[Role.REVIEWER], target, notes, differs=True)
    first, second, *_ = disputes(Door(editor, rubric), target)
    note = notes[first.item.key]
    adjudicate(editor, first, Adjudication.Kind.DECIDED, f"{note} {_MARK}", _LABELS_BY_NOTE[note])
    adjudicate(editor, second, Adjudication.Kind.TASTE, f"Either reading is fair. {_MARK}")

    refusal = {"question": "Where is my refund?", "record": "No order was given.", "answer": "I can't discuss refunds."}
    add_item(editor, target, refusal, slices={"channel": "phone"})
    tick_cases(editor, target, [Case.REFUSALS, Case.MISSING_CONTEXT])
    find_duplicates(editor, target)
    start_freeze(editor, target, "Twenty rows labelled twice.")
    finish(target.project)


def _label(member: Membership, target: Set, notes: dict[str, str], differs: bool) -> None:
    task = next_task(member, target.project, target)
    for place in range(_LABELLED):
        assert task
        note = notes[task.item.key]
        value, doubtful = _LABELS_BY_NOTE[note], differs and place % _EVERY_NTH_DIFFERS == 1
        if doubtful:
            value, note = (FAIL, "The status is hard to find.") if value == PASS else (PASS, "Helpful enough.")
        answer = Answer(value, f"{note} {_MARK}", ("status",) if value == FAIL else (), doubtful)
        task = answer_task(member, target.project, task.pk, answer, target)
    give_up_set(member, target)
