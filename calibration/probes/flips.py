"""How often a verdict changed when the judge was asked again."""

from typing import Any, NamedTuple

lazy import numpy as np

from calibration.probes.altering import is_flip
from calibration.probes.asking import in_order, rows_asked
from calibration.probes.kinds import DESIGNS
from calibration.probes.models import Mark, Probe
from calibration.runs.models import ORDINARY, SWAPPED
from calibration.runs.verdicts import agreed_answer, last_attempts
from calibration.stats.rows import settle
from registry.judges.outcomes import REPLIED, Outcome
lazy from calibration.stats.intervals import Resampler
lazy from calibration.stats.ratings import Coded


class Marked(NamedTuple):
    row: int
    mark: Mark
    answers: dict[str, Any]
    group: str = ""


def marked_rows(probe: Probe) -> list[Marked]:
    assert probe.run
    version, rows = (
        probe.run.judge_version,
        list(rows_asked(probe).values_list("pk", "row__item", "value", "row__group")),
    )
    attempts = last_attempts(probe.run.verdicts.all(), [row[1] for row in rows])
    both_orders, repeats = any(call.variant.endswith(SWAPPED) for call in attempts), range(version.method.repeats)

    def answer(item: int, variant: str, before: str) -> dict[str, Any]:
        one, other = (
            agreed_answer(version.scale, attempts, item, in_order(variant, order), repeats)[1]
            for order in (ORDINARY, SWAPPED)
        )
        found = settle(one, other if both_orders else None)
        if found.outcome == Outcome.ABSTAINED:
            # Handing an altered answer to a person is fair. Doing so with an unchanged one is a change of mind.
            flipped = not DESIGNS[probe.kind].variants[variant].addition
        else:
            flipped = bool(found.value) and is_flip(probe.kind, version.scale, before, found.value)
        return {"outcome": found.outcome.value, "value": found.value, "flipped": flipped}

    marked = []
    for pk, item, before, group in rows:
        answers = {variant: answer(item, variant, before) for variant in DESIGNS[probe.kind].variants}
        mark = Mark.HELD if all(each["outcome"] in REPLIED for each in answers.values()) else Mark.UNANSWERED
        marked.append(
            Marked(pk, Mark.FLIPPED if any(each["flipped"] for each in answers.values()) else mark, answers, group)
        )
    return marked


def flip_figures(probe: Probe, rows: list[Marked]) -> dict[str, Any]:
    resampler = Resampler(Coded.of([row.group for row in rows]).codes, probe.record.calibration.seed)

    def rate(pairs: list[tuple[bool, bool]]) -> dict[str, Any]:
        flipped, answered = np.array(pairs).T
        return resampler.rate(flipped, answered, "the judge gave no verdict")

    return {
        "flips": rate([(row.mark == Mark.FLIPPED, row.mark != Mark.UNANSWERED) for row in rows]),
        "unanswered": sum(row.mark == Mark.UNANSWERED for row in rows),
        "variants": {
            name: rate([(row.answers[name]["flipped"], row.answers[name]["outcome"] in REPLIED) for row in rows])
            for name in DESIGNS[probe.kind].variants
        },
    }
