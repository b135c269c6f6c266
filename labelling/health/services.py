from collections.abc import Collection

from labelling.health.models import Case, Checklist
from labelling.sets.models import Set
from registry.errors import Refused
from registry.history.chain import record
from registry.jobs.models import Job
from registry.jobs.services import latest_job, start_job
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

DUPLICATES_JOB = "near-duplicates"


def included_cases(target: Set) -> list[str]:
    return Checklist.objects.filter(set=target).values_list("included", flat=True).first() or []


def tick_cases(actor: Membership, target: Set, cases: Collection[str]) -> None:
    require(actor, Can.EDIT, target.project)
    if not set(cases) <= set(Case.values):
        raise Refused(f"Choose among the hard cases: {', '.join(Case.values)}.", "included")
    included = [case for case in Case.values if case in cases]
    with record(actor, "set.checked") as change:
        Checklist.objects.update_or_create(set=target, defaults={"included": included})
        change.about(target, cases=", ".join(included) or "none")


def find_duplicates(actor: Membership, target: Set) -> Job:
    require(actor, Can.EDIT, target.project)
    if (job := latest_job(DUPLICATES_JOB, target.pk)) and job.is_open:
        return job
    return start_job(actor, DUPLICATES_JOB, target.pk, target.project, f"Looking for near-duplicates in {target}")
