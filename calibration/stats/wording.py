"""A result in one plain sentence, and the phrases that sentences about it share."""

import re
from typing import Any

from calibration.stats.catalogue import percent
from calibration.stats.estimates import Figures, Result
from registry.rubrics.scales import Kind, Scale

_NOTABLE_LEAN = 0.25

_PEOPLE = re.compile(r"“[^”]*”|where .*? there,|\b(?:[Pp]eople|your team)\b")


def of_reference_judge(sentence: str) -> str:
    """A sentence about people, said of the judge that stands in for them. Labels and slices keep their names."""
    words = {"people": "the reference judge", "People": "The reference judge", "your team": "the reference judge"}
    return _PEOPLE.sub(lambda found: words.get(found[0], found[0]), sentence)


def worded(result: Result, sentence: str) -> str:
    return of_reference_judge(sentence) if result.get("staged") else sentence


def finding(scale: Scale, result: Result) -> str:
    """The one sentence to lead with."""
    return worded(result, _finding(scale, result))


def _finding(scale: Scale, result: Result) -> str:
    figures = result["figures"]
    if not value_of(figures, "labelled"):
        return "No row is labelled yet, so there is nothing to measure the judge against."
    if value_of(figures, "coverage") is None:
        return "People reached no reference label on any row, so there is nothing to measure the judge against."
    if not value_of(figures, "compared"):
        return "The judge gave no usable verdict on any row that has a reference label."
    agreement = figures["agreement"]
    if agreement["count"] == agreement["n"]:
        rows = "the one row" if agreement["n"] == 1 else f"all {agreement['n']:,} rows"
        unjudged = figures["coverage"]["n"] - agreement["n"]
        if unjudged:
            return (
                f"The judge agreed with your team on {rows} that it judged, but gave no verdict on {unjudged:,} more."
            )
        return f"The judge agreed with your team on {rows}."
    if value_of(figures, "false_passes") or value_of(figures, "false_fails"):
        return _on_passing(figures)
    if scale.kind == Kind.GRADED:
        return _on_grades(figures)
    if scale.kind == Kind.PAIRWISE:
        return _on_pairs(figures)
    return _on_categories(result)


def _on_passing(figures: Figures) -> str:
    passes, fails = figures["false_pass_rate"], figures["false_fail_rate"]
    false_passes, false_fails = value_of(figures, "false_passes"), value_of(figures, "false_fails")
    passed = f"passed {count_of(passes, 'answer')} that people failed" if false_passes else ""
    failed = f"failed {count_of(fails, 'answer')} that people passed" if false_fails else ""
    # A judge leans only if the counts and the rates say the same, since a rare class can set them at odds.
    if false_passes >= 2 * false_fails and (not false_fails or passes["value"] >= 1.5 * fails["value"]):
        return f"The judge is more lenient than your team: it {passed}."
    if false_fails >= 2 * false_passes and (not false_passes or fails["value"] >= 1.5 * passes["value"]):
        return f"The judge is stricter than your team: it {failed}{f', yet {passed}' if passed else ''}."
    return f"The judge errs both ways: it {passed}, and {failed}."


def _on_grades(figures: Figures) -> str:
    lean = figures["lean"]["value"]
    closeness = (
        f"it gave the same grade on {count_of(figures['agreement'], 'row')}, "
        f"and was within one grade on {percent(figures['within_one']['value'])}"
    )
    if abs(lean) < _NOTABLE_LEAN:
        return f"The judge grades about as high as your team: {closeness}."
    side = "higher" if lean > 0 else "lower"
    return f"The judge grades {side} than your team, by {abs(lean):.1f} on average: {closeness}."


def _on_pairs(figures: Figures) -> str:
    swap = figures["swap_consistency"]
    if swap["value"] is not None and swap["value"] < 0.8:
        changed = count_of({"count": swap["n"] - swap["count"], "n": swap["n"]}, "pair")
        return f"The order of the answers sways the judge: swapping them changed its call on {changed}."
    return f"The judge made the same call as your team on {count_of(figures['agreement'], 'pair')}."


def _on_categories(result: Result) -> str:
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    places = range(len(labels))
    mistakes = [(meant, given) for meant in places for given in places if meant != given]
    meant, given = max(mistakes, key=lambda cell: counts[cell[0]][cell[1]])
    return (
        f"The judge chose the same category as your team on {count_of(result['figures']['agreement'], 'row')}; "
        f"its commonest mistake is to take “{labels[meant]}” for “{labels[given]}”."
    )


def value_of(figures: Figures, name: str) -> Any:
    return figures.get(name, {}).get("value")


def some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def count_of(rate: dict[str, Any], noun: str) -> str:
    """As in “4 of the 16 answers”."""
    if rate["count"] == rate["n"]:
        return f"the one {noun}" if rate["n"] == 1 else f"all {some(rate['n'], noun)}"
    return f"{rate['count']:,} of the {some(rate['n'], noun)}"
