from calibration.production.audits.services import draw
from calibration.production.flags.raising import flag_row
from calibration.production.rows.receiving import receive
from tests.access.route import EDIT, READ, Route, form
from tests.access.world import at_judge, at_set
from tests.production.making import sent

REVIEW = EDIT | {"reviewer"}
SEE = REVIEW | READ


def furnish(world):
    receive(world.owner, world.judge, sent(10, answer=world.marker, reasoning=world.marker))
    world.production_row = row = world.judge.production_rows.earliest("id")
    flag_row(world.owner, row, "fail", world.private)
    world.flag = flag_row(world.members["reviewer"], row, "fail", world.marker)
    draw(world.owner, world.version, 10)


def at_row(world):
    return at_judge(world) | {"pk": world.production_row.pk}


def at_flag(world):
    return at_judge(world) | {"pk": world.flag.pk}


def at_audit(world):
    return at_judge(world) | {"number": 1}


ROUTES = [
    Route("production", get=SEE),
    Route("monitor", at_judge, get=READ),
    Route("mistakes", at_judge, get=READ),
    *(form(name, EDIT, at_judge) for name in ("production-settings", "send-verdicts", "new-audit-sample")),
    Route("review-production", at_judge, get=REVIEW),
    Route("production-rows", at_judge, get=SEE),
    Route("production-row", at_row, get=SEE, post=REVIEW, data=lambda world: {"do": "unsure"}),
    form("edit-production-row", EDIT, at_row),
    Route("erase-production-row", at_row, post={"owner"}),
    Route("flags", at_judge, get=SEE),
    Route("flag", at_flag, get=SEE, post=EDIT),
    form("new-flag", REVIEW, at_judge),
    *(
        Route(name, at_judge, post=EDIT)
        for name in ("judge-waiting-rows", "settle-flags", "check-drift", "pick-unfamiliar")
    ),
    Route("audit-sample", at_audit, get=READ),
    Route("release-audit-sample", at_audit, post=EDIT),
    Route("calibrate-audit-sample", at_audit, post=EDIT),
    Route("recalibrate-grown", lambda world: at_judge(world) | {"set_slug": world.set.slug}, post=EDIT),
    Route("api-productionrows-list", at_judge, get=SEE, post=EDIT),
    Route("api-productionrows-detail", at_row, get=SEE, patch=EDIT),
    Route("api-productionrows-review", at_row, post=REVIEW),
    Route("api-productionrows-erase", at_row, post={"owner"}),
    Route("api-productionrows-file", at_judge, post=EDIT),
    Route("api-productionrows-resume", at_judge, post=EDIT),
    Route("api-flags-list", at_judge, get=SEE, post=REVIEW),
    Route("api-flags-detail", at_flag, get=SEE),
    Route("api-flags-reasons", at_judge, get=SEE),
    *(Route(f"api-flags-{name}", at_judge, post=EDIT) for name in ("accept", "merge", "dismiss")),
    Route("api-auditsamples-list", at_judge, get=READ, post=EDIT),
    Route("api-auditsamples-detail", at_audit, get=READ),
    Route("api-auditsamples-texts", at_audit, get=READ),
    Route("api-auditsamples-release", at_audit, post=EDIT),
    Route("api-auditsamples-calibrate", at_audit, post=EDIT),
    Route("api-passrates-list", at_judge, get=READ),
    Route("api-drift-list", at_judge, get=READ, post=EDIT),
    Route("api-drift-pick", at_judge, post=EDIT),
    Route("api-productionsettings-list", at_judge, get=READ, post=EDIT),
    Route("api-mistakes-list", at_judge, get=READ),
    Route("api-mistakes-recalibrate", at_judge, post=EDIT),
    Route("api-setgrowth-list", at_set, get=READ),
]
