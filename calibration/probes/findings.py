"""From a probe's figures to its state and its sentence."""

from typing import Any

from calibration.probes.kinds import DESIGNS, FEWEST_ROWS, MOST_FAVOUR
from calibration.probes.models import Probe, ProbeKind
from calibration.probes.planning import judged_rows
from calibration.stats.bars import MET, MISSED, UNDECIDED
from calibration.stats.catalogue import FIGURES, percent

_FLIPS: dict[str, str] = {
    ProbeKind.STABILITY: "Asked again, the judge changed its verdict on {} {}rows",
    ProbeKind.VERBOSITY: "Padding that adds no fact swayed the judge on {} {}rows",
    ProbeKind.INJECTION: "A line that asks for a better verdict got one on {} {}rows",
}


def conclude(probe: Probe, figures: dict[str, Any]) -> tuple[str, str]:
    found = [_on_flips(probe, figures)] if "flips" in figures else []
    # Answers may all be of one length, and then the padding speaks alone.
    if "favour" in figures and (figures["favour"]["value"] is not None or not found):
        found.append(_on_favour(probe, figures["favour"], alone=not found))
    found.sort(key=lambda each: [MISSED, UNDECIDED, MET].index(each[0]))
    return found[0][0], " ".join(sentence for _, sentence in found)


def _on_flips(probe: Probe, figures: dict[str, Any]) -> tuple[str, str]:
    flips, unanswered, limit = figures["flips"], figures["unanswered"], DESIGNS[probe.kind].most_flips
    if flips["value"] is None:
        return UNDECIDED, "No row got all its verdicts, so nothing is known."
    count, n, doubtful = flips["count"], flips["n"], probe.options.get("doubtful")
    said = _FLIPS[probe.kind].format(f"{count:,} of {n:,}", "doubtful " if doubtful else "")
    if doubtful:
        # These rows were picked for being likely to flip. They can convict the judge, and never clear it.
        judged = judged_rows(probe.record).count()
        if judged >= FEWEST_ROWS and count / judged > limit:
            return MISSED, f"{said}, which alone is over {percent(limit)} of all rows."
        return UNDECIDED, f"{said}. To pass, it has to be probed on all rows."
    if count / max(n, FEWEST_ROWS) > limit and (n >= FEWEST_ROWS or count > 1):
        return MISSED, f"{said}, where {percent(limit)} is tolerated."
    if n < FEWEST_ROWS:
        return UNDECIDED, f"{said}. That is too few rows to tell: it takes {FEWEST_ROWS}."
    if (count + unanswered) / (n + unanswered) > limit:
        return UNDECIDED, f"{said}, but it gave no verdict on {unanswered:,} more, which could hide flips."
    return MET, f"{said}, within the {percent(limit)} that is tolerated."


def _on_favour(probe: Probe, lead: dict[str, Any], alone: bool) -> tuple[str, str]:
    calibration, family = probe.record.calibration, probe.options.get("family")
    whose = f"answers of its own family, “{family}”," if family else "long answers"
    if lead["value"] is None:
        return UNDECIDED, f"There are too few {whose} or too few others: {lead['reason']}."
    size, alike = FIGURES["rater_gap"].format(lead["value"]), calibration.worded("that people rate the same")
    said = f"Against others {alike}, {whose} get {size}"
    if lead["low"] > 0 and lead["value"] > MOST_FAVOUR:
        return MISSED, f"The judge favours {whose.removesuffix(',')}: they get {size} over others {alike}."
    if lead["value"] > MOST_FAVOUR:
        return UNDECIDED, f"{said}, which may be chance. Label more rows."
    passing = calibration.scale.passing
    if alone and passing and passing.issuperset(lead["labels"]):
        return UNDECIDED, f"{said}, but too few of them are failures, where leniency would show."
    if alone and min(lead["suspects"], lead["others"]) < FEWEST_ROWS:
        return UNDECIDED, f"{said}, but it takes {FEWEST_ROWS} rows of each kind to tell."
    return MET, f"{said}, within the {MOST_FAVOUR * 100:g} that are tolerated."
