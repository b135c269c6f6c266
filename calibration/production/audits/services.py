"""Audit samples: drawing one, sending it to be labelled, and calibrating on it."""

import secrets
from datetime import timedelta
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from calibration.bars.models import BarVersion
from calibration.production.copying import copy_rows, mask_row
from calibration.production.models import Audit, Draw, ProductionRow
from calibration.production.streams import LIMITS, approval_of, by_verdict, population
from calibration.records.models import Calibration
from calibration.records.services import calibrate_current_rows, with_pins
from calibration.stats.bars import USES
from labelling.exposure.door import Door, sealed
from labelling.items.splits import Split
from labelling.labels.counting import State
from labelling.queue.openings import READABLE, catch_up
from labelling.sets.models import Entry, Sample, Sampling, Set
from labelling.sets.services import create_set
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team, record
from registry.jobs.models import Job
from registry.judges.models import JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

USUAL_DAYS, MOST_DAYS, LARGEST_SEED = 7, 366, 2**31 - 1


class Progress(NamedTuple):
    labelled: int
    disputed: int
    not_fresh: int
    """Drawn rows whose text is held out, or that the version could be tuned on. They count only in the estimate."""


def draw(actor: Membership, version: JudgeVersion, size: int, days: int = USUAL_DAYS, seed: int | None = None) -> Audit:
    """Every recent row that no audit has drawn has the same chance, whether it was flagged or not."""
    judge, (least, most) = version.judge, LIMITS["audit_size"]
    require(actor, Can.EDIT, judge.project)
    if not least <= size <= most:
        raise Refused(f"Draw from {least} to {most:,} rows.", "size")
    if not 1 <= days <= MOST_DAYS:
        raise Refused(f"Go back from 1 to {MOST_DAYS} days.", "days")
    seed, now = secrets.randbelow(LARGEST_SEED) if seed is None else seed, timezone.now()
    recent = population(version).filter(at__gte=now - timedelta(days=days), received__lte=now, draw=None)
    ids = list(recent.order_by("id").values_list("pk", flat=True))
    if len(ids) < least:
        found = f"{version} has {len(ids)} rows from the last {days} days that no audit has drawn."
        raise Refused(f"{found} A sample takes {least} or more.", "days")
    chosen = Random(seed).sample(ids, min(size, len(ids)))
    audit = Audit(judge=judge, version=version, drawn_by=actor, seed=seed, size=len(chosen), until=now)
    audit.population = by_verdict(recent)
    audit.since, audit.newest = recent.aggregate(Min("at"), Max("at")).values()
    with record(actor, "sample.drawn") as change:
        if waiting := judge.audits.filter(state=Audit.State.DRAWN).first():
            raise Refused(f"{waiting} is drawn already. Send it to be labelled first.")
        if ProductionRow.objects.filter(pk__in=chosen, draw=None).update(kept=True) < len(chosen):
            raise Refused("Some rows expired during the draw. Try again.")
        audit.number = (judge.audits.aggregate(last=Max("number"))["last"] or 0) + 1
        audit.save()
        Draw.objects.bulk_create(Draw(audit=audit, row_id=pk) for pk in chosen)
        change.about(judge, audit=audit.number, rows=audit.size, population=len(ids), seed=seed)
    return audit


def rows_to_check(audit: Audit) -> QuerySet[ProductionRow]:
    """For a look at their text, never at their verdicts. Once they are sent to be labelled, they are sealed."""
    rows = audit.judge.production_rows.filter(draw__audit=audit, draw__entry=None).exclude(content="")
    return rows.order_by("draw__id")


@transaction.atomic
def release(actor: Membership, audit: Audit, mask: bool = False) -> Set:
    """Copy the rows into a set of their own, which asks for blind labels."""
    require(actor, Can.EDIT, audit.judge.project)
    lock_team(actor.team)
    audit.refresh_from_db()
    if audit.state != Audit.State.DRAWN:
        raise Refused(f"{audit} was sent to be labelled already.")
    rows = list(rows_to_check(audit).select_related("draw").prefetch_related("version"))
    for row in rows * mask:
        mask_row(actor, row)
    audit.set = target = create_set(actor, audit.judge.rubric, _free_name(audit))
    drawn_from = {"rows": audit.drawn_from, "verdicts": audit.population, "judge_version": audit.version_id}
    drawn_from |= {"since": audit.since.isoformat(), "until": audit.until.isoformat()}
    sample = Sample(method=Sampling.RANDOM.value, seed=audit.seed, population_json=canonical(drawn_from))
    with record(actor, "sample.released") as change:
        for row, entry in zip(rows, copy_rows(change, actor, rows, target, sample, Split.AUDIT.value), strict=True):
            row.draw.entry = entry
        Draw.objects.bulk_update([row.draw for row in rows], ["entry"])
        _keep_untuned(target)
        target.closed = True
        target.save(update_fields=["closed"])
        audit.state = Audit.State.LABELLING.value
        audit.save()
        change.about(target, audit=audit.number, edited=sum(row.edited for row in rows))
    return target


def _keep_untuned(target: Set) -> None:
    """A text that entered another split after its row arrived joins the audit split too, as revealed at that time.

    Such texts are mostly accepted flags, so leaving them out would drop the very rows that the judge got wrong.
    """
    elsewhere = target.entries.exclude(split=Split.AUDIT)
    others = Entry.objects.filter(set__rubric=target.rubric_id).exclude(set=target).order_by("-id")
    others = others.filter(item__fingerprint__in=elsewhere.values("item__fingerprint"))
    first = {
        text: event for text, *event in others.values_list("item__fingerprint", "sample__event", "sample__event__at")
    }
    hidden = set(others.filter(sealed()).values_list("item__fingerprint", flat=True))
    for pk, text, arrived in elsewhere.values_list("pk", "item__fingerprint").annotate(Min("draws__row__received")):
        if text in first and text not in hidden and first[text][1] > arrived:
            Entry.objects.filter(pk=pk).update(split=Split.AUDIT.value, revealed=first[text][0])


def _free_name(audit: Audit) -> str:
    name = f"{audit} of {audit.judge.name[:70]}"
    taken = audit.judge.project.sets.filter(name__istartswith=name).count()
    return f"{name} ({taken + 1})" if taken else name


def progress_of(door: Door, audit: Audit) -> Progress:
    draws = audit.draws.exclude(entry=None)
    return Progress(
        draws.exclude(entry__state=State.UNLABELLED).count(),
        door.not_owed(draws, "entry__").filter(entry__state=State.DISPUTED).count(),
        draws.exclude(entry__split=Split.AUDIT).count(),
    )


def is_labelled(target: Set) -> bool:
    catch_up(target)
    unsettled = target.entries.filter(READABLE, state__in=[State.UNLABELLED, State.DISPUTED])
    return not (target.openings.exists() or unsettled.exists())


def approved_bars(version: JudgeVersion) -> list[BarVersion]:
    approvals = (approval_of(version, use) for use in USES)
    return [each.record.calibration.bar_version for each in approvals if each and each.record]


@transaction.atomic
def calibrate(actor: Membership, audit: Audit) -> list[Job]:
    """On its sealed rows, against the bar of each approved record. A miss there makes the approval stale."""
    require(actor, Can.EDIT, audit.judge.project)
    if not audit.set:
        raise Refused(f"Send {str(audit).lower()} to be labelled first.")
    if not (bars := approved_bars(audit.version)):
        raise Refused(f"{audit.version} has no approval, so there is no bar to audit it against.")
    if not audit.set.entries.filter(split=Split.AUDIT).exclude(reference="").exists():
        raise Refused("None of its fresh rows has a reference label yet.")
    if is_labelled(audit.set):
        audit.state = Audit.State.LABELLED.value
        audit.save(update_fields=["state"])
    return [calibrate_current_rows(actor, [audit.version], audit.set, Split.AUDIT.value, bar) for bar in bars]


def calibrations_of(audit: Audit) -> QuerySet[Calibration]:
    return with_pins(audit.version.calibrations.filter(set_version__set=audit.set_id or 0)).order_by("-number")
