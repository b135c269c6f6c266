"""Deciding where labels differ. The labels stay, whatever is decided."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from labelling.exposure.door import Door, sealed, unseen
from labelling.exposure.models import Shown
from labelling.labels.counting import Opinions, State, note_content, opinions_on
from labelling.labels.models import Adjudication, Label
from labelling.queue.answers import checked_note
from labelling.queue.openings import refresh, sets_in_full
from labelling.queue.people import require_person
from labelling.sets.models import Entry, Set
from registry.errors import Refused
from registry.history.chain import record
from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import UNCLEAR
from registry.teams.models import Membership
from registry.teams.roles import Can

Kind = Adjudication.Kind


def adjudicable(door: Door, target: Set) -> QuerySet[Entry]:
    """A sealed row shows here only while its labels differ: it could get no reference label otherwise."""
    rows = door.not_owed(target.entries.order_by("id")).exclude(state=State.UNLABELLED)
    return rows.filter(~sealed() | Q(state=State.DISPUTED))


def disputes(door: Door, target: Set) -> QuerySet[Entry]:
    return adjudicable(door, target).filter(state=State.DISPUTED)


def adjudicate(
    actor: Membership, entry: Entry, kind: str, reason: str, value: str = "", last_seen: int | None = None
) -> Adjudication:
    """Decide a row, set it aside or send it back.

    `last_seen` is `last_opinion` of what the adjudicator read, so that nobody rules on labels that have changed.
    A decision by someone who has been shown a verdict on the row is recorded as made with it in view.
    """
    require_person(actor, Can.EDIT, entry.set.project)
    if kind not in Kind.values:
        raise Refused("Choose what to do with this row.", "kind")
    if not (reason := checked_note(reason, "reason")):
        raise Refused("Give the reason. It is what the next version of the rubric is written from.", "reason")
    with record(actor, "label.adjudicated") as change:
        target = sets_in_full().get(pk=entry.set_id)
        wording, item = target.rubric_version, entry.item
        if not adjudicable(Door(actor, target.rubric), target).filter(pk=entry.pk, item=item).exists():
            raise Refused("This row can't be adjudicated now: it has no labels, has changed, or is withheld from you.")
        opinions = opinions_on(wording, [item.pk])[item.pk]
        if last_seen not in (None, last_opinion(opinions)):
            raise Refused("This row got another label or decision while you were reading. Read it again.")
        if kind not in (Kind.DECIDED, Kind.CORRECTED):
            value = "" if kind == Kind.RELABEL else UNCLEAR
        elif value not in wording.scale.labels:
            raise Refused(f"Choose the right label: {wording.scale}.", "value")
        elif not unseen(actor, target.rubric, Shown.VERDICTS, [item.origin]):
            kind = Kind.CORRECTED
        under = _labelled_under(opinions, wording) if kind == Kind.RELABEL else wording
        ruling = change.add(
            Adjudication(item=item, rubric_version=under, kind=str(kind), value=value, content=note_content(reason))
        )
        change.about(target)
        refresh(target, item.pk)
    return ruling


def correct_label(actor: Membership, entry: Entry, value: str, reason: str) -> Adjudication:
    """Change a row's reference label with a verdict in view. Records count these apart."""
    return adjudicate(actor, entry, Kind.CORRECTED, reason, value)


def last_opinion(opinions: Opinions) -> int:
    """A number that any new label or decision on the row changes."""
    return sum(vote.id for vote in opinions.votes.values()) + (opinions.ruling.id if opinions.ruling else 0)


def _labelled_under(opinions: Opinions, wording: RubricVersion) -> RubricVersion:
    """A row that is sent back returns to the queue once its set is on newer wording than this."""
    labels = Label.objects.filter(pk__in=[vote.id for vote in opinions.votes.values()])
    newest = labels.order_by("rubric_version__number").last()
    return newest.rubric_version if newest else wording


def waiting_for_wording(door: Door, target: Set) -> int:
    sent_back = Adjudication.objects.filter(
        item=OuterRef("item"), rubric_version=target.rubric_version, kind=Kind.RELABEL
    )
    return door.not_owed(target.entries.filter(Exists(sent_back), state=State.UNLABELLED)).count()
