"""Erasing production text: with the item that it became, or on its own."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from calibration.production.models import WAITING, Copy, Flag, ProductionRow, Sighting, VerdictFile
from calibration.production.rows.files import FILE_JOB
from labelling.sets.models import Entry
from registry.errors import Refused
from registry.history.bulk import among
from registry.history.chain import record
from registry.jobs.services import cancel_jobs, start_job
from registry.judges.outcomes import Outcome
from registry.teams.access import require
from registry.teams.encryption import keyed_digest
from registry.teams.models import Membership, Project
from registry.teams.roles import Can

SCRUB_JOB = "erasure.scrub"
_EMPTIED = ("content", "as_sent", "slices_json", "reasoning_json", "trace_id", "link", "route")


@transaction.atomic
def erase(item_origins: Collection[int], project: Project) -> int:
    """Remove the text of the rows that these items repeat or were copied from, and of their flags.

    Verdicts stay, and so do ids, so that a batch sent again doesn't bring the text back. Returns the number of rows.
    """
    origins = among(sorted(item_origins))
    copies = Copy.objects.filter(rubric__project=project, entry__item__origin__in=origins)
    merged = Flag.objects.filter(judge__project=project, merged_into__entry__item__origin__in=origins)
    # Once erased, an item has the fingerprint that rows with its text have.
    items = project.items.filter(origin__in=origins)
    named = ((items, "fingerprint"), (copies, "fingerprint"), (merged, "row__fingerprint"))
    texts = [text for found, column in named for text in found.values_list(column, flat=True)]
    copies.delete()
    return _erase_texts(project, texts)


def erase_row(actor: Membership, row: ProductionRow) -> int:
    """Erase a text that never became an item, in all the project's rows that hold it. Returns their number."""
    project = row.judge.project
    require(actor, Can.MANAGE, project)
    with record(actor, "production.erased") as change:
        row.refresh_from_db(fields=["fingerprint"])
        if not (text := row.fingerprint):
            raise Refused("This row has no text left to erase.")
        copied = Q(pk__in=Copy.objects.filter(rubric__project=project, fingerprint=text).values("entry"))
        # By origin, since an item keeps the text that a correction replaced.
        alike = Q(item__origin__in=_origins_holding(project, text))
        if entry := Entry.objects.filter(copied | alike, set__project=project).first():
            raise Refused(f"This text is {entry.item} of the set {entry.set}. Erase it there, and it goes here too.")
        change.about(row.judge, rows=(erased := _erase_texts(project, [text])))
        start_job(actor, SCRUB_JOB, change.event_id, project, "Clearing erased text from the database's files")
    return erased


def _origins_holding(project: Project, fingerprint: str) -> list[int]:
    keyed, items = keyed_digest(project.pk), project.items.exclude(content=None).values_list("origin", "fingerprint")
    return [origin for origin, plain in items.iterator() if keyed(plain) == fingerprint]


def _erase_texts(project: Project, fingerprints: list[str]) -> int:
    texts = among(fingerprints)
    Sighting.objects.filter(rubric__project=project, fingerprint__in=texts).delete()
    # A file can't be searched for the text in every format and encoding, so no waiting one is kept.
    cancel_jobs(project.jobs.filter(kind=FILE_JOB))
    VerdictFile.objects.filter(version__judge__project=project).delete()
    rows = ProductionRow.objects.filter(~Q(fingerprint=""), judge__project=project, fingerprint__in=texts)
    return empty(rows, fingerprint="")


def empty(rows: QuerySet[ProductionRow], **also: str) -> int:
    """The fingerprint stays unless named: by it a row is withheld with its twins, and leads an erasure to them."""
    Flag.objects.filter(row__in=rows).update(why="", gist="", reply="")
    rows.filter(outcome=WAITING).update(outcome=Outcome.ERROR.value)
    return rows.update(**dict.fromkeys(_EMPTIED, ""), **also)
