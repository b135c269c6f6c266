"""Production's part in erasing items."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from calibration.production.models import WAITING, Copy, Flag, ProductionRow, Sighting, VerdictFile
from calibration.production.rows.files import FILE_JOB
from registry.history.bulk import among
from registry.jobs.services import cancel_jobs
from registry.judges.outcomes import Outcome
from registry.teams.models import Project


@transaction.atomic
def erase(item_origins: Collection[int], project: Project) -> int:
    """Remove the text of the rows that these items repeat or were copied from, and of their flags.

    Verdicts stay, and so do ids, so that a batch sent again doesn't bring the text back. Returns the number of rows.
    """
    origins = among(sorted(item_origins))
    copies = Copy.objects.filter(rubric__project=project, entry__item__origin__in=origins)
    merged = Flag.objects.filter(judge__project=project, merged_into__entry__item__origin__in=origins)
    items = project.items.filter(origin__in=origins)
    named = ((items, "fingerprint"), (copies, "fingerprint"), (merged, "row__fingerprint"))
    texts = among([text for found, column in named for text in found.values_list(column, flat=True)])
    rows = ProductionRow.objects.filter(~Q(fingerprint=""), judge__project=project, fingerprint__in=texts)
    Flag.objects.filter(row__in=rows).update(why="", gist="", reply="")
    Sighting.objects.filter(rubric__project=project, fingerprint__in=texts).delete()
    copies.delete()
    rows.filter(outcome=WAITING).update(outcome=Outcome.ERROR.value)
    # A file can't be searched for the text in every format and encoding, so no waiting one is kept.
    cancel_jobs(project.jobs.filter(kind=FILE_JOB))
    VerdictFile.objects.filter(version__judge__project=project).delete()
    emptied = ("content", "fingerprint", "as_sent", "slices_json", "reasoning_json", "trace_id", "link", "route")
    return rows.update(**dict.fromkeys(emptied, ""))
