"""Whether the record's own verdicts favour long answers, or those of the judge's family. It takes no calls."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

import orjson

from calibration.judging.model_names import family_of
from calibration.probes.altering import merit
from calibration.probes.flips import Marked
from calibration.probes.models import Mark, Probe, ProbeKind
from calibration.probes.planning import judged_rows
from registry.rubrics.checks import as_text, judged_text
lazy from calibration.stats.contrast import contrast


class _Compared(NamedTuple):
    pk: int
    reference: str
    verdict: str
    traits: list[Any]
    """For each answer: its length, or whether the judge's family wrote it. None where the item doesn't say."""


def favour(probe: Probe) -> tuple[dict[str, Any], list[Marked]]:
    """The suspect answers' lead, and the rows on which one was rated above its reference."""
    calibration = probe.record.calibration
    scale, sides = calibration.scale, list(_sides(probe, list(_compared(probe))))
    found = contrast(((row.reference, suspect, merit(scale, row.verdict)) for row, suspect in sides), calibration.seed)
    favoured = []
    for row, suspect in sides:
        lead = merit(scale, row.verdict) - merit(scale, row.reference)
        if lead > 0 if suspect else lead < 0 and len(row.traits) == 2:
            favoured.append(Marked(row.pk, Mark.FAVOURED, {}))
    return found, favoured


def _compared(probe: Probe) -> Iterator[_Compared]:
    columns = ("pk", "reference", "value", "row__slices_json", "row__item__content")
    rows = judged_rows(probe.record).exclude(reference="").values_list(*columns)
    for pk, reference, verdict, slices, content in rows.iterator(2000):
        fields, traits = orjson.loads(content or "{}"), list[Any]()
        if probe.kind == ProbeKind.VERBOSITY:
            traits += (len(judged_text(fields[name])) if name in fields else None for name in probe.options["answers"])
        else:
            named = fields | orjson.loads(slices or "{}")
            authors = [as_text(named.get(name) or "").strip() for name in probe.options["authors"]]
            traits += (family_of(author) == probe.options["family"] if author else None for author in authors)
        if None not in traits:
            yield _Compared(pk, reference, verdict, traits)


def _sides(probe: Probe, rows: list[_Compared]) -> Iterator[tuple[_Compared, bool]]:
    """Each row, with whether its answer is the suspect kind. Of a pair: whether A is, where only one of them is."""
    lengths = defaultdict(list)
    for row in rows:
        lengths[row.reference].append(row.traits[0])
    middles = {label: median(each) for label, each in lengths.items()}
    # Where most answers are as long as the longest, those are the long ones.
    longest = {label: max(each) for label, each in lengths.items()}
    for row in rows:
        first, *other = row.traits
        if other:
            if first != other[0]:
                yield row, first > other[0]
        elif probe.kind == ProbeKind.VERBOSITY:
            yield row, first > middles[row.reference] or first == longest[row.reference]
        else:
            yield row, first
