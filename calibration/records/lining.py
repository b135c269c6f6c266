"""Lining up frozen rows with verdicts, and measuring them. No Django here: `verify` runs this on a bundle too."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import orjson

from calibration.runs.attempts import ORDINARY, SWAPPED, Attempt, Call, agreed_answer
from calibration.stats.bars import Condition
from calibration.stats.estimates import Result
from calibration.stats.rows import Row, row_kind, settle
from registry.judges.outcomes import Answer
from registry.rubrics.scales import Scale
lazy from calibration.stats.measure import measure
lazy from calibration.stats.ratings import line_up

FROZEN_COLUMNS = ("id", "item_id", "reference", "labels_json", "slices_json", "group", "ranks_json", "adjudication_id")
UNSTABLE, ORDER_DEPENDENT = "unstable", "order-dependent"
_MOST_SHARED = 4096


class Lined(NamedTuple):
    frozen: int
    verdict: int | None
    row: Row
    doubt: str
    derived: dict[str, str]


def line_rows(
    scale: Scale,
    repeats: range,
    frozen: Sequence[Sequence[Any]],
    attempts: dict[Call, Attempt],
    raters: Mapping[str, str],
    staged: dict[int, Answer],
    derive: Callable[[dict[int, int | None]], Mapping[int, dict[str, str]]],
) -> Iterator[Lined]:
    """`frozen` holds `FROZEN_COLUMNS`. Given each frozen row's verdict, by id, `derive` gives its derived slices."""
    both_orders = any(call.variant == SWAPPED for call in attempts)
    names = {int(pk): name for pk, name in raters.items()}
    agreed = {row[0]: agreed_answer(scale, attempts, row[1], ORDINARY, repeats) for row in frozen}
    derived = derive({pk: each[0] for pk, each in agreed.items()})
    for pk, item, reference, labels, slices, group, ranks, adjudication in frozen:
        verdict, answer, unstable = agreed[pk]
        every, added = _slices(slices, tuple(derived[pk].items()))
        swapped = agreed_answer(scale, attempts, item, SWAPPED, repeats)[1] if both_orders else None
        swayed = swapped is not None and answer.value and swapped.value not in ("", answer.value)
        row = Row(
            _shared(reference) or None,
            _shared(tuple((names[rater], value) for _, rater, value in orjson.loads(labels))),
            answer,
            swapped,
            every,
            group,
            _ranks(ranks),
            adjudication is not None,
        )
        if staged:
            row = row._replace(reference=staged[item].value or None, labels=(), adjudicated=True)
        yield Lined(pk, verdict, row, ORDER_DEPENDENT if swayed else UNSTABLE if unstable else "", added)


# A million rows have few distinct labels and slices, so these keep one copy of each.
@lru_cache(_MOST_SHARED)
def _shared(value: Any) -> Any:
    return value


@lru_cache(_MOST_SHARED)
def _ranks(stored: str) -> Mapping[str, int]:
    return orjson.loads(stored or "{}")


@lru_cache(_MOST_SHARED)
def _slices(stored: str, derived: tuple[tuple[str, str], ...]) -> tuple[Mapping[str, str], dict[str, str]]:
    """All of a row's slices, and the derived ones among them. Its own win."""
    own = orjson.loads(stored or "{}")
    added = {field: value for field, value in derived if field not in own}
    return own | added, added


def measure_lined(scale: Scale, rows: list[Lined], seed: int, bar: Sequence[Condition], staged: bool) -> Result:
    needed = [(each.slice_name, each.slice_value) for each in bar if each.slice_name]
    return measure(line_up(scale, (each.row for each in rows)), seed, needed) | ({"staged": True} if staged else {})


def outcome_columns(scale: Scale, rows: list[Lined]) -> dict[str, list[Any]]:
    """What a record keeps of how each row came out."""
    verdicts = [settle(each.row.answer, each.row.swapped) for each in rows]
    return {
        "row_id": [each.frozen for each in rows],
        "verdict_id": [each.verdict for each in rows],
        "kind": [row_kind(scale, each.row).value for each in rows],
        "reference": [each.row.reference or "" for each in rows],
        "doubt": [each.doubt for each in rows],
        "outcome": [verdict.outcome.value for verdict in verdicts],
        "value": [verdict.value for verdict in verdicts],
    }
