"""The four scales, and how a written word maps to a place on one. No Django here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

PASS, FAIL = "pass", "fail"
FIRST, SECOND, TIE = "A", "B", "tie"
UNCLEAR = "unclear"
"""A rater's answer that is no vote. It is never a place on a scale."""
CANNOT_JUDGE = "cannot judge"

MOST_LABELS = 101
LONGEST_LABEL = 60

_RANGE = re.compile(r"(-?\d{1,4})\s*[-–]\s*(-?\d{1,4})", re.ASCII)
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]0{1,2})?", re.ASCII)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class Kind(StrEnum):
    PASS_FAIL = "pass-fail"
    GRADED = "graded"
    PAIRWISE = "pairwise"
    CATEGORIES = "categories"


_SYNONYMS: dict[Kind, dict[str, str]] = {
    Kind.PASS_FAIL: {
        **dict.fromkeys(["passed", "yes", "true", "1"], PASS),
        **dict.fromkeys(["failed", "no", "false", "0"], FAIL),
    }
}


class ScaleError(ValueError):
    """A scale was declared in a way that can't be used."""


def fold(word: str) -> str:
    """Drop what people don't mean: letter case, stray spaces and invisible characters."""
    return " ".join(word.translate(_INVISIBLE).split()).casefold()


def bare(word: str) -> str:
    """Folded, and also without a closing full stop or full-width letters."""
    return fold(word).translate(_FULL_WIDTH).removesuffix(".")


@dataclass(frozen=True)
class Scale:
    kind: Kind
    labels: tuple[str, ...]
    """Every place on the scale. Grades run from low to high."""
    pass_mark: str = ""
    """The lowest grade that passes, where a graded scale has one."""

    @classmethod
    def parse(cls, spec: str, pass_mark: str = "") -> Scale:
        """Read `pass-fail`, `pairwise`, `LOW-HIGH` or `a,b,c`."""
        spec, pass_mark = spec.strip(), pass_mark.strip()
        if fold(spec) == Kind.PASS_FAIL:
            kind, labels = Kind.PASS_FAIL, [PASS, FAIL]
        elif fold(spec) == Kind.PAIRWISE:
            kind, labels = Kind.PAIRWISE, [FIRST, SECOND, TIE]
        elif ends := _RANGE.fullmatch(spec):
            kind, labels = Kind.GRADED, [str(grade) for grade in range(int(ends[1]), int(ends[2]) + 1)]
        elif "," in spec:
            kind, labels = Kind.CATEGORIES, _categories(spec)
        else:
            raise ScaleError(
                f"“{spec}” is not a scale. Give pass-fail, pairwise, grades as 1-5, or categories as a,b,c."
            )
        if not 2 <= len(labels) <= MOST_LABELS:
            raise ScaleError(f"A scale needs from 2 to {MOST_LABELS} values, with grades written from low to high.")
        if pass_mark and (kind != Kind.GRADED or pass_mark not in labels[1:]):
            raise ScaleError("A pass mark must be a grade of a graded scale, above its lowest.")
        return cls(kind, tuple(labels), pass_mark)

    @property
    def spec(self) -> str:
        if self.kind == Kind.GRADED:
            return f"{self.labels[0]}-{self.labels[-1]}"
        return ",".join(self.labels) if self.kind == Kind.CATEGORIES else self.kind.value

    def __str__(self) -> str:
        if self.kind == Kind.GRADED:
            passing = f", passing from {self.pass_mark}" if self.pass_mark else ""
            return f"grades {self.labels[0]} to {self.labels[-1]}{passing}"
        return f"{', '.join(self.labels[:-1])} or {self.labels[-1]}"

    @cached_property
    def passing(self) -> frozenset[str]:
        """The labels that count as a pass. Empty where the scale has no notion of passing."""
        if self.kind == Kind.PASS_FAIL:
            return frozenset([PASS])
        return frozenset(self.labels[self.labels.index(self.pass_mark) :] if self.pass_mark else [])

    @cached_property
    def _words(self) -> dict[str, str]:
        return _SYNONYMS.get(self.kind, {}) | {fold(label): label for label in self.labels}

    def read(self, word: str) -> str | None:
        """The label that a word stands for, or None where it is off the scale."""
        folded = fold(word).replace("\u2212", "-")
        if folded not in self._words:
            folded = bare(folded)
        if folded not in self._words and (number := _WHOLE_NUMBER.fullmatch(folded)):
            folded = str(int(number[1]))
        return self._words.get(folded)

    def consensus(self, answers: Sequence[str]) -> str | None:
        """The strict majority, or on a graded scale the median where that is a single grade."""
        votes = [answer for answer in answers if answer != UNCLEAR]
        if len(votes) <= 1:
            return votes[0] if votes else None
        if self.kind == Kind.GRADED:
            votes.sort(key=int)
            low, high = votes[(len(votes) - 1) // 2], votes[len(votes) // 2]
            return low if low == high else None
        label, count = Counter(votes).most_common(1)[0]
        return label if 2 * count > len(votes) else None

    def reference(self, labels: Sequence[str], adjudicated: str | None) -> str | None:
        """A row's reference label. An adjudication of `UNCLEAR` sets the row aside."""
        if adjudicated is None:
            return self.consensus(labels)
        return None if adjudicated == UNCLEAR else adjudicated


def _categories(spec: str) -> list[str]:
    names = [" ".join(name.split()) for name in spec.split(",") if name.strip()]
    folded = [fold(name) for name in names]
    for name, plain in zip(names, folded, strict=True):
        if plain in (UNCLEAR, CANNOT_JUDGE):
            raise ScaleError(f"“{name}” can't be a category: raters and judges can always answer that.")
        if folded.count(plain) > 1:
            raise ScaleError(f"The category “{name}” is listed twice.")
        if len(name) > LONGEST_LABEL or not name.isprintable():
            raise ScaleError(f"A category's name must be plain text of at most {LONGEST_LABEL} characters.")
    return names
