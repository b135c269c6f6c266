"""DeepEval's test runs."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from labelling.tables.adapters.pivot import ERROR, Kind, Pivot, Who, pass_or_fail
from labelling.tables.table import Table

SOURCE = "a DeepEval test run"
_LISTS = ("testCases", "conversationalTestCases")
_FIELDS = {
    "input": "input",
    "context": "context",
    "retrieval_context": "retrievalContext",
    "expected_output": "expectedOutput",
    "actual_output": "actualOutput",
    "scenario": "scenario",
    "expected_outcome": "expectedOutcome",
}
_POSITIONAL = re.compile(r"(conversational_)?test_case_\d+")


def recognises(first: dict[str, Any]) -> bool:
    return "testRunData" in first or "metricsData" in first or any(isinstance(first.get(key), list) for key in _LISTS)


def from_objects(objects: Iterable[Any]) -> Table:
    pivot = Pivot(SOURCE)
    cases = [case for each in objects for case in _cases(each.get("testRunData", each))]
    uses = Counter(case.get("name") for case in cases)
    for case in cases:
        item, name = pivot.item(), case.get("name")
        if name and uses[name] == 1 and not _POSITIONAL.fullmatch(name):
            item.put("id", name=name)
        item.put("field", **{field: case.get(key) for field, key in _FIELDS.items()})
        turns = [{"role": turn["role"], "content": turn["content"]} for turn in case.get("turns") or []]
        item.put("field", conversation=turns or None)
        item.put("guess", **case.get("metadata") or case.get("additionalMetadata") or {})
        for metric in case.get("metricsData") or []:
            judge = item.unused(Who(metric["name"], Kind.JUDGE))
            # A metric that broke says `success: false` too.
            if metric.get("error"):
                item.answer(judge, ERROR, metric["error"])
            else:
                item.answer(judge, pass_or_fail(metric.get("success")), metric.get("reason"), score=metric.get("score"))
    pivot.tell_twins_apart()
    return pivot.table()


def _cases(run: dict[str, Any]) -> list[Any]:
    return [run] if "metricsData" in run else [case for key in _LISTS for case in run.get(key) or []]
