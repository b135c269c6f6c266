"""The labelling benchmark's sets. Runs inside the installation, and writes as an import does."""

from labelling.labels.raters import rater_of
from labelling.sets.adding import Addition
from labelling.sets.models import Sample, Set
from labelling.sets.services import create_set
from labelling.tables.mapping import Mapping, RaterColumns
from labelling.tables.rows import Report, Row
from registry.history.canonical import canonical, sha256
from registry.history.chain import record
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from registry.teams.joining import accept_invitation, invite, new_user
from registry.teams.models import Membership

_TEXT = "Your parcel left our warehouse on Monday, and should reach you within three working days. " * 8
_MAPPING = Mapping(fields=("question", "answer"), raters=(RaterColumns("A", "a"), RaterColumns("B", "b")))


def fill(name: str, size: int, done: int = 0, ahead: int = 0) -> Set:
    """The first `done` rows have both their labels, and the first `ahead` have the owner's."""
    owner = Membership.objects.get(role="owner")
    invitation, _ = invite(owner, f"{name}@bench.example", "maintainer")
    editor, project = accept_invitation(invitation, new_user(invitation.email, name)), owner.team.projects.get()
    wording = Wording("", (Criterion("true", "Is it true?"), Criterion("whole", "Is it complete?")))
    rubric = create_rubric(editor, project, name, Scale.parse("pass-fail"), wording).rubric
    return fill_set(editor, rubric, name, size, done, ahead)


def fill_set(editor: Membership, rubric: Rubric, name: str, size: int, done: int = 0, ahead: int = 0) -> Set:
    target = create_set(editor, rubric, name)
    rows = []
    for number in range(size):
        content = canonical({"question": f"Where is order {number} of {name}?", "answer": _TEXT})
        labels = tuple((rater, "pass", "") for rater in range(2 if number < done else number < ahead))
        rows.append(
            Row(number, f"{name}-{number}", content, sha256(content.encode()), labels, None, "", {}, "", {}, "", ())
        )
    addition = Addition(rubric.project, target, rows, _MAPPING, Report())
    if ahead:
        addition.raters[0] = rater_of(Membership.objects.get(role="owner"))
    with record(editor, "item.added") as change:
        addition.write(change, editor, target, Sample(method="generated"))
        change.about(target)
    return target
