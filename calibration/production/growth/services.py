"""How a set has grown, every row that a judge has got wrong, and measuring it on them again."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Case, Count, F, Max, Q, QuerySet, Value, When

from calibration.production.models import Flag
from calibration.production.streams import approval_of
from calibration.records.models import DISAGREEMENTS, RecordRow
from calibration.records.services import calibrate_current_rows
from calibration.stats.rows import RowKind
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.items.splits import Split
from labelling.sets.models import Entry, Set
from registry.errors import Refused
from registry.jobs.models import Job
from registry.judges.models import Judge, JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

WRONG, UNMEASURED, RIGHT = NOW = ("wrong", "unmeasured", "right")


class Stage(NamedTuple):
    version: int | None
    """None for the set as it stands."""
    origins: dict[str, int]


def growth_of(target: Set) -> list[Stage]:
    stages = [
        Stage(version.number, dict(sum((Counter(split["sampled"]) for split in version.splits.values()), Counter())))
        for version in target.versions.order_by("number")
    ]
    now = dict(target.entries.order_by().values_list("sample__method").annotate(Count("id")))
    return stages if not now or (stages and stages[-1].origins == now) else [*stages, Stage(None, now)]


def _measured(judge: Judge) -> QuerySet[RecordRow]:
    """Against people: a reference judge may be the one that is wrong."""
    return RecordRow.objects.filter(record__calibration__judge=judge, record__calibration__reference=None)


def _compared_now(judge: Judge, entries: Q) -> QuerySet[RecordRow]:
    """The version in use on some entries."""
    rows = _measured(judge).filter(record__calibration__judge_version__number=judge.live)
    return rows.filter(entries, kind__in=[*DISAGREEMENTS, RowKind.AGREE.value])


def mistakes(door: Door, judge: Judge) -> QuerySet[Any]:
    """The entries that any version got wrong, in a record or by an accepted flag. `now` is the version in use's."""
    wrong = _measured(judge).filter(kind__in=DISAGREEMENTS).values("row__entry")
    flagged = judge.flags.filter(state=Flag.State.ACCEPTED).values("entry")
    live = _compared_now(judge, Q(row__entry__in=wrong) | Q(row__entry__in=flagged))
    newest = live.filter(row__item=F("row__entry__item")).values("row__entry").annotate(last=Max("id")).values("last")
    last = RecordRow.objects.filter(pk__in=newest)
    now = Case(
        When(pk__in=last.filter(kind__in=DISAGREEMENTS).values("row__entry"), then=Value(WRONG)),
        When(pk__in=last.filter(kind=RowKind.AGREE.value).values("row__entry"), then=Value(RIGHT)),
        default=Value(UNMEASURED),
    )
    entries = door.admit(Entry.objects.filter(Q(pk__in=wrong) | Q(pk__in=flagged))).annotate(now=now)
    # "wrong" sorts last, and is what to read first.
    return entries.select_related("item", "set__project__team").order_by("-now", "-id")


def with_history(door: Door, judge: Judge, entries: Iterable[Entry]) -> list[Any]:
    """Give each its `fields`, each version's `misses` and its `accepted` flags, and record that they were shown."""
    shown: list[Any] = list(entries)
    misses: defaultdict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    columns = ("record__calibration__judge_version__number", "record__calibration__number", "value", "reference")
    rows = _measured(judge).filter(kind__in=DISAGREEMENTS, row__entry__in=shown).order_by("id")
    for entry, *values in rows.values_list("row__entry", *columns):
        misses[entry][values[0]] = dict(zip(("version", "calibration", "verdict", "reference"), values, strict=True))
    flags = list(judge.flags.filter(entry__in=shown).order_by("id"))
    for entry in shown:
        entry.fields, entry.misses = entry.item.fields_in(entry.set.fields), list(misses[entry.pk].values())
        entry.accepted = [flag for flag in flags if flag.entry_id == entry.pk]
    door.note({what: [entry.item.origin for entry in shown] for what in Shown})
    return shown


def grown_sets(judge: Judge) -> list[dict[str, Any]]:
    """The sets with accepted flags that the version in use has not been measured on."""
    accepted = judge.flags.filter(state=Flag.State.ACCEPTED, entry__set__archived=False)
    measured = _compared_now(judge, Q(row__entry__in=accepted.values("entry")))
    flags = accepted.exclude(entry__in=measured.values("row__entry"))
    found: dict[int, dict[str, Any]] = {}
    for flag in flags.select_related("entry__set").annotate(unlabelled=Q(entry__opening__isnull=False)):
        assert flag.entry
        each = found.setdefault(flag.entry.set_id, {"set": flag.entry.set, "rows": 0, "unlabelled": 0, "due": None})
        each["rows"], each["unlabelled"] = each["rows"] + 1, each["unlabelled"] + flag.unlabelled
        each["due"] = min(filter(None, [each["due"], flag.due_on]), default=None)
    return list(found.values())


@transaction.atomic
def recalibrate(actor: Membership, version: JudgeVersion, target: Set) -> list[Job]:
    """Freeze the set's next version and measure the splits that hold flagged rows, against the bar in use."""
    judge = version.judge
    require(actor, Can.EDIT, judge.project)
    if target.closed:
        raise Refused(f"{target} is an audit's sample, and takes no flags. Calibrate it from that audit.", "set")
    approval = approval_of(version)
    last = approval.record.calibration if approval and approval.record else judge.calibrations.order_by("id").last()
    if not last:
        raise Refused(f"{judge} has never been calibrated, so it has no bar yet. Calibrate it from its page.")
    splits = set(judge.flags.filter(entry__set=target).values_list("entry__split", flat=True)) or {Split.DEVELOPMENT}
    return [calibrate_current_rows(actor, [version], target, str(split), last.bar_version) for split in sorted(splits)]
