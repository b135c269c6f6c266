"""Two calibrations on the rows that they share."""

from dataclasses import dataclass
from typing import NamedTuple

lazy from scipy.special import bdtr

from calibration.records.models import DISAGREEMENTS, Calibration
from calibration.stats.rows import RowKind
from registry.errors import Refused
from registry.history.versions import Piece
from registry.judges.method import LABELS

SIGNIFICANT = 0.05


class Outcome(NamedTuple):
    id: int
    kind: str
    reference: str


@dataclass
class Comparison:
    changes: dict[str, list[Piece]]
    shared: int
    """Rows that both compared, under the same reference label."""
    fixed: list[int]
    broken: list[int]
    """The ids of the later record's rows."""
    p_value: float
    finding: str
    remarks: list[str]

    @property
    def fixed_count(self) -> int:
        return len(self.fixed)

    @property
    def broken_count(self) -> int:
        return len(self.broken)


def mcnemar(fixed: int, broken: int) -> float:
    """Exact and two-sided: the chance of so uneven a split, were neither version better."""
    return min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))) if fixed + broken else 1.0


def _outcomes(calibration: Calibration) -> dict[int, Outcome]:
    compared = calibration.record.rows.filter(kind__in=[*DISAGREEMENTS, RowKind.AGREE.value])
    return {item: Outcome(*rest) for item, *rest in compared.values_list("row__item", *Outcome._fields)}


def compare(before: Calibration, after: Calibration) -> Comparison:
    if before.judge.rubric_id != after.judge.rubric_id:
        raise Refused("These judges apply different rubrics, so their rows can't be set side by side.")
    old, new = _outcomes(before), _outcomes(after)
    pairs = [(old[item], now) for item, now in new.items() if item in old and old[item].reference == now.reference]
    fixed = sorted(now.id for was, now in pairs if was.kind != now.kind == RowKind.AGREE)
    broken = sorted(now.id for was, now in pairs if now.kind != was.kind == RowKind.AGREE)
    changes = after.judge_version.changes_since(before.judge_version)
    p_value = mcnemar(len(fixed), len(broken))
    passes = [sum(pair[side].kind == RowKind.FALSE_PASS for pair in pairs) for side in (0, 1)]
    remarks = {
        f"{len(changes)} things changed at once, so nobody can tell which one did it.": len(changes) > 1,
        "Only the threshold moved. That trades false passes for false fails, and the judge is no wiser.": (
            list(changes) == [LABELS["threshold"]]
        ),
        "The judge is the same in both, so any difference is noise, or a model that has changed.": (
            not changes and 0 < len(pairs) == max(len(old), len(new))
        ),
        f"Agreement rose, but so did false passes: from {passes[0]:,} to {passes[1]:,}.": (
            len(fixed) > len(broken) and passes[1] > passes[0]
        ),
        f"Only the {len(pairs):,} rows that both compared, under the same label, count as fixed or broken.": (
            0 < len(pairs) < max(len(old), len(new))
        ),
    }
    finding = _finding(len(pairs), len(fixed), len(broken), p_value)
    return Comparison(
        changes, len(pairs), fixed, broken, p_value, finding, [text for text, holds in remarks.items() if holds]
    )


def _finding(shared: int, fixed: int, broken: int, p_value: float) -> str:
    if not shared:
        return "These calibrations share no compared row, so their figures differ for more than one reason."
    if not fixed + broken:
        return f"The later one fixed no row and broke none, of the {shared:,} that both compared."
    counts = f"The later one fixed {fixed:,} row{'s' * (fixed != 1)} and broke {broken:,}"
    chance = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    if p_value < SIGNIFICANT:
        return f"{counts}: it is {'better' if fixed > broken else 'worse'}, by more than chance ({chance})."
    return f"{counts}, which could be chance ({chance})."
