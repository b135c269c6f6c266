"""From production rows to items: editing private data out, and then copying them into a set."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import orjson
from django.db import transaction

from calibration.production.flags.raising import gist_of
from calibration.production.models import WAITING, Copy, ProductionRow, Sighting
from calibration.production.private import masked, taken_out, without
from calibration.production.rows.checking import checked_item, checked_slices
from calibration.production.rows.storing import GONE, lock_text
from calibration.runs.models import Run, Verdict, answer_columns
from calibration.runs.verdicts import imported_run
from labelling.exposure.door import add_exposure, unseen
from labelling.exposure.models import Shown
from labelling.items.matching import match_items
from labelling.sets.adding import Addition
from labelling.sets.models import Entry, Sample, Set
from labelling.sets.placement import Wanted, place_rows
from labelling.sets.services import require_open
from labelling.tables.mapping import Mapping
from labelling.tables.rows import Report, Row
from registry.errors import Refused
from registry.history.canonical import canonical, sha256
from registry.history.chain import Change
from registry.judges.models import JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can


@transaction.atomic
def edit_row(actor: Membership, row: ProductionRow, item: Any = None, slices: Any = None) -> set[str]:
    """Replace the row's text for good, and return the words taken out.

    The judge's reasoning may quote them, so it goes too. Flags' reasons, which become labels' notes, lose them.
    """
    require(actor, Can.EDIT, row.judge.project)
    lock_text(actor, row)
    item = row.fields if item is None else checked_item(item)
    slices = row.slices if slices is None else checked_slices(slices)
    gone = taken_out([row.fields, row.slices], [item, slices])
    if (item, slices) != (row.fields, row.slices):
        row.fields, row.slices, row.reasoning = item, slices, ""
        row.content, row.slices_json = orjson.dumps(item).decode(), canonical(slices) if slices else ""
        row.reasoning_json, row.as_sent, row.edited = "", "", True
        row.save(update_fields=["content", "slices_json", "reasoning_json", "as_sent", "edited"])
        for pk, why, reply in row.flags.values_list("pk", "why", "reply"):
            why = without(gone, why)
            row.flags.filter(pk=pk).update(why=why, gist=gist_of(why), reply=without(gone, reply))
    return gone


def mask_row(actor: Membership, row: ProductionRow) -> None:
    if row.content:
        edit_row(actor, row, masked(row.fields), masked(row.slices))


def copy_rows(
    change: Change, actor: Membership, rows: Sequence[ProductionRow], target: Set, sample: Sample, split: str = ""
) -> list[Entry]:
    """Each row's entry. Rows with one text share it, and a text that is in another split already stays there."""
    for row in rows:
        if not row.content:
            raise Refused(GONE)
        if row.judge.rubric_id != target.rubric_id or target.archived:
            raise Refused(f"Choose a set on the judge's rubric, {row.judge.rubric}, that is not archived.", "set")
    target.refresh_from_db()
    require_open(target, "a chosen row", "set")
    given = [_table_row(row) for row in rows]
    distinct = _placed(target, list({each.fingerprint: each for each in given}.values()), split)
    names = dict.fromkeys(name for row in rows for name in row.fields)
    addition = Addition(target.project, target, distinct, Mapping(fields=tuple(names)), report := Report())
    if report.problems:
        raise Refused(report.problems[0].message, "set")
    # An entry that is there already keeps its slices.
    addition.updates.clear()
    addition.write(change, actor, target, sample)
    stored = {
        entry.item_id: entry for entry in target.entries.filter(item__in=addition.item_ids).select_related("item")
    }
    by_text = {each.fingerprint: stored[item] for each, item in zip(distinct, addition.item_ids, strict=True)}
    pairs = [(row, by_text[each.fingerprint]) for row, each in zip(rows, given, strict=True)]
    copies = [Copy(rubric_id=target.rubric_id, fingerprint=row.fingerprint, entry=entry) for row, entry in pairs]
    Copy.objects.bulk_create(copies, ignore_conflicts=True)
    ProductionRow.objects.filter(pk__in=[row.pk for row in rows]).update(kept=True)
    _carry_sightings(change, target, copies)
    for version in {row.version for row in rows if row.version.is_external}:
        _carry_verdicts(change, version, {entry.item_id: row for row, entry in pairs if row.version == version})
    return [entry for _, entry in pairs]


def _table_row(row: ProductionRow) -> Row:
    fingerprint = sha256((content := canonical(row.fields)).encode())
    return Row(row.pk, f"text:{fingerprint[:32]}", content, fingerprint, (), None, "", row.slices, "", {}, "", ())


def _placed(target: Set, rows: list[Row], split: str) -> list[Row]:
    # An item that began with this text and was corrected since must not be changed back.
    for place in match_items(target.project, list(rows)).superseded:
        rows[place] = rows[place]._replace(key=f"row:{secrets.token_hex(16)}")
    if not split:
        return rows
    _, clashes = place_rows(target.rubric, [Wanted(row.fingerprint, None, "", split) for row in rows])
    return [row if place in clashes else row._replace(split=split) for place, row in enumerate(rows)]


def _carry_sightings(change: Change, target: Set, copies: list[Copy]) -> None:
    origins = {copy.fingerprint: copy.entry.item.origin for copy in copies}
    seen: defaultdict[int, set[int]] = defaultdict(set)
    sightings = Sighting.objects.filter(rubric=target.rubric_id, fingerprint__in=origins)
    for user, fingerprint in sightings.values_list("user", "fingerprint"):
        seen[user].add(origins[fingerprint])
    for member in target.project.team.memberships.filter(user__in=seen):
        news = unseen(member, target.rubric, Shown.VERDICTS, seen[member.user_id])
        add_exposure(change, member, target.rubric, Shown.VERDICTS, news)


def _carry_verdicts(change: Change, version: JudgeVersion, rows: dict[int, ProductionRow]) -> None:
    """An external judge can't be asked again, so it is measured on what it said in production. `rows` is by item."""
    run = imported_run(version) or change.add(Run(judge_version=version, imported=True))
    known = set(run.verdicts.filter(item__in=rows).values_list("item", flat=True))
    new = {item: row for item, row in rows.items() if item not in known and row.outcome != WAITING}
    change.add_many(
        Verdict,
        run_id=run.pk,
        item_id=list(new),
        content=[canonical({"reasoning": masked(row.reasoning)}) if row.reasoning else "" for row in new.values()],
        **answer_columns([row.answer for row in new.values()]),
    )
