"""What came before a calibration: earlier attempts, a bar that was loosened, and versions tried on the same rows."""

from django.db.models import Exists, OuterRef

from calibration.bars.models import BarVersion
from calibration.records.models import Calibration, Record
from calibration.runs.models import Verdict
from calibration.stats.bars import Condition
from labelling.sets.models import Entry, Set


def loosenings(calibration: Calibration) -> list[str]:
    """What an earlier bar for the same use asked of this judge, and this one no longer does."""
    bar = calibration.bar_version
    measured = Calibration.objects.filter(judge=calibration.judge_id, record__event__lt=calibration.event_id)
    earlier = BarVersion.objects.filter(pk__in=measured.values("bar_version"), use=bar.use).exclude(pk=bar.pk)
    return list(dict.fromkeys(line for before in earlier.order_by("id") for line in loosened(before, bar)))


def loosened(before: BarVersion, after: BarVersion) -> list[str]:
    lines = []
    for old in before.conditions:
        alike = [new for new in after.conditions if _subject(new) == _subject(old)]
        if not any(old.holds(new.limit) and new.bound >= old.bound for new in alike):
            lines.append(f"“{old}” became “{alike[0]}”." if alike else f"“{old}” was dropped.")
    return lines + [f"“{each.label}” was dropped." for each in before.requirements if each not in after.requirements]


def _subject(condition: Condition) -> tuple[object, ...]:
    return condition.figure, condition.at_least, condition.slice_name, condition.slice_value


def versions_tried(calibration: Calibration) -> int:
    """Judge versions measured on this split of these rows so far, this one included, in whatever set."""
    own = calibration.set_version.set
    shared = Entry.objects.filter(set=OuterRef("pk"), split=calibration.split, item__entries__set=own)
    others = Set.objects.filter(rubric=own.rubric_id).exclude(pk=own.pk).filter(Exists(shared))
    tried = Calibration.objects.filter(
        set_version__set__in=[own, *others], split=calibration.split, pk__lte=calibration.pk
    )
    return tried.values("judge_version").distinct().count()


def replaced_verdicts(record: Record) -> int:
    """Rows on which an import replaced this version's verdict with another, which may have been to mend a miss."""
    if not record.calibration.run.imported:
        return 0
    verdicts = Verdict.objects.filter(run=record.calibration.run_id, id__lte=record.last_verdict)
    before = verdicts.filter(item=OuterRef("item"), variant=OuterRef("variant"), attempt__lt=OuterRef("attempt"))
    changed = verdicts.filter(Exists(before.exclude(value="").exclude(value=OuterRef("value"))), attempt__gt=1)
    return changed.filter(item__in=record.calibration.rows.values("item")).values("item").distinct().count()
