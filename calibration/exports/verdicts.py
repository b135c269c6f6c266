"""A judge version's verdicts: one row for each call, with its last attempt."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from calibration.exports.columns import (
    Sheet,
    batches,
    chunks,
    items_by_id,
    names_in,
    prefixed,
    verdict_cells,
    verdict_headers,
)
from calibration.runs.models import Verdict
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.sets.models import Entry
from labelling.tables import exported as form
from registry.judges.models import JudgeVersion

_CALL = ("run", "variant", "repeat")


def verdict_rows(door: Door, version: JudgeVersion) -> Sheet:
    same_call = {name: OuterRef(name) for name in ("item", *_CALL)}
    later = Verdict.objects.filter(attempt__gt=OuterRef("attempt"), **same_call)
    counting = Verdict.objects.filter(~Exists(later), run__judge_version=version)
    # By origin, so that a verdict on text that was since corrected is withheld along with its item.
    admitted = door.admit(Entry.objects.filter(set__rubric=door.rubric)).values("item__origin")
    verdicts = counting.filter(item__origin__in=admitted)
    (fields,) = names_in(verdicts, "item__content")

    def shown() -> Iterator[list[list[Any]]]:
        for chunk in chunks(verdicts, "item", "item__origin", *_CALL, "attempt"):
            door.note({Shown.VERDICTS: {row[2] for row in chunk}})
            for rows in batches(chunk):
                items, cells = items_by_id([row[1] for row in rows]), verdict_cells([row[0] for row in rows])
                yield [
                    [items[item][0], *map(items[item][1].get, fields), *cells[pk], *call] for pk, item, _, *call in rows
                ]

    headers = [form.KEY, *prefixed(form.FIELD, fields), *verdict_headers(version.judge.name), *_CALL, "attempt"]
    count = verdicts.count()
    return Sheet(headers, shown(), count, counting.count() - count)
