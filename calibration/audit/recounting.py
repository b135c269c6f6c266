"""Working out again what frozen sets and records say, from the rows that they rest on. No Django here."""

import hashlib
from collections.abc import Iterator
from math import isclose
from typing import Any, NamedTuple

import orjson

from calibration.records.lining import FROZEN_COLUMNS, line_rows, measure_lined, outcome_columns
from calibration.runs.attempts import ATTEMPT_COLUMNS, Attempt, Call, last_of, settled
from calibration.stats.bars import MISSED, Condition, assess
from registry.history.canonical import canonical_bytes
from registry.history.walking import Row, Source
from registry.judges.method import Method
from registry.rubrics.scales import Scale

_SET_DIGEST = (
    *("entry_id", "item_id", "split", "sample_id", "group", "slices_json", "ranks_json"),
    *("reference", "adjudication_id", "labels_json"),
)
_EXACT = {"value", "count", "n", "counts"}
"""These follow from the rows alone. An interval may also follow numpy's random draws, which its versions can change."""


class Differs(Exception):
    """What was stored doesn't follow from the rows."""


class Recounted(NamedTuple):
    same_intervals: bool
    has_derived_slices: bool


def recount_set(source: Source, version: Row) -> None:
    digest, copied = hashlib.sha256(), dict[int, tuple[int, str]]()
    for row in source.find("frozenrow", "version_id", [version["id"]]):
        digest.update(canonical_bytes([row[column] for column in _SET_DIGEST]))
        copied |= {pk: (rater, value) for pk, rater, value in orjson.loads(row["labels_json"])}
    if digest.hexdigest() != version["rows_digest"]:
        raise Differs("the set's rows don't give its digest")
    for label in source.find("label", "id", list(copied)):
        if copied.pop(label["id"]) != (label["rater_id"], label["value"]):
            raise Differs(f"the set's copy of label {label['id']} differs from the label")
    if copied:
        raise Differs(f"the set holds label {min(copied)}, which nobody gave")


def recount_record(source: Source, record: Row) -> Recounted:
    calibration = _one(source, "calibration", record["calibration_id"])
    frozen = [
        [row[column] for column in FROZEN_COLUMNS]
        for row in source.find("frozenrow", "version_id", [calibration["set_version_id"]])
        if row["split"] == calibration["split"]
    ]
    items, staged = {row[1] for row in frozen}, {}
    if reference := calibration["reference_run_id"]:
        scale, repeats = _judge(source, _one(source, "run", reference)["judge_version_id"])
        staged = settled(scale, _attempts(source, reference, items, record), items, repeats)
    kept = {row["row_id"]: row for row in source.find("recordrow", "record_id", [record["id"]])}
    if kept.keys() != {row[0] for row in frozen}:
        raise Differs("the record's rows are not those of its set")
    derived = {pk: orjson.loads(row["derived_json"] or "{}") for pk, row in kept.items()}
    scale, repeats = _judge(source, calibration["judge_version_id"])
    attempts = _attempts(source, calibration["run_id"], items, record)
    raters = orjson.loads(_one(source, "setversion", calibration["set_version_id"])["raters_json"])
    rows = list(line_rows(scale, repeats, frozen, attempts, raters, staged, lambda verdicts: derived))
    for column, values in outcome_columns(scale, rows).items():
        for each, value in zip(rows, values, strict=True):
            if kept[each.frozen][column] != value:
                raise Differs(f"the {column} of recordrow {kept[each.frozen]['id']} doesn't follow from its verdicts")

    bar = _one(source, "barversion", calibration["bar_version_id"])
    conditions = [Condition.from_dict(each) for each in orjson.loads(bar["conditions_json"])]
    found = orjson.loads(canonical_bytes(measure_lined(scale, rows, calibration["seed"], conditions, bool(reference))))
    stored, chief = orjson.loads(record["result_json"]), orjson.loads(record["summary_json"])["figures"]
    differences = list(_differences(stored, found, ()))
    for path, said, is_ in differences:
        if _EXACT.intersection(path[-1:]) or type(said) in (dict, int):
            raise Differs(f"the record says {_short(said)} for {'.'.join(path)}, and its rows give {_short(is_)}")
    if any(stored["figures"][name] != figure for name, figure in chief.items()):
        raise Differs("the record's summary differs from its figures")
    missed = any(each["state"] == MISSED for each in orjson.loads(record["assessment_json"])["requirements"])
    if record["outcome"] != (outcome := MISSED if missed else assess(conditions, stored)["outcome"]):
        raise Differs(f"the record's outcome is “{record['outcome']}”, and its figures and bar give “{outcome}”")
    return Recounted(not differences, any(derived.values()))


def _one(source: Source, table: str, pk: int) -> Row:
    for row in list(source.find(table, "id", [pk])):
        return row
    raise Differs(f"it rests on {table} {pk}, which is missing")


def _judge(source: Source, pk: int) -> tuple[Scale, range]:
    version = _one(source, "judgeversion", pk)
    rubric = _one(source, "rubricversion", version["rubric_version_id"])
    method = Method.from_dict(orjson.loads(version["method_json"]))
    return Scale.parse(rubric["scale_spec"], rubric["pass_mark"]), range(method.repeats)


def _attempts(source: Source, run: int, items: set[int], record: Row) -> dict[Call, Attempt]:
    return last_of(
        [verdict[column] for column in ATTEMPT_COLUMNS]
        for verdict in source.find("verdict", "run_id", [run])
        if verdict["id"] <= record["last_verdict"] and verdict["item_id"] in items
    )


def _differences(stored: Any, found: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """A figure that a later release adds is no difference."""
    if isinstance(stored, dict) and isinstance(found, dict):
        for name, value in stored.items():
            yield from _differences(value, found.get(name), (*path, name))
    elif isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        for said, is_ in zip(stored, found, strict=True):
            yield from _differences(said, is_, path)
    elif isinstance(stored, float) and isinstance(found, float):
        if not isclose(stored, found, rel_tol=1e-9, abs_tol=1e-12):
            yield path, stored, found
    elif stored != found:
        yield path, stored, found


def _short(value: Any) -> str:
    return "nothing" if value is None else str(value)[:60]
