"""Heavy work is prepared outside a transaction. Under the lock, this says whether the preparation still holds."""

from registry.teams.models import Project

# These come in streams, and would keep any preparation from ever holding. None alters an item, an entry's
# place or an imported label, and a label that arrives meanwhile simply comes after.
_HARMLESS = (
    "exposure.recorded",
    "label.saved",
    "labels.asked",
    "task.given_up",
    "run.progressed",
    "calibration.started",
    "calibration.recorded",
)


def changed_since(project: Project, length: int) -> bool:
    later = project.team.events.filter(number__gt=length, project=project)
    return later.exclude(kind__in=_HARMLESS).exists()
