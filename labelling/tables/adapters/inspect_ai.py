"""Inspect AI's logs, as `.json` or `.eval`."""

from collections.abc import Iterable
from typing import Any

from labelling.tables.adapters.archive import Members
from labelling.tables.adapters.pivot import UNREADABLE, Kind, Pivot, Who
from labelling.tables.cells import from_json
from labelling.tables.json_rows import parse
from labelling.tables.table import Table
from registry.rubrics.scales import FAIL, PASS

SOURCE = "an Inspect AI log"
_GRADES = {"C": PASS, "I": FAIL, "N": FAIL, "P": "partial"}
"""Inspect scores “no answer” as it does an incorrect one."""
_ATTACHMENT = "attachment://"


def recognises(first: dict[str, Any]) -> bool:
    """A sample, or a log that holds none."""
    return {"epoch", "input", "target", "messages"} <= first.keys() or {"eval", "plan", "status"} <= first.keys()


def is_log(members: Members) -> bool:
    return "header.json" in members or "_journal/start.json" in members


def from_log(members: Members) -> Table:
    return from_objects(parse(read().decode()) for name, read in members.items() if name.startswith("samples/"))


def from_objects(samples: Iterable[Any]) -> Table:
    pivot, ids = Pivot(SOURCE), []
    for sample in samples:
        if "eval" in sample:
            continue
        item, attachments = pivot.item(), sample.get("attachments") or {}
        # Each epoch has an output of its own, so it is an item, in one group with the sample's others.
        ids.append((item, sample["id"], sample["epoch"]))
        item.put("id", id=sample["id"] if sample["epoch"] == 1 else f"{sample['id']} #{sample['epoch']}")
        item.put(
            "field",
            input=_input(sample["input"], attachments),
            choices=sample.get("choices"),
            target=sample.get("target") or None,
            output=_text(_completion(sample.get("output") or {}), attachments),
        )
        item.put("guess", **{name: value for name, value in (sample.get("metadata") or {}).items() if name != "id"})
        for scorer, score in (sample.get("scores") or {}).items():
            value = score["value"]
            named = (
                {f"{scorer} {key}": part for key, part in value.items()} if isinstance(value, dict) else {scorer: value}
            )
            for name, part in named.items():
                item.answer(Who(name, Kind.JUDGE), _verdict(part), _text(score.get("explanation") or "", attachments))
    if any(epoch != 1 for _, _, epoch in ids):
        for item, sample_id, _ in ids:
            item.put("group", sample=sample_id)
    return pivot.table()


def _verdict(value: Any) -> Any:
    """A grade that Inspect could not read is NaN."""
    cell = from_json(value)
    return _GRADES.get(cell, cell or UNREADABLE) if isinstance(cell, str) else UNREADABLE


def _completion(output: dict[str, Any]) -> Any:
    return output.get("completion") or next((each["message"]["content"] for each in output.get("choices") or []), "")


def _input(given: Any, attachments: dict[str, str]) -> Any:
    if isinstance(given, str):
        return _text(given, attachments)
    return [{"role": turn["role"], "content": _text(turn["content"], attachments)} for turn in given]


def _text(content: Any, attachments: dict[str, str]) -> str:
    if isinstance(content, list):
        return "\n".join(_text(part.get("text", f"[{part['type']}]"), attachments) for part in content)
    return attachments.get(content.removeprefix(_ATTACHMENT), content) if content.startswith(_ATTACHMENT) else content
