"""What a set's make-up means for the figures that it can give, and what to add."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from labelling.health.census import Census
from labelling.sets.models import Sampling
from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import TIE, Kind

ENOUGH_OF_A_KIND = 10
FEWEST_FAILS = 2
LOPSIDED = 0.8
_MOST_NAMED = 6


class Advice(NamedTuple):
    check: str
    fine: bool
    finding: str
    advice: str = ""
    rows: str = ""
    """The query that opens the rows in question."""


def advise(census: Census, wording: RubricVersion, duplicates: dict[str, Any] | None) -> list[Advice]:
    """What needs doing comes first."""
    if not census.rows:
        return [Advice("size", False, "The set has no rows.", "A first set wants about 30.")]
    found = [*_labels(census, wording), *_slices(census), _origin(census), *_duplicates(census, duplicates)]
    return sorted((each._replace(advice="") if each.fine else each for each in found), key=lambda each: each.fine)


def _listed(parts: list[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return ", ".join(parts[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _labels(census: Census, wording: RubricVersion) -> Iterator[Advice]:
    scale, references = wording.scale, census.references
    if not references:
        yield Advice("balance", False, "No row has a reference label yet.", "Label them first.", "state=unlabelled")
        return
    sides = {label: [label] for label in scale.labels if scale.kind != Kind.PAIRWISE or label != TIE}
    if scale.passing:
        sides = {"pass": list(scale.passing), "fail": [label for label in scale.labels if label not in scale.passing]}
    counts = {side: sum(references[label] for label in labels) for side, labels in sides.items()}
    most, rare = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
    share = counts[most] / references.total()
    yield Advice(
        "balance",
        share <= LOPSIDED and bool(counts[rare]),
        f"The reference labels are {_listed([f'{count:,} {side}' for side, count in counts.items()])}.",
        f"A judge that always says “{most}” agrees on {share:.0%} of them. Add rows that are “{rare}”.",
    )
    kinds = {f"clear “{side}”": counts[side] - sum(census.borderline[label] for label in sides[side]) for side in sides}
    kinds["borderline"] = census.borderline.total()
    short = [f"{ENOUGH_OF_A_KIND - count} {kind}" for kind, count in kinds.items() if count < ENOUGH_OF_A_KIND]
    yield Advice(
        "difficulty",
        not short,
        f"The rows are {_listed([f'{count:,} {kind}' for kind, count in kinds.items()])}.",
        f"A first set wants about ten of each. Add {_listed(short)}.",
    )
    if scale.kind == Kind.PAIRWISE or not (criteria := wording.wording.criteria):
        return
    failed = census.failed
    if len(criteria) == 1 and "fail" in counts:
        failed = failed | type(failed)({criteria[0].key: counts["fail"]})
    untested = [f"“{each.question}” ({failed[each.key]})" for each in criteria if failed[each.key] < FEWEST_FAILS]
    yield Advice(
        "criteria",
        not untested,
        f"Fewer than two rows fail on {_listed(untested)}." if untested else "Two rows or more fail on each criterion.",
        "A judge that ignores such a criterion would look perfect. Add rows that fail it, and tick it when labelling.",
    )


def _slices(census: Census) -> Iterator[Advice]:
    for name, values in sorted(census.slices.items()):
        thin = sorted((rows, value) for value, rows in values.items() if rows < ENOUGH_OF_A_KIND)
        listed = _listed([f"{value} ({rows})" for rows, value in thin])
        yield Advice(
            "slices",
            not thin,
            f"The slice “{name}” is thin for {listed}." if thin else f"Each value of “{name}” has ten rows or more.",
            "A slice of under ten rows meets no bar. Add rows, or merge values.",
            urlencode({"slice": f"{name}={thin[0][1]}"}) if thin else "",
        )


def _origin(census: Census) -> Advice:
    generated = census.sampled[Sampling.GENERATED]
    return Advice(
        "generated",
        2 * generated <= census.rows,
        f"{generated:,} of {census.rows:,} rows are declared as generated.",
        "Generated rows are cleaner than real ones, and flatter a judge. Add rows from production.",
        "sampled=generated" if generated else "",
    )


def _duplicates(census: Census, found: dict[str, Any] | None) -> Iterator[Advice]:
    if found:
        where = "" if found["searched"] == census.rows else f" Only {found['searched']:,} rows were searched."
        across = f", {found['across_splits']:,} of them in another split" if found["across_splits"] else ""
        yield Advice(
            "duplicates",
            not found["found"],
            f"Rows that nearly repeat an earlier one: {found['found']:,}{across}.{where}",
            "They count as separate evidence, and across splits they leak. Give them one group.",
        )
