from tests.access.route import (
    EDIT,
    READ,
    Route,
    form,
)
from tests.access.world import at_calibration, at_judge

ROUTES = [
    form("calibrate", EDIT, at_judge),
    Route("calibration", at_calibration, get=READ),
    Route("resume-calibration", at_calibration, post=EDIT),
    Route("record-rows", at_calibration, get=READ),
    Route("record-row", lambda world: at_calibration(world) | {"pk": world.record.rows.earliest("id").pk}, get=READ),
    Route("api-calibrations-list", at_judge, get=READ, post=EDIT),
    Route("api-calibrations-detail", at_calibration, get=READ),
    Route("api-calibrations-resume", at_calibration, post=EDIT),
    Route("api-recordrows-list", at_calibration, get=READ),
]
