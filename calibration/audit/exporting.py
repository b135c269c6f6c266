"""Exporting a team's evidence as a bundle, in flat memory."""

from array import array
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import content_disposition_header

from calibration.audit import bundle
from calibration.audit.erasure import erased_since
from calibration.audit.models import Erasure
from calibration.audit.overview import judges_of, overview
from calibration.bars.models import Bar
from calibration.runs.models import Verdict
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.labels.models import Adjudication, Label
from labelling.sets.models import Entry, Set
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team, record
from registry.history.checking import Database
from registry.history.checkpoints import checkpoint
from registry.history.digests import Layout
from registry.judges.models import Judge
from registry.rubrics.models import Rubric
from registry.teams.access import require
from registry.teams.joining import new_user
from registry.teams.models import Membership, Team
from registry.teams.roles import Can, Role

_ORIGINS_AT_ONCE = 100_000
_PIECE = 2**18


class Export:
    """Making one records the reading. `pieces` then gives the ZIP file."""

    def __init__(self, actor: Membership, text: bool) -> None:
        require(actor, Can.READ)
        self.team = actor.team
        doors = [Door(actor, rubric) for rubric in Rubric.objects.filter(project__team=self.team)]
        _refuse_if_withheld(doors)
        for door in doors:
            _note_everything(door)
        with record(actor, "exposure.recorded") as change:
            change.about(self.team, shown=f"the team's evidence, {'with' if text else 'without'} item text")
        self.source = Database(self.team, text)
        # Rows may have been sealed, or handed to the member, while the reading was noted.
        _refuse_if_withheld(Door(actor, rubric) for rubric in Rubric.objects.filter(project__team=self.team))
        self.checkpoint = checkpoint(self.team, self.source.head)
        self.file_name = f"{self.team.slug}-evidence-{self.checkpoint['length']}.zip"

    def response(self) -> StreamingHttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, self.file_name)}
        return StreamingHttpResponse(self.pieces(), content_type="application/zip", headers=headers)

    def pieces(self) -> Iterator[bytes]:
        source, outbox = self.source, _Outbox()
        manifest = self._manifest()
        with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as archive:  # type: ignore[call-overload]
            archive.writestr(bundle.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
            counts = {}
            files = {bundle.EVENTS: source.events(), "names.jsonl": self._names()}
            for name, rows in (files | {bundle.file_of(table): source.rows(table) for table in source.models}).items():
                counts[name] = 0
                with archive.open(name, "w", force_zip64=True) as file:
                    for row in rows:
                        file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
                        counts[name] += 1
                        if len(outbox) > _PIECE:
                            yield outbox.take()
            if erased_since(self.team, source.head[0]):
                raise Refused("An item was erased while the bundle was made. Export it again.")
            archive.writestr("index.html", self._index(manifest, counts))
        yield outbox.take()

    def _manifest(self) -> dict[str, Any]:
        source = self.source
        return {
            "format": bundle.FORMAT,
            "version": bundle.VERSION,
            "team": source.team,
            "exported": timezone.now(),
            "text": source.text,
            "checkpoint": self.checkpoint,
            "tables": {name: source.layouts.get(name, Layout((), ()))._asdict() for name in source.models},
        }

    def _names(self) -> Iterator[dict[str, Any]]:
        """What the ids in the tables stand for."""
        kinds: list[Any] = [Rubric, Judge, Set, Bar]
        named = [kind.objects.filter(project__team=self.team) for kind in kinds]
        for rows in (self.team.projects.all(), *named, self.team.raters.select_related("user")):
            yield from ({"kind": row._meta.model_name, "id": row.pk, "name": str(row)} for row in rows)

    def _index(self, manifest: dict[str, Any], counts: dict[str, int]) -> str:
        context = {
            "team": self.team,
            "manifest": manifest,
            "checkpoint": canonical(self.checkpoint),
            "files": counts,
            "judges": overview(list(judges_of([self.team]))),
            "erasures": Erasure.objects.filter(project__team=self.team).select_related("event__actor").order_by("id"),
        }
        return render_to_string("audit/bundle_index.html", context)


class _Outbox(bytearray):
    """A file that can't seek, so that the ZIP is written front to back."""

    def write(self, data: bytes) -> int:
        self.extend(data)
        return len(data)

    def flush(self) -> None:
        """`take` does that."""

    def take(self) -> bytes:
        data = bytes(self)
        self.clear()
        return data


def _withheld_rubric(doors: Iterable[Door]) -> Rubric | None:
    for door in doors:
        if door.actor.role != Role.AUDITOR:
            entries = Entry.objects.filter(set__rubric=door.rubric)
            if door.admit(entries).count() < entries.count():
                return door.rubric
    return None


def _refuse_if_withheld(doors: Iterable[Door]) -> None:
    """With rows left out the digests could not be checked, so it is all or nothing."""
    if rubric := _withheld_rubric(doors):
        raise Refused(
            f"A bundle holds every label and verdict, and some rows under the rubric {rubric} are held out, or wait "
            "for your own label. Have an auditor export it, or the operator with `judge-registry evidence`."
        )


def _note_everything(door: Door) -> None:
    rubric = door.rubric
    others = Label.objects.filter(rubric_version__rubric=rubric).exclude(rater__user=door.actor.user_id)
    seen: list[tuple[Shown, QuerySet[Any]]] = [
        (Shown.LABELS, others),
        (Shown.LABELS, Adjudication.objects.filter(rubric_version__rubric=rubric)),
        (Shown.VERDICTS, Verdict.objects.filter(run__judge_version__judge__rubric=rubric)),
    ]
    for shown, rows in seen:
        # At 8 bytes each. A query for each batch would sort all the rows again.
        origins = array("q", rows.order_by("item__origin").values_list("item__origin", flat=True).distinct().iterator())
        for start in range(0, len(origins), _ORIGINS_AT_ONCE):
            door.note({shown: origins[start : start + _ORIGINS_AT_ONCE]})


@transaction.atomic
def command_line_auditor(team: Team) -> Membership:
    """Stands for the operator in the history. It has no password and no token."""
    lock_team(team)
    email = f"operator-{team.pk}@command.invalid"
    if member := team.memberships.filter(user__email=email, user__is_service=True).first():
        return member
    user = new_user(email, "The command line")
    user.is_service = True
    user.save()
    return team.memberships.create(user=user, role=Role.AUDITOR)
