from labelling.sets.freezing import FREEZE_JOB, Snapshot
from labelling.sets.models import Set
from labelling.sets.splitting import DRAW_JOB, Bundles, draw
from registry.jobs.worker import Lease, handles
from registry.memory import without_cycle_collection


@handles(FREEZE_JOB)
@without_cycle_collection()
def _freeze(lease: Lease) -> None:
    snapshot = Snapshot(Set.objects.get(pk=lease.job.target))
    with lease.finishing():
        version = snapshot.freeze(lease.job.actor, lease.job.given["note"])
        lease.leave(page=version.get_absolute_url(), version=version.number)


@handles(DRAW_JOB)
def _draw(lease: Lease) -> None:
    bundles = Bundles(Set.objects.get(pk=lease.job.target))
    with lease.finishing():
        moved = draw(lease.job.actor, bundles, **lease.job.given)
        lease.leave(page=bundles.target.get_absolute_url(), rows=moved)
