"""Checking recent production against the calibration, and against production at the time of approval."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from calibration.decisions.models import Decision
from calibration.decisions.scopes import slices_held
from calibration.production.copying import copy_rows, mask_row
from calibration.production.models import Baseline, DriftCheck, ProductionRow
from calibration.production.private import texts_in
from calibration.production.rows.routing import Router
from calibration.production.streams import approval_of, by_verdict, population
from calibration.production.window import Window
from labelling.sets.models import Entry, Sample, Sampling, Set
from labelling.tables.errors import shortened
from registry.errors import Refused
from registry.history.chain import lock_team, record
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.jobs.worker import Lease
from registry.judges.models import JudgeVersion
from registry.notices.services import tell_owners
from registry.rubrics.scales import PASS, Scale
from registry.teams.access import require
from registry.teams.encryption import keyed_digest
from registry.teams.models import Membership
from registry.teams.roles import Can
lazy from calibration.stats.drift import hashed_words, share_shift, text_shift

DRIFT_JOB = "production.drift"
WINDOW = timedelta(days=7)
LEAST_ROWS, MOST_TEXTS = 100, 500
_MOST_FOR_SLICES, _MOST_NAMED, _MOST_OFFERED = 20_000, 5, 20

Rows = QuerySet[ProductionRow]


def start_check(actor: Membership, version: JudgeVersion) -> Job:
    require(actor, Can.EDIT, version.judge.project)
    _approval(version)
    running = Job.objects.filter(kind=DRIFT_JOB, target=version.pk, state__in=Job.OPEN).first()
    return running or start_job(actor, DRIFT_JOB, version.pk, version.judge.project, f"Checking {version} for drift")


def _approval(version: JudgeVersion) -> Decision:
    if approval := approval_of(version):
        return approval
    raise Refused(f"Drift is measured from an approval, and {version} has none.")


def check(lease: Lease) -> None:
    version, now = JudgeVersion.objects.get(pk=lease.job.target), timezone.now()
    approval, recent = _approval(version), population(version).filter(at__gte=now - WINDOW)
    findings, unfamiliar = [_unseen_slices(approval, recent)], list[int]()
    baseline = Baseline.objects.filter(decision=approval).first() or _baseline(approval)
    if baseline and (later := recent.filter(at__gt=baseline.until)).count() >= LEAST_ROWS:
        in_text, unfamiliar = _text(version, baseline, later)
        findings += [_verdicts(version.scale, baseline.counts, by_verdict(later)), in_text]
    else:
        words = (
            f"This takes {LEAST_ROWS} rows from the time of approval, and {LEAST_ROWS} later ones from the last week."
        )
        findings += [_finding(sign, None, words) for sign in ("verdicts", "text")]
    drifted, page = any(each["drifted"] for each in findings), version.judge.project.url("monitor", version.judge.slug)
    with lease.finishing():
        if baseline and not Baseline.objects.filter(decision=approval).exists():
            baseline.save()
        if drifted and not DriftCheck.objects.filter(version=version, drifted=True).exists():
            news = f"Production has drifted for {version}. Draw an audit sample to see whether the judge still holds."
            tell_owners(version.judge.project, "production.drifted", news, page)
        result = {"at": now, "drifted": drifted, "findings": findings, "unfamiliar": unfamiliar}
        DriftCheck.objects.update_or_create(version=version, defaults=result)
        lease.leave(page=f"{page}?version={version.number}")


def _finding(sign: str, drifted: bool | None, words: str) -> dict[str, Any]:
    return {"sign": sign, "drifted": drifted, "words": words}


def _sample(rows: Rows, most: int) -> list[int]:
    ids = list(rows.order_by("id").values_list("pk", flat=True))
    return sorted(Random(0).sample(ids, min(most, len(ids))))


def _words(version: JudgeVersion, ids: list[int]) -> list[list[int]]:
    rows = ProductionRow.objects.only("content").in_bulk(ids)
    texts = [" ".join(text for _, text in texts_in(rows[pk].fields)) if pk in rows else "" for pk in ids]
    return hashed_words(texts, int(keyed_digest(version.judge.project_id)("words"), 16))


def _baseline(approval: Decision) -> Baseline | None:
    """The week before the approval. Where that has too few rows, it runs on until there are enough."""
    rows = population(approval.judge_version).filter(at__gte=approval.event.at - WINDOW)
    if not (enough := rows.order_by("at").values_list("at", flat=True)[LEAST_ROWS - 1 :].first()):
        return None
    rows = rows.filter(at__lte=(until := max(enough, approval.event.at)))
    words = _words(approval.judge_version, _sample(rows, MOST_TEXTS))
    return Baseline(decision=approval, until=until, counts=by_verdict(rows), words=words)


def _unseen_slices(approval: Decision, recent: Rows) -> dict[str, Any]:
    assert approval.record
    held, router, total = slices_held(approval.record), Router(approval), 0
    unseen: Counter[tuple[str, str]] = Counter()
    for row in recent.only("content", "slices_json", "version").order_by("-at")[:_MOST_FOR_SLICES].iterator():
        total += 1
        slices = router.all_slices(row.fields, row.slices)
        unseen.update((name, value) for name, value in slices.items() if value not in held.get(name, ()))
    if not total:
        return _finding("slices", None, "No row has come in the last week.")
    if not unseen:
        return _finding("slices", False, f"The calibration saw every slice value of the last {total:,} rows.")
    named = [f"{name} is {shortened(value)} ({count:,})" for (name, value), count in unseen.most_common(_MOST_NAMED)]
    more = f"; and {len(unseen) - len(named):,} more" if len(unseen) > len(named) else ""
    words = f"Among the last {total:,} rows are kinds that the calibration never saw: {'; '.join(named)}{more}."
    return _finding("slices", True, words)


def _verdicts(scale: Scale, before: dict[str, int], after: dict[str, int]) -> dict[str, Any]:
    sides = [Counter[str](), Counter[str]()]
    for side, counts in zip(sides, (before, after), strict=True):
        for value, count in counts.items():
            side[PASS if value in scale.passing else value] += count * bool(value)
    if not all(side.total() for side in sides):
        return _finding("verdicts", None, "The judge gave no verdict to compare.")
    shift = share_shift(sides[0], sides[1], [PASS] if scale.passing else scale.labels)
    words = (
        f"The judge said {shift.label} on {shift.before:.0%} of {sides[0].total():,} rows at approval, "
        f"and on {shift.after:.0%} of {sides[1].total():,} recent ones."
    )
    return _finding("verdicts", shift.found, words)


def _text(version: JudgeVersion, baseline: Baseline, later: Rows) -> tuple[dict[str, Any], list[int]]:
    ids = _sample(later, MOST_TEXTS)
    shift = text_shift(baseline.words, _words(version, ids))
    words = f"A classifier tells recent text from that at approval {shift.auc:.0%} of the time. Chance is 50%."
    strangest = [ids[place] for place in shift.least_familiar[:_MOST_OFFERED]]
    return _finding("text", shift.found, words), strangest if shift.found else []


def unfamiliar_rows(window: Window, last: DriftCheck | None) -> list[ProductionRow]:
    """Those that are in no set or sample yet. Show them without their verdicts, so that anyone can label them."""
    ids = last.unfamiliar if last else []
    found = window.rows().filter(kept=False).exclude(content="").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


@transaction.atomic
def pick_rows(actor: Membership, version: JudgeVersion, ids: Sequence[int], target: Set, mask: bool) -> list[Entry]:
    """Add unfamiliar rows to a set, which asks for their labels. They are hand-picked, so they enter no estimate."""
    require(actor, Can.EDIT, version.judge.project)
    lock_team(actor.team)
    offered = unfamiliar_rows(Window(actor, version.judge), DriftCheck.objects.filter(version=version).first())
    rows = [row for row in offered if row.pk in ids]
    if not ids or len(rows) < len(set(ids)):
        raise Refused("Choose among the rows that the last check offers.", "rows")
    for row in rows * mask:
        mask_row(actor, row)
    with record(actor, "production.picked") as change:
        change.about(target, rows=len(rows))
        return copy_rows(change, actor, rows, target, Sample(method=Sampling.HAND_PICKED.value))
