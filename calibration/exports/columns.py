"""What all exports share: reading in chunks, and the columns of items, labels and verdicts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson
from django.db.models import QuerySet

from calibration.exports.writers import Batches
from calibration.runs.models import ANSWER_COLUMNS, Verdict
from labelling.items.models import Item
from labelling.labels.models import Rater
from labelling.tables import exported as form
from labelling.tables.words import outcome_word
from registry.history.bulk import among
from registry.judges.outcomes import Outcome
from registry.teams.models import Membership

ROWS_PER_CHUNK = 10_000
"""A chunk passes the door at once. It holds no item's text."""
ROWS_PER_BATCH = 500


class Sheet(NamedTuple):
    headers: list[str]
    batches: Batches
    rows: int
    withheld: int = 0


def chunks(rows: QuerySet[Any], *columns: str) -> Iterator[list[tuple[Any, ...]]]:
    """Each row's id and columns. No cursor stays open while a slow client reads."""
    ordered, last = rows.order_by("id").values_list("id", *columns), 0
    while chunk := list(ordered.filter(id__gt=last)[:ROWS_PER_CHUNK]):
        yield chunk
        last = chunk[-1][0]


def batches(chunk: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (chunk[start : start + ROWS_PER_BATCH] for start in range(0, len(chunk), ROWS_PER_BATCH))


def parsed(text: str | None) -> dict[str, Any]:
    return orjson.loads(text) if text else {}


def names_in(rows: QuerySet[Any], *columns: str) -> list[list[str]]:
    """For each column of JSON objects, the keys that any row has."""
    found: list[dict[str, Any]] = [{} for _ in columns]
    for texts in rows.order_by().values_list(*columns).iterator(ROWS_PER_BATCH):
        for names, text in zip(found, texts, strict=True):
            if text:
                names |= orjson.loads(text)
    return [sorted(names) for names in found]


def in_order(names: list[str], order: list[str]) -> list[str]:
    return [name for name in dict.fromkeys([*order, *names]) if name in names]


def prefixed(prefix: str, names: Iterable[str]) -> list[str]:
    return [prefix + name for name in names]


def items_by_id(ids: list[int]) -> dict[int, tuple[str, dict[str, Any]]]:
    """Each item's key and fields."""
    items = Item.objects.filter(pk__in=among(ids)).values_list("pk", "key", "content")
    return {pk: (key, parsed(content)) for pk, key, content in items}


def own_raters(actor: Membership) -> set[int]:
    return set(Rater.objects.filter(team=actor.team_id, user=actor.user_id).values_list("pk", flat=True))


def verdict_headers(judge: str) -> list[str]:
    return [prefix + judge for prefix in (form.VERDICT, form.SCORE, form.CONFIDENCE, form.REASONING, "raw reply: ")]


NO_VERDICT = [""] * len(verdict_headers(""))


def verdict_cells(ids: list[int]) -> dict[int, list[Any]]:
    found = {}
    for pk, outcome, value, confidence, band, score, content in Verdict.objects.filter(pk__in=among(ids)).values_list(
        "pk", *ANSWER_COLUMNS, "content"
    ):
        texts = parsed(content)
        cells = [verdict_word(outcome, value), score, band or confidence, texts.get("reasoning"), texts.get("raw")]
        found[pk] = ["" if cell is None else cell for cell in cells]
    return found


def verdict_word(outcome: str, value: str) -> str:
    return value if outcome == Outcome.JUDGED else outcome_word(outcome)
