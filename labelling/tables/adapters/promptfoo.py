"""promptfoo's results, as JSON or JSON Lines."""

from collections.abc import Iterable, Iterator
from typing import Any

from labelling.tables.adapters.pivot import ERROR, Item, Kind, Pivot, Who, pass_or_fail
from labelling.tables.table import Table

SOURCE = "a promptfoo export"


def recognises(first: dict[str, Any]) -> bool:
    summary = first.get("results")
    if isinstance(summary, dict):
        return isinstance(summary.get("results"), list) and ("stats" in summary or "evalId" in first)
    return "vars" in first and ("gradingResult" in first or {"promptIdx", "success"} <= first.keys())


def from_objects(objects: Iterable[Any]) -> Table:
    pivot = Pivot(SOURCE)
    for each in objects:
        for result in each["results"]["results"] if "results" in each else [each]:
            item, provider = pivot.item(), result.get("provider") or {}
            item.put("guess", **result.get("vars") or {})
            item.put("field", output=(result.get("response") or {}).get("output"))
            item.put("slice", provider=provider.get("label") or provider.get("id"))
            # The row's own `success` is no verdict: a person's rating overwrites it.
            for component in _assertions(result.get("gradingResult") or {}):
                _add(item, component)
    pivot.tell_twins_apart()
    return pivot.table()


def _assertions(result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A set's members are listed inside it, and may be listed again beside it."""
    components = result.get("componentResults") or []
    nested = [member for component in components for member in component.get("componentResults") or []]
    for component in components:
        if component.get("componentResults"):
            yield from _assertions(component)
        elif component.get("assertion") and component not in nested:
            yield component


def _add(item: Item, component: dict[str, Any]) -> None:
    assertion, verdict = component["assertion"], pass_or_fail(component.get("pass"))
    if assertion["type"] == "human":
        item.answer(Who("human", Kind.PERSON), verdict, component.get("comment"))
        return
    judge = item.unused(Who(str(assertion.get("metric") or assertion["type"]), Kind.JUDGE))
    if (component.get("metadata") or {}).get("graderError"):
        item.answer(judge, ERROR, component.get("reason"))
    else:
        item.answer(judge, verdict, component.get("reason"), score=component.get("score"))
