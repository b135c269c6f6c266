"""Taking in a batch of production verdicts: all of it or none, and each row once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction

from calibration.decisions.services import note_served_model
from calibration.production.flags.raising import add_overrides
from calibration.production.models import Stream
from calibration.production.rows.checking import Checker, Sent
from calibration.production.rows.judging import start_judging
from calibration.production.rows.routing import router_for
from calibration.production.rows.storing import count_verdicts, insert_rows
from labelling.tables.errors import quoted
from registry.errors import Refused
from registry.history.bulk import look_up
from registry.history.chain import lock_team
from registry.judges.models import Judge, JudgeVersion
from registry.judges.outcomes import NO_ANSWER
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can
from registry.teams.tokens import is_sender

MOST_IN_A_BATCH = 5000
COUNTS = ("stored", "repeated", "to_review", "to_judge", "flags")


def require_sender(actor: Membership, judge: Judge) -> None:
    require(actor, Can.REVIEW if is_sender(actor) else Can.EDIT, judge.project)


def receive(actor: Membership, judge: Judge, rows: list[Any], version: int | None = None) -> dict[str, int]:
    """`version` is that of the rows that name none. By default it is the one in use."""
    require_sender(actor, judge)
    if not 1 <= len(rows) <= MOST_IN_A_BATCH:
        raise Refused(f"A batch has from 1 to {MOST_IN_A_BATCH:,} rows.", "rows")
    return Batch(judge, enumerate(rows, 1), version).store(actor)


class Batch:
    """Numbered rows, checked outside any transaction."""

    def __init__(self, judge: Judge, rows: Iterable[tuple[int, Any]], version: int | None) -> None:
        if judge.archived or judge.project.archived:
            raise Refused(f"{judge} or its project is archived. Bring it back to send verdicts.")
        self.judge, checker = judge, Checker(judge, version)
        self.rows: defaultdict[JudgeVersion, list[tuple[int, Sent]]] = defaultdict(list)
        for number, row in rows:
            try:
                sent = checker.check(row)
            except Refused as refusal:
                raise _bad_row(number, refusal.field, str(refusal)) from None
            self.rows[sent.version].append((number, sent))
        self.routers = {version: router_for(version) for version in self.rows}

    @transaction.atomic
    def store(self, actor: Membership) -> dict[str, int]:
        lock_team(actor.team)
        Stream.objects.get_or_create(judge=self.judge)
        counts: Counter[str] = Counter()
        for version, rows in self.rows.items():
            new, route = _news(version, rows), self.routers[version].route
            routes = [route(row.answer, row.fields, row.slices) for row in new]
            insert_rows(version, new, route=routes)
            judged = [(row.at, row.answer.value) for row in new if row.answer is not NO_ANSWER]
            count_verdicts(version, judged)
            if len(judged) < len(new):
                start_judging(actor, version)
            for model in dict.fromkeys(row.served_model for row in new if row.served_model):
                note_served_model(actor, version, model)
            counts.update(
                stored=len(new),
                repeated=len(rows) - len(new),
                to_review=sum(map(bool, routes)),
                to_judge=len(new) - len(judged),
                flags=add_overrides(actor, version, {row.key: row.override for _, row in rows if row.override}),
            )
        return {name: counts[name] for name in COUNTS}


def _news(version: JudgeVersion, rows: list[tuple[int, Sent]]) -> list[Sent]:
    stored = version.production_rows.values_list("key", "as_sent")
    known = dict(look_up(stored, "key", [row.key for _, row in rows]))
    new = []
    for number, row in rows:
        if row.key not in known:
            known[row.key] = row.as_sent
            new.append(row)
        elif known[row.key] not in ("", row.as_sent):
            which = "This item" if row.key.startswith("text:") else f"The id {quoted(row.key)}"
            raise _bad_row(number, "id", f"{which} was sent before with another text or verdict. Give it a new id.")
    return new


def _bad_row(number: int, field: str | None, message: str) -> Refused:
    return Refused(f"Row {number}{f', {field}' if field else ''}: {message} Nothing was stored.", "rows")
