"""Erasing an item's text, and all that quotes it. Labels, verdicts and figures stay."""

from django.db.models import Case, Q, Value, When

from calibration.audit.models import Erasure
from calibration.imports.services import discard
from calibration.production.erasing import SCRUB_JOB
from calibration.records.models import RecordRow
from calibration.review.models import Cause, Suggestion
from calibration.runs.models import Trial
from labelling.items.models import Item
from labelling.sets.models import Entry
from registry.errors import Refused
from registry.history.bulk import among
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.history.models import Erasable
from registry.history.triggers import append_only_models
from registry.jobs.models import Job
from registry.jobs.services import cancel_jobs, start_job
from registry.subjects import parts
from registry.teams.access import require
from registry.teams.encryption import keyed_digest
from registry.teams.models import Membership, Project, Team
from registry.teams.roles import Can

LONGEST_REASON = 2000
_ERASED_ERROR = "This job's message was erased, since it may have quoted an erased item."


def erase_item(actor: Membership, item: Item, reason: str) -> Erasure:
    project = item.project
    require(actor, Can.MANAGE, project)
    if not (reason := reason.strip()) or len(reason) > LONGEST_REASON:
        raise Refused(f"Give a reason of at most {LONGEST_REASON:,} characters. It stays on record.", "reason")
    with record(actor, "item.erased") as change:
        _refuse_while_jobs_run(project)
        origins = origins_with_text_of(item)
        items = list(project.items.filter(origin__in=among(origins)).values_list("pk", flat=True))
        if not (erased := _erase_evidence(project, items)):
            raise Refused("This item has no text left to erase.")
        _erase_working_state(project, items)
        for subject in parts("erasing"):
            subject.erase(origins, project)
        erasure = change.add(Erasure(project=project, origin=item.origin, reason=reason, erased_json=canonical(erased)))
        change.about(project, item=item.origin, texts=erasure.texts)
        start_job(actor, SCRUB_JOB, erasure.pk, project, "Clearing erased text from the database's files")
    return erasure


def origins_with_text_of(item: Item) -> list[int]:
    """Its own, and those of the project's items that hold the very same text under another id."""
    texts = item.project.items.filter(key=item.key).exclude(fingerprint="").values("fingerprint")
    return sorted({item.origin, *item.project.items.filter(fingerprint__in=texts).values_list("origin", flat=True)})


def erasure_of(item: Item) -> Erasure | None:
    if item.content is not None:
        return None
    erasures = Erasure.objects.filter(project=item.project_id, erased_json__contains=str(item.pk))
    return next(
        (each for each in erasures.select_related("event__actor") if item.pk in each.erased.get("item", ())), None
    )


def erased_since(team: Team, length: int) -> bool:
    return team.events.filter(number__gt=length, kind="item.erased").exists()


def _refuse_while_jobs_run(project: Project) -> None:
    """A running job may hold the text, and write it back. The lock keeps a waiting one from starting meanwhile."""
    for job in project.jobs.select_for_update().filter(state__in=Job.OPEN).exclude(kind=SCRUB_JOB):
        if job.state == Job.State.RUNNING:
            raise Refused(
                f"“{job.title}” is running, and may hold this text. Wait for it or cancel it, then try again."
            )


def _erase_evidence(project: Project, items: list[int]) -> dict[str, list[int]]:
    """Every erasable row that names one of the items, in whatever table."""
    erased = {}
    for model in append_only_models():
        if not issubclass(model, Erasable):
            continue
        keys = [field.name for field in model._meta.concrete_fields if field.related_model is Item]
        about = Q(*[(f"{key}__in", among(items)) for key in (["pk"] if model is Item else keys)], _connector=Q.OR)
        rows = model._base_manager.filter(content__gt="")
        if about and (ids := set(rows.filter(about).values_list("pk", flat=True))):
            if model is Cause:
                ids |= _sharing_a_note(ids)
            also = {"fingerprint": _keyed_fingerprint(project, items)} if model is Item else {}
            rows.filter(pk__in=among(list(ids))).update(content=None, salt=None, **also)
            erased[str(model._meta.model_name)] = sorted(ids)
    return erased


def _keyed_fingerprint(project: Project, items: list[int]) -> Case:
    """It stays, so that a repeated import doesn't bring the text back, and must not confirm a guess at it."""
    keyed = keyed_digest(project.pk)
    plain = set(Item.objects.filter(pk__in=among(items)).values_list("fingerprint", flat=True))
    return Case(*(When(fingerprint=each, then=Value(keyed(each))) for each in plain))


def _sharing_a_note(causes: set[int]) -> set[int]:
    """One note can be given to a group of rows at once."""
    noted = Cause.objects.filter(pk__in=among(list(causes)))
    alike = Cause.objects.filter(event__in=noted.values("event"), content__in=noted.values("content"))
    return set(alike.values_list("pk", flat=True))


def _erase_working_state(project: Project, items: list[int]) -> None:
    # A file can't be searched for the text in every format and encoding, so no waiting one is kept.
    discard(project.imports.all())
    project.jobs.exclude(error="").update(error=_ERASED_ERROR)
    entries = set(Entry.objects.filter(item__in=among(items)).values_list("pk", flat=True))
    trials = Trial.objects.filter(rubric_version__rubric__project=project).defer("results_json")
    records = RecordRow.objects.filter(row__entry__in=entries).values("record")
    for drafts in (
        Trial.objects.filter(pk__in=[trial.pk for trial in trials if entries.intersection(trial.entries)]),
        Suggestion.objects.filter(record__in=records),
    ):
        cancel_jobs(Job.objects.filter(pk__in=drafts.values_list("job", flat=True)))
        drafts.delete()
