"""A record's figures, and its rows."""

from collections.abc import Iterator
from typing import Any

from calibration.exports.columns import NO_VERDICT, Sheet, batches, chunks, verdict_cells, verdict_headers, verdict_word
from calibration.exports.labelled import FROZEN, frozen_columns, read_frozen
from calibration.records.models import Record
from calibration.runs.models import SWAPPED
from calibration.runs.verdicts import Call, last_attempts
from calibration.stats.bars import Condition
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.tables import exported as form
from registry.rubrics.scales import Kind

_FIGURE_COLUMNS = ["section", "of", "figure", "value", "low", "high", "count", "n", "remark"]


def record_rows(door: Door, record: Record) -> Sheet:
    calibration = record.calibration
    rows, judge = door.admit(record.rows.all(), "row__entry__"), calibration.judge.name
    columns = frozen_columns(door, calibration.set_version, door.admit(calibration.rows, "entry__"))
    swaps = calibration.run.verdicts.filter(variant=SWAPPED, id__lte=record.last_verdict)
    pairwise = calibration.scale.kind == Kind.PAIRWISE

    def shown() -> Iterator[list[list[Any]]]:
        for chunk in chunks(rows, "verdict", "kind", "outcome", "value", *(f"row__{name}" for name in FROZEN)):
            labelled = read_frozen([row[5:] for row in chunk])
            swapped = last_attempts(swaps, [row.item for row in labelled] if pairwise else [])
            words = {call: verdict_word(*attempt.answer[:2]) for call, attempt in swapped.items()}
            pairs = [
                (row[1:5], each, words.get(Call(each.item, SWAPPED), ""))
                for row, each in zip(chunk, labelled, strict=True)
            ]
            judged = [each.origin for (verdict, *_), each, swap in pairs if verdict or swap]
            door.note({Shown.LABELS: columns.of_others(labelled), Shown.VERDICTS: judged})
            for batch in batches(pairs):
                verdicts = verdict_cells([verdict for (verdict, *_), _, _ in batch if verdict])
                written = columns.cells([each for _, each, _ in batch])
                for cells, ((verdict, kind, *counted), _, swap) in zip(written, batch, strict=True):
                    cells += *verdicts.get(verdict, NO_VERDICT), *[swap] * pairwise, verdict_word(*counted), kind
                yield written

    headers = [*columns.headers, *verdict_headers(judge), *[form.SWAPPED + judge] * pairwise, "counted as", "result"]
    count = rows.count()
    return Sheet(headers, shown(), count, record.rows.count() - count)


def record_figures(record: Record) -> Sheet:
    lines = [*_about(record), *_bar(record), *_figures(record.result), *_confusion(record.result)]
    rows = [["" if line.get(name) is None else line[name] for name in _FIGURE_COLUMNS] for line in lines]
    return Sheet(_FIGURE_COLUMNS, [rows], len(rows))


def _about(record: Record) -> Iterator[dict[str, Any]]:
    calibration = record.calibration
    facts = {
        "judge": str(calibration.judge_version),
        "judge fingerprint": calibration.judge_version.fingerprint,
        "set": str(calibration.set_version),
        "set digest": calibration.set_version.rows_digest,
        "split": calibration.split,
        "bar": str(calibration.bar_version),
        "recorded": record.event.at.isoformat(),
        "outcome": record.outcome,
        "provisional": "yes" if record.provisional else "no",
        "finding": record.summary["finding"],
    }
    return ({"section": "record", "figure": name, "remark": text} for name, text in facts.items())


def _bar(record: Record) -> Iterator[dict[str, Any]]:
    for each in [*record.assessment["conditions"], *record.assessment["requirements"]]:
        name = each.get("requirement") or str(Condition.from_dict(each["condition"]))
        remark = f"{each['state']}. {each['why']}" if each["why"] else each["state"]
        yield {"section": "bar", "figure": name, "value": each.get("value"), "remark": remark}


def _figures(result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    parts = [
        ("overall", "", result),
        *(("slice", f"{name}: {value}", part) for name, own in result["slices"].items() for value, part in own.items()),
        *(("judge and rater", name, part) for name, part in result.get("raters", {}).items()),
        *(("two raters", " and ".join(part["raters"]), part) for part in result.get("rater_pairs", [])),
        *(("category", name, part) for name, part in result.get("categories", {}).items()),
        *(("ranker", name, part) for name, part in result.get("ranking", {}).get("rankers", {}).items()),
    ]
    for section, of, part in parts:
        for name, estimate in part.get("figures", part).items():
            if not isinstance(estimate, dict):
                continue
            remark = estimate.get("reason") or ("too few rows" if part.get("too_few") else "")
            yield {**estimate, "section": section, "of": of, "figure": name, "remark": remark}


def _confusion(result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    labels = result["confusion"]["labels"]
    for reference, counts in zip(labels, result["confusion"]["counts"], strict=True):
        for verdict, count in zip(labels, counts, strict=True):
            yield {"section": "confusion", "of": f"people: {reference}", "figure": f"judge: {verdict}", "count": count}
