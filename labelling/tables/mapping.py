"""Which column of a table plays which role."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from math import isfinite
from typing import Any, NamedTuple

from labelling.tables.errors import TableError, listed, quoted
from labelling.tables.limits import PLAIN_NAME, is_plain
from registry.rubrics.scales import UNCLEAR, Kind, Scale, fold

_JOINERS = str.maketrans("", "", " _-")


@dataclass(frozen=True)
class RaterColumns:
    name: str
    label: str
    note: str = ""


@dataclass(frozen=True)
class JudgeColumns:
    name: str
    verdict: str = ""
    score: str = ""
    threshold: float | None = None
    """A score at or above it is a pass. Where a row has a verdict too, the verdict decides."""
    reasoning: str = ""
    confidence: str = ""
    swapped: str = ""

    def check(self, scale: Scale) -> None:
        judge = f"The judge {quoted(self.name)}"
        if not self.verdict and not self.score:
            raise TableError(f"{judge} has no verdicts. Choose the column of its verdict or of its score.")
        if self.score and scale.kind != Kind.PASS_FAIL:
            raise TableError(
                f"{judge} has a score, which needs a pass-fail scale. Map {quoted(self.score)} as its verdict."
            )
        if self.score and (not self.verdict if self.threshold is None else not isfinite(self.threshold)):
            raise TableError(f"{judge} has a score but no threshold. Give the lowest score that passes.")
        if self.swapped and scale.kind != Kind.PAIRWISE:
            raise TableError(
                f"{judge} has swapped verdicts, which need a pairwise scale. Leave out {quoted(self.swapped)}."
            )


class _Use(NamedTuple):
    column: str
    role: str
    describes_item: bool
    """Such roles may share a column. One that holds somebody's answer shares with none, lest it leak."""


@dataclass(frozen=True)
class Mapping:
    """Values are header names, in any letter case."""

    id: str = ""
    fields: tuple[str, ...] = ()
    raters: tuple[RaterColumns, ...] = ()
    reference: str = ""
    reference_note: str = ""
    slices: tuple[str, ...] = ()
    group: str = ""
    ranks: tuple[str, ...] = ()
    split: str = ""
    judges: tuple[JudgeColumns, ...] = ()
    words: dict[str, str] = field(default_factory=dict)
    """A team's own label words, each with the label that it stands for."""

    @property
    def columns(self) -> list[str]:
        """Every column that has a role."""
        return list(dict.fromkeys(use.column for use in self._uses()))

    def as_dict(self) -> dict[str, Any]:
        return {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()}

    @classmethod
    def from_dict(cls, given: dict[str, Any]) -> Mapping:
        values = {each.name: given[each.name] for each in fields(cls) if given.get(each.name)}
        values["raters"] = [RaterColumns(**rater) for rater in values.get("raters", ())]
        values["judges"] = [JudgeColumns(**judge) for judge in values.get("judges", ())]
        frozen: dict[str, Any] = {key: tuple(part) if isinstance(part, list) else part for key, part in values.items()}
        return cls(**frozen)

    def check(self, headers: Sequence[str], scale: Scale) -> None:
        """Raise `TableError` unless the mapping fits these headers and this scale."""
        _check_names("rater", [rater.name for rater in self.raters])
        _check_names("judge", [judge.name for judge in self.judges])
        for judge in self.judges:
            judge.check(scale)
        self._check_columns(headers)
        if not (self.id or self.fields or self.raters or self.reference or self.judges):
            raise TableError("No column is mapped. Choose at least an id, a field, a label or a verdict.")
        if self.reference_note and not self.reference:
            raise TableError(f"{quoted(self.reference_note)} is the note of a reference label. Map that label too.")
        for word, label in self.words.items():
            if scale.read(label) is None and fold(label) != UNCLEAR:
                raise TableError(
                    f"The word {quoted(word)} is mapped to {quoted(label)}, which is not on the scale. Use {scale}."
                )

    def _check_columns(self, headers: Sequence[str]) -> None:
        taken: dict[int, list[_Use]] = {}
        for use in self._uses():
            earlier = taken.setdefault(position(headers, use.column), [])
            if not is_plain(use.column.strip()):
                raise TableError(f"Rename the column {quoted(use.column)}: a name has {PLAIN_NAME}.")
            for other in earlier:
                if other.role == use.role:
                    raise TableError(f"The column {quoted(use.column)} is listed twice as {use.role}. List it once.")
                if not (other.describes_item and use.describes_item):
                    raise TableError(
                        f"The column {quoted(use.column)} can't be both {other.role} and {use.role}. Choose one."
                    )
            earlier.append(use)

    def _uses(self) -> Iterator[_Use]:
        for role, columns in (("a field", self.fields), ("a slice", self.slices), ("a rank", self.ranks)):
            yield from (_Use(column, role, True) for column in columns)
        describing = {"the id": self.id, "the group": self.group, "the split": self.split}
        yield from (_Use(column, role, True) for role, column in describing.items() if column)
        answers = [("the reference label", self.reference), ("the reference label's note", self.reference_note)]
        for rater in self.raters:
            if not rater.label:
                raise TableError(f"The rater {quoted(rater.name)} has no labels. Choose their column.")
            answers += [(f"the {part} of {quoted(rater.name)}", getattr(rater, part)) for part in ("label", "note")]
        for judge in self.judges:
            parts = ("verdict", "score", "reasoning", "confidence")
            answers += [(f"the {part} of {quoted(judge.name)}", getattr(judge, part)) for part in parts]
            answers.append((f"the swapped verdict of {quoted(judge.name)}", judge.swapped))
        yield from (_Use(column, role, False) for role, column in answers if column)


def position(headers: Sequence[str], column: str) -> int:
    """Where a column is among the headers, forgiving letter case, stray spaces and how words are joined."""
    folded, wanted = [fold(header) for header in headers], fold(column)
    if wanted in folded:
        return folded.index(wanted)
    alike = [at for at, header in enumerate(folded) if header.translate(_JOINERS) == wanted.translate(_JOINERS)]
    if len(alike) == 1:
        return alike[0]
    if twins := [header for header in headers if fold(header).startswith(f"{wanted} (")]:
        raise TableError(f"The file has no single column {quoted(column)}. Choose from {listed(twins)}.")
    nearest = get_close_matches(wanted, folded, n=1)
    hint = f" Did you mean {quoted(headers[folded.index(nearest[0])])}?" if nearest else ""
    raise TableError(f"The file has no column {quoted(column)}.{hint} Its columns are {listed(headers)}.")


def _check_names(kind: str, names: list[str]) -> None:
    seen = set()
    for name in names:
        if not fold(name):
            raise TableError(f"A {kind} has no name. Give each one a name.")
        if not is_plain(name):
            raise TableError(f"Rename the {kind} {quoted(name)}: a name has {PLAIN_NAME}.")
        if fold(name) in seen:
            raise TableError(f"Two {kind}s are named {quoted(name)}. Give each a name of its own.")
        seen.add(fold(name))
