"""Production's part in erasing items."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from calibration.production.models import Copy, Flag, ProductionRow, Sighting
from registry.history.bulk import among
from registry.teams.models import Project


@transaction.atomic
def erase(item_origins: Collection[int], project: Project) -> int:
    """Remove the text of the rows that these items were copied from, of rows that repeat it, and of their flags.

    Verdicts stay, and so do ids, so that a batch sent again doesn't bring the text back. Returns the number of rows.
    """
    origins = among(sorted(item_origins))
    copies = Copy.objects.filter(rubric__project=project, entry__item__origin__in=origins)
    merged = Flag.objects.filter(judge__project=project, merged_into__entry__item__origin__in=origins)
    texts = among([*copies.values_list("fingerprint", flat=True), *merged.values_list("row__fingerprint", flat=True)])
    rows = ProductionRow.objects.filter(~Q(fingerprint=""), judge__project=project, fingerprint__in=texts)
    Flag.objects.filter(row__in=rows).update(why="", gist="", reply="")
    Sighting.objects.filter(rubric__project=project, fingerprint__in=texts).delete()
    copies.delete()
    emptied = ("content", "fingerprint", "as_sent", "slices_json", "reasoning_json", "trace_id", "link", "route")
    return rows.update(**dict.fromkeys(emptied, ""))
