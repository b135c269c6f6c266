"""A record's result without the parts that would give away rows that are withheld from a member."""

from calibration.records.models import Record
from calibration.stats.estimates import Result
from labelling.exposure.door import Door
from registry.errors import Refused


def discreet_result(door: Door, record: Record) -> Result:
    """Withheld queries lose their names. Slices that are tiny, or named after one of them, are only counted."""
    result, rows = record.result, record.calibration.rows
    listed = [each for parts in result["slices"].values() for each in parts.items()]
    telling = "ranking" in result or any("too_few" in part for _, part in listed)
    # Finding the withheld rows is slow on a large record, and most have nothing to hide.
    if not (telling or rows.filter(group__in=[value for value, _ in listed if "\0" not in value]).exists()):
        return result
    withheld = rows.exclude(pk__in=door.admit(rows, "entry__").values("pk"))
    hidden = set(withheld.order_by().values_list("group", flat=True).distinct())
    if not hidden:
        return result
    slices = {
        field: {value: part for value, part in parts.items() if "too_few" not in part and value not in hidden}
        for field, parts in result["slices"].items()
    }
    shown = result | {"slices": {field: parts for field, parts in slices.items() if parts}}
    if left_out := sum(len(result["slices"][field]) - len(parts) for field, parts in slices.items()):
        shown["slices_withheld"] = left_out
    if ranking := result.get("ranking"):
        queries = [each | {"query": None} if each["query"] in hidden else each for each in ranking["queries"]]
        # They are stored in the order of their names, which would tell them apart.
        queries.sort(key=lambda each: (each["query"] or "", each["reference"], each["judge"]))
        shown["ranking"] = ranking | {"queries": queries}
    return shown


def owes_rows(door: Door, record: Record) -> bool:
    """If so, no total shows, of the record or of its probes."""
    return door.owes(record.calibration.rows, "entry__")


def check_owes_none(door: Door, record: Record) -> None:
    if owes_rows(door, record):
        raise Refused("Some of this record's rows wait for your own label. Label those first.")
