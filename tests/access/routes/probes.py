from calibration.probes.planning import Asked
from calibration.probes.services import return_verdicts, start_probe
from tests.access.route import EDIT, READ, Route, form
from tests.access.world import at_calibration


def furnish(world):
    world.probe = start_probe(world.owner, world.record, Asked("stability"))
    lines = [f"p{world.probe.pk}-{number},fail,{world.private}" for number in range(1, 7)]
    return_verdicts(world.owner, world.probe, "v.csv", "\n".join(["probe id,verdict,reasoning", *lines]).encode())


def at_kind(world):
    return at_calibration(world) | {"kind": "stability"}


def at_probe(world):
    return at_calibration(world) | {"probe": world.probe.number}


def at_file(world):
    return at_probe(world) | {"kind": "csv"}


ROUTES = [
    form("new-probe", EDIT, at_kind),
    Route("probe-estimate", at_kind, get=EDIT),
    Route("probe", at_probe, get=READ),
    Route("resume-probe", at_probe, post=EDIT),
    Route("probe-verdicts", at_probe, post=EDIT),
    Route("probe-file", at_file, get=READ),
    Route("api-probes-list", at_calibration, get=READ, post=EDIT),
    Route("api-probes-estimate", at_calibration, get=READ, query=lambda world: {"kind": "stability"}),
    Route("api-probes-detail", at_probe, get=READ),
    Route("api-probes-resume", at_probe, post=EDIT),
    Route("api-probes-verdicts", at_probe, post=EDIT),
    Route("api-proberows-list", at_probe, get=READ),
    Route("api-probefile-detail", at_file, get=READ),
]
