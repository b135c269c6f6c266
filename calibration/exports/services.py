"""Exporting. Each export is entered in the history before its first byte, and its rows pass the door as they go."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from calibration.exports import labelled, records, verdicts
from calibration.exports.columns import Sheet
from calibration.exports.writers import FORMATS
from calibration.records.discretion import discreet_result, require_figures
from calibration.records.models import Record
from labelling.exposure.door import Door
from labelling.sets.models import Set, SetVersion
from registry.errors import Refused
from registry.history.chain import record
from registry.history.checkpoints import checkpoint
from registry.judges.models import JudgeVersion
from registry.teams.models import Membership


class Export(NamedTuple):
    file_name: str
    content_type: str
    pieces: Iterable[bytes]
    rows: int
    withheld: int
    checkpoint: dict[str, Any]

    def response(self) -> StreamingHttpResponse:
        headers = {
            "Content-Disposition": content_disposition_header(True, self.file_name),
            "Cache-Control": "no-store",
            "X-Checkpoint": json.dumps(self.checkpoint),
            "X-Rows": self.rows,
            "X-Rows-Withheld": self.withheld,
        }
        return StreamingHttpResponse(self.pieces, content_type=self.content_type, headers=headers)


def export_set(actor: Membership, target: Set, kind: str) -> Export:
    door = Door(actor, target.rubric)
    return _export(door, labelled.current_rows(door, target), kind, target.slug, f"the set {target}")


def export_set_version(actor: Membership, version: SetVersion, kind: str) -> Export:
    door, name = Door(actor, version.set.rubric), f"{version.set.slug}-v{version.number}"
    return _export(door, labelled.frozen_rows(door, version), kind, name, f"the set {version},")


def export_verdicts(actor: Membership, version: JudgeVersion, kind: str) -> Export:
    door, name = Door(actor, version.judge.rubric), f"{version.judge.slug}-v{version.number}-verdicts"
    return _export(door, verdicts.verdict_rows(door, version), kind, name, f"the verdicts of {version},")


def export_record(actor: Membership, found: Record, part: str, kind: str) -> Export:
    """`part` is `figures` or `rows`."""
    judge, number = found.calibration.judge, found.calibration.number
    door, name = Door(actor, judge.rubric), f"{judge.slug}-calibration-{number}-{part}"
    if part == "figures":
        require_figures(actor, found.calibration)
        found.result = discreet_result(door, found)
    sheet = records.record_rows(door, found) if part == "rows" else records.record_figures(found)
    return _export(door, sheet, kind, name, f"the {part} of calibration {number} of {judge}")


def _export(door: Door, sheet: Sheet, kind: str, name: str, what: str) -> Export:
    chosen = FORMATS[kind]
    if chosen.most_rows and sheet.rows > chosen.most_rows:
        raise Refused(f"{chosen.name} holds at most {chosen.most_rows:,} rows. Export these as CSV or JSON Lines.")
    with record(door.actor, "exposure.recorded") as change:
        shown = f"an export as {chosen.name} of {what}"
        change.about(door.rubric, shown=shown, rows=sheet.rows, withheld=sheet.withheld, export=f"{name}.{kind}")
    pieces = chosen.write(sheet.headers, sheet.batches)
    return Export(
        f"{name}.{kind}", chosen.content_type, pieces, sheet.rows, sheet.withheld, checkpoint(door.actor.team)
    )
