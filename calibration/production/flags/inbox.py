"""What a maintainer does with flags. Each service takes one flag or many, and settles all of them or none."""

from collections.abc import Sequence
from typing import Any

import django_filters
from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from calibration.decisions.services import add_false_pass_deadline
from calibration.production.copying import copy_rows, edit_row, mask_row
from calibration.production.flags.raising import gist_of
from calibration.production.models import Flag
from calibration.production.private import masked, without
from calibration.production.rows.checking import checked_reason
from calibration.production.streams import stream_of
from calibration.production.window import Window
from labelling.labels.counting import counted_versions
from labelling.labels.models import Blind
from labelling.queue.answers import LONGEST_NOTE, Answer
from labelling.queue.planning import ask_for_labels
from labelling.queue.services import save_label
from labelling.sets.models import Entry, Sample, Sampling, Set
from registry.errors import Refused
from registry.history.chain import lock_team, record
from registry.judges.models import Judge
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

MOST_AT_ONCE = 200
_MOST_GROUPS = 10


class FlagFilter(django_filters.FilterSet):
    state = django_filters.ChoiceFilter(choices=Flag.State.choices)
    gist = django_filters.CharFilter(help_text="Flags whose reasons repeat each other share it.")


def repeated_reasons(flags: QuerySet[Flag]) -> list[dict[str, Any]]:
    groups = flags.exclude(gist="").order_by().values("gist").annotate(count=Count("id"), reason=Min("why"))
    return [dict(group) for group in groups.filter(count__gt=1).order_by("-count", "gist")[:_MOST_GROUPS]]


@transaction.atomic
def accept(
    actor: Membership, judge: Judge, ids: Sequence[int], target: Set, mask: bool = False, **edits: Any
) -> list[Flag]:
    """`edits` are a single flag's new `item`, `slices` and `why`. `mask` replaces what looks like private data."""
    flags = _open(actor, judge, ids)
    if edits and len(flags) > 1:
        raise Refused("Edit one flag at a time.", "flags")
    for flag in flags:
        _tidy(actor, flag, mask, **edits)
    days = stream_of(judge).deadline_days
    with record(actor, "flag.accepted") as change:
        entries = copy_rows(change, actor, [flag.row for flag in flags], target, Sample(method=Sampling.FLAGGED.value))
        for flag, entry in zip(flags, entries, strict=True):
            if flag.label not in target.rubric_version.scale.labels:
                raise Refused(f"{flag} says {flag.label}, which is not on the scale of {target}.", "set")
            flag.entry = entry
            flag.due = add_false_pass_deadline(change, judge, entry, days).due if flag.is_false_pass else ""
            _settle(actor, flag, Flag.State.ACCEPTED)
        traced = [{"flag": flag.pk, "entry": flag.entry_id, "edited": flag.row.edited} for flag in flags]
        change.about(target, count=len(flags), judge=judge.slug, flags=traced)
    for flag, entry in zip(flags, entries, strict=True):
        _label_for_flagger(flag, entry)
    ask_for_labels(actor, target, entries)
    return flags


@transaction.atomic
def merge(actor: Membership, judge: Judge, ids: Sequence[int], into: int | None = None) -> list[Flag]:
    """Into the flag that is named, or else the oldest of them."""
    into = into or min(ids, default=0)
    flags = _open(actor, judge, [pk for pk in ids if pk != into], "Choose two flags or more to merge.")
    standing = Window(actor, judge).flags().filter(state__in=[Flag.State.OPEN, Flag.State.ACCEPTED])
    if not (kept := standing.filter(pk=into).first()):
        raise Refused("Merge into one of this judge's open or accepted flags.", "into")
    with record(actor, "flag.merged") as change:
        Flag.objects.filter(merged_into__in=flags).update(merged_into=kept)
        for flag in flags:
            flag.merged_into = kept
            _settle(actor, flag, Flag.State.MERGED)
        change.about(judge, into=kept.pk, count=len(flags), flags=[flag.pk for flag in flags])
    return flags


@transaction.atomic
def dismiss(actor: Membership, judge: Judge, ids: Sequence[int], reason: str) -> list[Flag]:
    """The flagger reads the reason. It may quote the row, so it stays out of the history."""
    flags, reason = _open(actor, judge, ids), checked_reason(reason, "reason")
    with record(actor, "flag.dismissed") as change:
        for flag in flags:
            flag.reply = reason
            _settle(actor, flag, Flag.State.DISMISSED)
        change.about(judge, count=len(flags), flags=[flag.pk for flag in flags])
    return flags


def _open(actor: Membership, judge: Judge, ids: Sequence[int], if_none: str = "Choose a flag.") -> list[Flag]:
    require(actor, Can.EDIT, judge.project)
    if not 1 <= len(ids) <= MOST_AT_ONCE:
        raise Refused(f"Choose at most {MOST_AT_ONCE} flags." if ids else if_none, "flags")
    lock_team(actor.team)
    window = Window(actor, judge)
    flags = window.show_flags(window.flags().filter(pk__in=ids).order_by("id"))
    if missing := set(ids) - {flag.pk for flag in flags}:
        raise Refused(f"This judge has no flag {min(missing)}, or it is withheld from you.", "flags")
    if settled := [flag for flag in flags if flag.state != Flag.State.OPEN]:
        raise Refused(f"{settled[0]} is {settled[0].state} already.", "flags")
    return flags


def _tidy(actor: Membership, flag: Flag, mask: bool, why: str | None = None, **edits: Any) -> None:
    gone = edit_row(actor, flag.row, **edits)
    flag.why = without(gone, flag.why if why is None else checked_reason(why, "why"))
    if mask:
        mask_row(actor, flag.row)
        flag.why = masked(flag.why)[:LONGEST_NOTE]
    flag.gist = gist_of(flag.why)


def _settle(actor: Membership, flag: Flag, state: Flag.State) -> None:
    flag.state, flag.settled_by, flag.settled = state.value, actor, timezone.now()
    flag.save()


def _label_for_flagger(flag: Flag, entry: Entry) -> None:
    """A token is no person, and an earlier label of the flagger's may have been blind, so it stays."""
    flagger = flag.flagger
    earlier = entry.item.labels.filter(rubric_version__in=counted_versions(entry.set.rubric_version))
    if flagger.can(Can.LABEL) and not flagger.user.is_service and not earlier.filter(rater__user=flagger.user).exists():
        save_label(flagger, entry, Answer(flag.label, flag.why), Blind.NO)
