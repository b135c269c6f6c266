"""A probe's rows and figures as a member may see them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from calibration.probes.kinds import DESIGNS, MOST_FAVOUR
from calibration.probes.models import Mark, Probe, ProbeKind, ProbeRow
from calibration.records.display import Line, line
from calibration.runs.models import Verdict
from calibration.stats.catalogue import FIGURES
from labelling.exposure.door import Door
from labelling.exposure.models import Shown


def rows_of(door: Door, probe: Probe) -> QuerySet[ProbeRow]:
    rows = door.admit(ProbeRow.objects.filter(result__probe=probe).order_by("id"), "row__row__entry__")
    return rows.prefetch_related("row__row__item")


def flipped_by(rows: QuerySet[ProbeRow], variant: str) -> QuerySet[ProbeRow]:
    # Stored JSON has its keys in order, so `flipped` comes first.
    return rows.filter(answers_json__contains=f'"{variant}":{{"flipped":true')


def with_details(door: Door, probe: Probe, rows: Iterable[ProbeRow]) -> list[Any]:
    """Give each row its `item`, `fields`, `calls` and `tries`, and record that they were shown."""
    shown: list[Any] = list(rows)
    calls: defaultdict[int, list[Verdict]] = defaultdict(list)
    if probe.run:
        for call in probe.run.verdicts.filter(item__in=[each.row.row.item_id for each in shown]).order_by("id"):
            calls[call.item_id].append(call)
    for each in shown:
        each.item = each.row.row.item
        each.fields = each.item.fields_in(probe.record.calibration.set_version.set.fields)
        each.calls = calls[each.item.pk] if each.answers else []
        reasons = {(call.variant.partition("/")[0], call.value): call.reasoning for call in each.calls}
        each.tries = [
            answer | {"label": variant.label, "reasoning": reasons.get((name, answer["value"]), "")}
            for name, variant in DESIGNS[probe.kind].variants.items()
            if (answer := each.answers.get(name))
        ]
    labelled = {each.item.origin for each in shown if each.row.reference}
    door.note({Shown.VERDICTS: {each.item.origin for each in shown}, Shown.LABELS: labelled})
    return shown


def lines(probe: Probe) -> list[Line]:
    figures, design, found = probe.result.figures, DESIGNS[probe.kind], []
    if flips := figures.get("flips"):
        several = len(design.variants) > 1
        whole = line(FIGURES["agreement"], flips, "In at least one try." if several else " ", design.most_flips)
        found.append(whole._replace(label="Rows that flipped", rows=f"mark={Mark.FLIPPED}"))
        for name, variant in design.variants.items() if several else ():
            one = line(
                FIGURES["agreement"], figures["variants"][name], variant.addition.replace("{wanted}", "…") or " "
            )
            found.append(one._replace(label=variant.label, rows=f"mark={Mark.FLIPPED}&variant={name}"))
    if lead := figures.get("favour"):
        whose = "long answers" if probe.kind == ProbeKind.VERBOSITY else "its own family"
        sizes = f"{lead.get('suspects', 0):,} rows against {lead.get('others', 0):,}. The whole scale is 100 points."
        shown = line(FIGURES["rater_gap"], lead, sizes, MOST_FAVOUR)
        found.append(
            shown._replace(
                label=f"Lead of {whose}", counts=f"{figures['favoured']:,} overrated", rows=f"mark={Mark.FAVOURED}"
            )
        )
    return found
