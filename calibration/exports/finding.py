"""From an address to its export, for pages and the API alike."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from calibration.exports import services
from calibration.exports.services import Export
from calibration.exports.writers import FORMATS
from calibration.records.models import Record
from registry.teams.models import Membership, Project


def export_at(
    actor: Membership, project: Project, what: str, slug: str, kind: str, number: int | None = None
) -> Export:
    """`what` is `set`, `verdicts`, or a record's `figures` or `rows`."""
    if kind not in FORMATS:
        raise Http404(f"There is no format “{kind}”. Choose from {', '.join(FORMATS)}.")
    if what == "set":
        target = get_object_or_404(project.sets, slug=slug)
        if number is None:
            return services.export_set(actor, target, kind)
        return services.export_set_version(actor, get_object_or_404(target.versions, number=number), kind)
    judge = get_object_or_404(project.judges, slug=slug)
    if what == "verdicts":
        return services.export_verdicts(actor, get_object_or_404(judge.versions, number=number), kind)
    found = get_object_or_404(Record, calibration__judge=judge, calibration__number=number)
    return services.export_record(actor, found, what, kind)
