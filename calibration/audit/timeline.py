"""A judge's history: its own entries, and those of the rubric, bars and sets that it was measured with."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse

from calibration.bars.models import BarVersion
from calibration.decisions.models import Decision, Fact, GateAnswer
from calibration.decisions.standing import Case, Standing, live_version
from calibration.exports.columns import chunks
from calibration.exports.services import Export
from calibration.exports.writers import FORMATS
from calibration.records.discretion import blinded
from calibration.records.models import OUTCOMES, Record
from registry.history.canonical import canonical
from registry.history.chain import record, subject_key
from registry.history.checkpoints import checkpoint
from registry.history.models import Event
from registry.history.versions import Piece, difference
from registry.history.wording import sentence
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.models import RubricVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

STREAMS = ("exposure.recorded", "label.saved", "task.given_up", "run.progressed")
"""They come by the thousand, so they show only when their topic is asked for."""
_HEADERS = ["entry", "at", "person", "kind", "sentence", "remark", "changes", "hash", "checkpoint"]


class Told(NamedTuple):
    event: Event
    sentence: str
    remark: str = ""
    page: str = ""
    changes: dict[str, list[Piece]] | None = None


class Moment(NamedTuple):
    at: datetime
    version: JudgeVersion | None
    standings: list[Standing]
    """One for each use that was decided on."""
    last_answer: GateAnswer | None


def events_about(judge: Judge, topic: str = "") -> QuerySet[Event]:
    subjects = {subject_key(judge), f"rubric:{judge.rubric_id}", f"connection:{judge.connection_id}"}
    for target, bar in judge.calibrations.values_list("set_version__set", "bar_version__bar").distinct():
        subjects |= {f"set:{target}", f"bar:{bar}"}
    of_project = Q(subject=subject_key(judge.project), kind__in=["scope.changed", "item.erased"])
    events = Event.objects.filter(Q(subject__in=subjects) | of_project, team=judge.project.team_id)
    return events.exclude(kind__in=[] if topic else STREAMS).order_by("-number")


def tell(actor: Membership, judge: Judge, events: Sequence[Event]) -> list[Told]:
    """Each entry with what the evidence that it wrote adds: a reason, a finding, a note and a diff."""
    more: dict[int, tuple[Any, ...]] = {}
    ids, url = [event.pk for event in events], judge.project.url
    for decision in Decision.objects.filter(event__in=ids):
        more[decision.event_id] = decision.reason, url("certificate", judge.slug, decision.pk)
    records = Record.objects.filter(event__in=ids).select_related("calibration__judge").defer("result_json")
    blinded(actor, [each.calibration for each in records])
    for found in records:
        remark = f"{OUTCOMES[found.outcome]}{', provisionally' * found.provisional}. {found.summary['finding']}"
        more[found.event_id] = remark, url("calibration", judge.slug, found.calibration.number)
    for fact in Fact.objects.filter(event__in=ids, kind=Fact.Kind.SCOPE_CHANGED):
        more[fact.event_id] = (fact.text,)
    versioned: list[tuple[Any, str]] = [(JudgeVersion, "judge"), (RubricVersion, "rubric"), (BarVersion, "bar")]
    for model, parent in versioned:
        if not (written := list(model.objects.filter(event__in=ids, number__gt=1))):
            continue
        rows = model.objects.filter(**{f"{parent}__in": {getattr(each, f"{parent}_id") for each in written}})
        rows = rows.select_related(f"{parent}__project__team", *["rubric_version"] * (model is JudgeVersion))
        known = {(getattr(each, f"{parent}_id"), each.number): each for each in rows}
        for each in written:
            before, after = (known[getattr(each, f"{parent}_id"), each.number - back] for back in (1, 0))
            more[each.event_id] = after.note, after.get_absolute_url(), difference(before, after)
    return [Told(event, sentence(event), *more.get(event.pk, ())) for event in events]


def as_of(actor: Membership, judge: Judge, at: datetime, use: str = "") -> Moment:
    """By the gate's own functions. Asking logs no gate answer."""
    if not (version := live_version(judge, at)):
        return Moment(at, None, [], None)
    case = Case([version], at)
    uses = [use] if use else sorted({each.use for each in case.decisions[version.pk]} - {""}) or [""]
    answer = judge.gate_answers.filter(at__lte=at).order_by("id").last()
    standings = [case.standing(version, each) for each in uses]
    blinded(actor, [each.record.calibration for each in standings if each.record])
    return Moment(at, version, standings, answer)


def export_timeline(actor: Membership, judge: Judge, events: QuerySet[Event], kind: str) -> StreamingHttpResponse:
    require(actor, Can.READ, judge.project)
    with record(actor, "exposure.recorded") as change:
        change.about(actor.team, shown=f"the history of the judge {judge}")
    signed, chosen = checkpoint(actor.team), FORMATS[kind]
    events = events.filter(number__lte=signed["length"])
    pieces = chosen.write(_HEADERS, _batches(actor, judge, events, canonical(signed)))
    return Export(f"{judge.slug}-history.{kind}", chosen.content_type, pieces, events.count(), 0, signed).response()


def _batches(actor: Membership, judge: Judge, events: QuerySet[Event], signed: str) -> Iterator[list[list[Any]]]:
    """Oldest first. The first row carries the checkpoint."""
    for chunk in chunks(events):
        rows = []
        for told in tell(actor, judge, list(Event.objects.filter(pk__in=[pk for (pk,) in chunk]).order_by("id"))):
            event, changes = told.event, _marked(told.changes or {})
            said = [event.number, event.entry["at"], event.entry["actor"]["email"], event.kind, told.sentence]
            rows.append([*said, told.remark, changes, event.hash, signed])
            signed = ""
        yield rows


def _marked(changes: dict[str, list[Piece]]) -> str:
    """As `git diff --word-diff` writes them."""
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return "\n".join(
        f"{heading}: {''.join(marks[piece.state].format(piece.text) for piece in pieces)}"
        for heading, pieces in changes.items()
    )
