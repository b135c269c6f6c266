from calibration.decisions.services import reject
from calibration.review.causes import give_cause
from calibration.review.models import Suggestion
from registry.history.canonical import canonical
from registry.notices.services import add_webhook, tell_owners
from tests.access.route import EDIT, MANAGE, READ, Route, first, form
from tests.access.world import at_calibration, at_judge


def furnish(world):
    world.decision = reject(world.owner, world.record, world.marker)
    world.row = world.record.rows.earliest("id")
    give_cause(world.owner, world.record, [world.row.pk], "rubric-gap", world.private)
    draft = {"part": "paragraph", "text": world.private, "explanation": "", "model": "any"}
    job = world.project.jobs.earliest("id")
    world.suggestion = Suggestion.objects.create(record=world.record, job=job, draft_json=canonical(draft))
    tell_owners(world.project, "test", world.marker, "/")
    world.webhook, _ = add_webhook(world.owner, f"https://{world.marker}.invalid/")


def at_row(world):
    return at_calibration(world) | {"pk": world.row.pk}


def at_decision(world):
    return at_judge(world) | {"pk": world.decision.pk}


def at_suggestion(world):
    return at_calibration(world) | {"pk": world.suggestion.pk}


def at_webhook(world):
    return {"pk": world.webhook.pk}


def compared(world):
    return {"c": f"{world.judge.slug}:1"}


ROUTES = [
    Route("disagreements", at_calibration, get=READ),
    Route("group-cause", at_calibration, post=EDIT),
    form("cause", EDIT, at_row),
    Route("rerun", at_row, post=EDIT),
    form("suggest", EDIT, at_calibration),
    form("suggestion", EDIT, at_suggestion),
    Route("compare", get=READ, query=compared),
    *(form(name, EDIT, at_calibration) for name in ("approve", "override", "reject")),
    form("revoke", EDIT, first(at_judge)),
    Route("confirm-decision", at_decision, post=EDIT),
    form("scope-change", EDIT),
    Route("gate", get=READ),
    Route("policy", post=MANAGE),
    form("notices", MANAGE),
    Route("read-notices", post=MANAGE),
    Route("remove-webhook", at_webhook, post=MANAGE),
    Route("api-disagreements-list", at_calibration, get=READ, post=EDIT),
    Route("api-disagreements-rerun", at_row, post=EDIT),
    Route("api-suggestions-list", at_calibration, post=EDIT),
    Route("api-suggestions-detail", at_suggestion, get=EDIT),
    Route("api-suggestions-accept", at_suggestion, post=EDIT),
    Route("api-comparisons-list", get=READ, query=compared),
    Route("api-decisions-list", at_judge, get=READ, post=EDIT),
    Route("api-decisions-detail", at_decision, get=READ),
    Route("api-decisions-confirm", at_decision, post=EDIT),
    Route("api-readiness-list", at_calibration, get=READ),
    Route("api-scopechanges-list", post=EDIT),
    Route("api-gateanswers-list", get=READ),
    Route("api-policies-list", get=READ, post=MANAGE),
    Route("api-projectgate-list", get=READ),
    Route("api-judgegate-list", at_judge, get=READ, post=READ),
    Route("api-notices-list", get=MANAGE),
    Route("api-webhooks-list", get=MANAGE, post=MANAGE),
    Route("api-webhooks-detail", at_webhook, delete=MANAGE),
]
