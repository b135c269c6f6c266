from calibration.decisions.services import reject
from tests.access.route import MANAGE, READ, SIGNED_IN, Route, form
from tests.access.world import at_judge, at_set


def furnish(world):
    world.decision = reject(world.owner, world.record, world.marker)


def at_decision(world):
    return at_judge(world) | {"pk": world.decision.pk}


def as_csv(world):
    return at_judge(world) | {"kind": "csv"}


def at_auditor(world):
    return {"pk": world.members["auditor"].pk}


def erasure(world):
    return {"row": world.entry.pk, "reason": "Asked for"}


ROUTES = [
    Route("audit-home", get=SIGNED_IN),
    *(Route(name, get=READ) for name in ("evidence", "bundle", "checkpoint")),
    Route("timeline", at_judge, get=READ, query=lambda world: {"at": "2100-01-01"}),
    Route("export-timeline", as_csv, get=READ),
    Route("certificate", at_decision, get=READ),
    form("erase", MANAGE, lambda world: at_set(world) | {"pk": world.entry.pk}, data=erasure),
    form("term", MANAGE, at_auditor),
    *(Route(f"api-{name}-list", get=READ) for name in ("audit", "evidence", "checkpoint", "auditors")),
    Route("api-auditors-detail", at_auditor, put=MANAGE, data=lambda world: {"last_day": "2100-01-01"}),
    Route("api-timeline-list", at_judge, get=READ),
    Route("api-timelineexport-detail", as_csv, get=READ),
    Route("api-asof-list", at_judge, get=READ),
    Route("api-certificates-detail", at_decision, get=READ),
    Route("api-erasures-list", get=READ, post=MANAGE, data=erasure),
]
