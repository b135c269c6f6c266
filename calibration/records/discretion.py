"""A record without the parts that would give away rows that are withheld from a member."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from calibration.records import references
from calibration.records.models import Calibration, Record
from calibration.stats.estimates import Result
from labelling.exposure.door import Door
from registry.teams.models import Membership

HIDDEN = "The figures are hidden while some of their rows wait for your own label. Label them, or give them up."


def discreet_result(door: Door, record: Record) -> Result:
    """Withheld queries lose their names. Slices that are tiny, or named after one of them, are only counted."""
    result, rows = record.result, record.calibration.rows
    listed = [each for parts in result["slices"].values() for each in parts.items()]
    telling = "ranking" in result or any("too_few" in part for _, part in listed)
    # Finding the withheld rows is slow on a large record, and most have nothing to hide.
    if not (telling or rows.filter(group__in=[value for value, _ in listed if "\0" not in value]).exists()):
        return result
    hidden = set(door.withheld(rows, "entry__").order_by().values_list("group", flat=True).distinct())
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


def hidden_from(actor: Membership, calibrations: Iterable[Calibration]) -> list[Calibration]:
    """Those with a row that the actor has to label. A total, less the rows in sight, would give that row away."""
    if not (actor.tasks.filter(until__gt=timezone.now()).exists() or actor.seats.filter(named=True).exists()):
        return []
    listed = list(calibrations)
    judges = {each.judge.rubric_id: each.judge for each in listed}
    doors = {rubric: Door(actor, judge.rubric) for rubric, judge in judges.items()}
    return [each for each in listed if doors[each.judge.rubric_id].owes(each.rows_to_judge)]


def require_figures(actor: Membership, *calibrations: Calibration) -> None:
    if hidden_from(actor, calibrations):
        raise PermissionDenied(HIDDEN)


def blinded_chain(actor: Membership, calibration: Calibration) -> list[Record]:
    """Its references rest on other rows, which the actor may have to label."""
    links = references.chain(calibration.reference)
    blinded(actor, [link.calibration for link in links])
    return links


def blinded[Listed: Iterable[Calibration]](actor: Membership, calibrations: Listed) -> Listed:
    """The same calibrations, marked `withheld` and with no figures in their summaries where the actor may see none."""
    for each in hidden_from(actor, calibrations):
        if record := getattr(each, "record", None):
            record.summary = record.summary | {"finding": HIDDEN, "figures": {}}
            each.withheld = True  # type: ignore[attr-defined]
    return calibrations
