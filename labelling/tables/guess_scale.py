"""A first scale for the user to confirm."""

from collections import Counter
from contextlib import suppress

from labelling.tables.cells import read_number
from labelling.tables.clues import VERDICT_WORDS
from labelling.tables.guess import unassigned
from labelling.tables.limits import is_plain
from labelling.tables.mapping import Mapping
from labelling.tables.sampling import first_values
from labelling.tables.table import Table
from registry.rubrics.scales import CANNOT_JUDGE, UNCLEAR, Scale, ScaleError, fold

SAMPLE_ROWS = 5_000
"""More than for the columns, since a grade may be rare."""
_STRAY_SHARE = 0.02
_PASS_FAIL, _PAIRWISE = Scale.parse("pass-fail"), Scale.parse("pairwise")


def guess_scale(table: Table, mapping: Mapping) -> Scale:
    """The scale that people's labels suggest, or the judges' verdicts where there are no labels."""
    if any(judge.score for judge in mapping.judges):
        return _PASS_FAIL
    people = [column for column in (mapping.reference, *(rater.label for rater in mapping.raters)) if column]
    judges = [judge.verdict for judge in mapping.judges if judge.verdict]
    unknown = list(filter(is_plain, unassigned(table, mapping)))
    found = first_values(table, people + judges + unknown, SAMPLE_ROWS)
    own = {fold(word): label for word, label in mapping.words.items()}

    def words_of(columns: list[str]) -> list[str]:
        words = (own.get(fold(word), word) for column in columns for word in found[column])
        return [word for word in words if fold(word) not in (UNCLEAR, CANNOT_JUDGE)]

    verdicts, open_words = words_of(judges), words_of(unknown)
    words = words_of(people) or verdicts or open_words
    if not words:
        return _PASS_FAIL
    grades = _grades(words)
    if _nearly_all(len(grades), words) and not set(grades) <= {0, 1}:
        return _parsed(_span(grades, _grades(verdicts)))
    for scale in (_PASS_FAIL, _PAIRWISE):
        if _fits(scale, words):
            return scale
    # As categories, a team's words for passing and failing would give no false passes.
    spellings = {fold(word): word for word in reversed(words)}
    shares_a_third = len(spellings) > 2 and any(
        fold(word) in spellings and not _PASS_FAIL.read(word) for word in set(verdicts)
    )
    if (len(spellings) == 2 and spellings.keys() <= VERDICT_WORDS) or (
        _fits(_PASS_FAIL, verdicts) and not shares_a_third
    ):
        return _PASS_FAIL
    return _parsed(",".join(sorted(spellings.values(), key=fold)))


def _grades(words: list[str]) -> list[int]:
    return [int(number) for number in map(read_number, words) if number is not None and number.is_integer()]


def _span(grades: list[int], others: list[int]) -> str:
    """People may never have given an end of the scale. A judge's usual grades widen it, while they leave no gap."""
    low, high = min(1, *grades), max(grades)
    given = {grade for grade, count in Counter(others).items() if count > _STRAY_SHARE * len(others)}
    while high + 1 in given:
        high += 1
    return f"{0 if low == 1 and 0 in given else low}-{high}"


def _fits(scale: Scale, words: list[str]) -> bool:
    return bool(words) and _nearly_all(sum(scale.read(word) is not None for word in words), words)


def _nearly_all(count: int, words: list[str]) -> bool:
    """A few slips are the import's to report, and don't change the scale."""
    return count >= 0.75 * len(words)


def _parsed(spec: str) -> Scale:
    with suppress(ScaleError):
        return Scale.parse(spec)
    return _PASS_FAIL
