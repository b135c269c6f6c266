"""Flagging a verdict: on a stored row, on a case seen elsewhere, or by a pipeline's override."""

import re
from typing import Any

from django.db import transaction

from calibration.production.models import Flag, ProductionRow, Stream
from calibration.production.rows.checking import Checker, checked_objection
from calibration.production.rows.storing import insert_rows, lock_text
from calibration.production.window import Window
from registry.errors import Refused
from registry.history.bulk import among
from registry.history.canonical import sha256
from registry.history.chain import lock_team
from registry.judges.models import Judge, JudgeVersion
from registry.judges.outcomes import NO_ANSWER
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

_NO_VERDICT = "Give the verdict that you disagree with."
_WORD = re.compile(r"[^\W\d_]+")
_FILLERS = frozenset(["a", "an", "the", "is", "was", "it", "this", "of"])


def gist_of(why: str) -> str:
    """The same for reasons that differ only in case, numbers, punctuation, word order or filler words."""
    return sha256((" ".join(sorted(set(_WORD.findall(why.casefold())) - _FILLERS)) or why).encode())[:32]


@transaction.atomic
def flag_row(actor: Membership, row: ProductionRow, label: str, why: str, override: bool = False) -> Flag:
    """A member has one flag on a row, and can change it while it is open."""
    require(actor, Can.REVIEW, row.judge.project)
    label, why = checked_objection(row.version, row.value, label, why)
    lock_text(actor, row)
    flag = row.flags.filter(flagger=actor).first() or Flag(judge=row.judge, row=row, flagger=actor)
    if flag.state != Flag.State.OPEN:
        if flag.label == label:
            return flag
        raise Refused(f"Your flag on this row is {flag.state} already.")
    flag.label, flag.why, flag.gist, flag.override = label, why, gist_of(why), override
    flag.save()
    row.reviews.filter(member=actor).delete()
    ProductionRow.objects.filter(pk=row.pk).update(reviewed=True, kept=True)
    Window(actor, row.judge).show([row])
    return flag


@transaction.atomic
def flag_case(actor: Membership, judge: Judge, label: str, why: str, override: bool = False, **case: Any) -> Flag:
    """`case` is a row as a batch holds it. Since it is here for being wrong, it enters no count and no sample."""
    require(actor, Can.REVIEW, judge.project)
    if not case.get("verdict"):
        raise Refused(_NO_VERDICT, "verdict")
    sent = (checker := Checker(judge)).check(case)
    sent = sent._replace(key=f"case:{checker.keyed(sent.as_sent)}")
    if sent.answer is NO_ANSWER:
        raise Refused(_NO_VERDICT, "verdict")
    lock_team(actor.team)
    Stream.objects.get_or_create(judge=judge)
    stored = sent.version.production_rows.filter(key=sent.key)
    if not stored.exists():
        insert_rows(sent.version, [sent], elsewhere=True)
    return flag_row(actor, stored.get(), label, why, override)


def add_overrides(actor: Membership, version: JudgeVersion, overrides: dict[str, tuple[str, str]]) -> int:
    """A flag for each label and reason, given by the row's key, unless the row has had an override before."""
    if not overrides:
        return 0
    rows = version.production_rows.filter(key__in=among(list(overrides))).exclude(content="")
    rows = rows.exclude(flags__override=True).exclude(flags__flagger=actor)
    flags = []
    for row in rows.only("key", "fingerprint", "version"):
        label, why = overrides[row.key]
        flags.append(
            Flag(judge=version.judge, row=row, flagger=actor, label=label, why=why, gist=gist_of(why), override=True)
        )
    Flag.objects.bulk_create(flags)
    ProductionRow.objects.filter(pk__in=among([flag.row_id for flag in flags])).update(reviewed=True, kept=True)
    Window(actor, version.judge).show(flag.row for flag in flags)
    return len(flags)
