"""A first mapping for the user to confirm. In doubt, a column is left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from labelling.tables import clues
from labelling.tables.cells import read_number
from labelling.tables.clues import Column
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.sampling import sample_columns
from labelling.tables.table import Table
from labelling.tables.words import read_rank, read_split
from registry.rubrics.scales import Kind, Scale

_REMARKS = clues.NOTES | clues.REASONINGS
_ANSWERS = clues.LABELS | clues.VERDICTS


def guess_mapping(table: Table, scale: Scale | None = None, judges: Sequence[str] = ()) -> Mapping:
    """Guess each column's role. `judges` names those already registered."""
    columns = sample_columns(table, scale)
    if table.declared is None:
        return _Guess(list(columns.values()), scale, judges).mapping()
    guess = _Guess([columns[header] for header in table.undeclared if header in columns], scale, judges)
    return guess.beside(table.declared, columns)


def unassigned(table: Table, mapping: Mapping, scale: Scale | None = None) -> list[str]:
    """The columns that look like somebody's answers, and that the mapping leaves out."""
    used = set(mapping.columns)
    if table.declared:
        return [header for header in table.unassigned if header not in used]
    columns = sample_columns(table, scale)
    taken = [columns[header] for header in _answer_columns(mapping) if header in columns]
    others = _REMARKS | clues.CONFIDENCES | clues.SWAPS | clues.IDS | clues.METADATA | clues.FIELDS
    return [
        header
        for header, column in columns.items()
        if header not in used
        and not column.says(others)
        and not any(column.owner == other.owner for other in taken if other.owner)
        and (column.holds_verdicts or _shares_words(column, taken))
    ]


def remark_on(table: Table, mapping: Mapping, scale: Scale) -> str:
    """What to tell the user about a guess."""
    return replace(table, unassigned=unassigned(table, mapping, scale)).remark


def _answer_columns(mapping: Mapping) -> list[str]:
    judges = (judge.verdict or judge.score for judge in mapping.judges)
    return [mapping.reference, *(rater.label for rater in mapping.raters), *judges]


def _shares_words(column: Column, answers: list[Column]) -> bool:
    """A team's own words give away a column that is named after a person."""
    if len(column.kinds) < 2 or column.says(clues.FIELDS | clues.SLICES | clues.GROUPS):
        return False
    return any(column.kinds <= other.kinds for other in answers)


class _Guess:
    """Takes columns role by role, the surest first, so that none is used twice."""

    def __init__(self, columns: list[Column], scale: Scale | None, registered: Sequence[str]) -> None:
        self.columns, self.free, self.scale = columns, list(columns), scale
        self.registered = {tuple(clues.tokens(name)): name for name in registered}

    def mapping(self) -> Mapping:
        split = self._take_one(lambda c: "split" in c.tokens and all(map(read_split, c.values)))
        ranks = self._take(lambda c: "rank" in c.tokens and all(map(read_rank, c.values)))
        key = self._id()
        verdicts = self._take(self._is_verdict)
        labels = self._take(lambda c: self._is_answer(c) and self._is_human(c))
        reference = next((c for c in labels if c.says(clues.REFERENCES)), None)
        people = [c for c in labels if not c.says(clues.REFERENCES)]
        judges = self._judges(verdicts)
        raters = self._raters(people)
        reference_note = self._part(reference, _REMARKS, alone=not people) if reference else ""
        owners = {c.owner for c in verdicts + people if c.owner}
        self._take(lambda c: self._may_leak(c, owners) or _shares_words(c, verdicts + labels))
        group = self._group(ranked=bool(ranks))
        self._take(lambda c: c.says(clues.IDS) or (c.says(clues.METADATA) and not c.says(clues.SLICES)))
        slices = self._take(self._is_slice)
        fields = self._take(lambda c: c.says(clues.FIELDS) or (bool(c.values) and not c.is_numeric))
        return Mapping(
            id=key,
            fields=_headers(fields),
            raters=raters,
            reference=reference.header if reference else "",
            reference_note=reference_note,
            slices=_headers(slices),
            group=group,
            ranks=_headers(ranks),
            split=split,
            judges=judges,
        )

    def beside(self, declared: Mapping, columns: dict[str, Column]) -> Mapping:
        """The roles that a source declares, with guesses for the columns that were its user's own."""
        guessed = self.mapping()
        return Mapping(
            id=guessed.id or declared.id,
            fields=tuple(header for header in columns if header in guessed.fields + declared.fields),
            raters=declared.raters + guessed.raters,
            reference=declared.reference or guessed.reference,
            reference_note=declared.reference_note or guessed.reference_note,
            slices=declared.slices + guessed.slices,
            group=declared.group or guessed.group,
            ranks=declared.ranks + guessed.ranks,
            split=declared.split or guessed.split,
            judges=tuple(self._fitted(judge, columns) for judge in declared.judges) + guessed.judges,
        )

    def _fitted(self, judge: JudgeColumns, columns: dict[str, Column]) -> JudgeColumns:
        judge = replace(judge, name=self.registered.get(tuple(clues.tokens(judge.name)), judge.name))
        if self.scale and self.scale.kind != Kind.PAIRWISE:
            judge = replace(judge, swapped="")
        if judge.score:
            return replace(judge, score="") if self.scale and self.scale.kind != Kind.PASS_FAIL else judge
        return self._as_score(judge, columns[judge.verdict]) if judge.verdict in columns else judge

    def _take(self, fits: Callable[[Column], bool], most: int | None = None) -> list[Column]:
        taken = list(islice(filter(fits, self.free), most))
        self.free = [column for column in self.free if column not in taken]
        return taken

    def _take_one(self, fits: Callable[[Column], bool]) -> str:
        return "".join(_headers(self._take(fits, most=1)))

    def _id(self) -> str:
        """A trace's id names the item if it never repeats. A conversation's or a rater's never does."""
        others = clues.GROUPS | clues.PEOPLE | clues.JUDGES | clues.MODELS | clues.FIELDS | {"user", "customer"}
        return self._take_one(lambda c: c.says(clues.IDS) and c.says_only(clues.IDS | clues.ITEMS)) or self._take_one(
            lambda c: c.tokens[-1:] == ["id"] and c.is_unique and not c.says(others)
        )

    def _group(self, ranked: bool) -> str:
        if named := self._take_one(
            lambda c: (
                c.says_only(clues.GROUPS | clues.IDS) and c.says(clues.IDS | {"group", "qid"}) and c.says(clues.GROUPS)
            )
        ):
            return named
        # The query of a ranking is its group, and stays a field.
        return next((c.header for c in self.free if ranked and c.tokens in (["query"], ["question"])), "")

    def _is_answer(self, column: Column) -> bool:
        """Whether the column holds somebody's labels, verdicts or scores."""
        if column.says(_REMARKS | clues.CONFIDENCES | clues.SWAPS | clues.IDS | clues.METADATA):
            return False
        if column.says(_ANSWERS):
            return column.has_few_kinds or column.is_numeric or column.holds_verdicts
        if column.says(clues.FIELDS | clues.SLICES - clues.MODELS) and column.owner not in self.registered:
            return False
        # Beside a `label` column, one called `annotator` or `model` says who gave it.
        names_who = column.says(clues.SLICES) or any(c.says_only(_ANSWERS) for c in self.columns)
        return column.holds_verdicts or (column.has_few_kinds and not names_who)

    def _is_verdict(self, column: Column) -> bool:
        if not self._is_answer(column):
            return False
        if column.names_model or column.owner in self.registered or tuple(column.tokens) in self.registered:
            return True
        if column.says(clues.PEOPLE | clues.REFERENCES) or column.says_only(clues.LABELS):
            return False
        signs = clues.REASONINGS | clues.CONFIDENCES | clues.SWAPS
        return column.says(frozenset(["verdict", "score"])) or any(
            other.owner == column.owner and other.says(signs) for other in self.columns
        )

    def _is_human(self, column: Column) -> bool:
        if column.says(clues.PEOPLE | clues.REFERENCES):
            return True
        return column.says(clues.LABELS) and all(token.isdigit() for token in column.owner)

    def _raters(self, labels: list[Column]) -> tuple[RaterColumns, ...]:
        return tuple(
            RaterColumns(name, column.header, self._part(column, _REMARKS, alone=len(labels) == 1))
            for column, name in zip(labels, _names(labels), strict=True)
        )

    def _judges(self, columns: list[Column]) -> tuple[JudgeColumns, ...]:
        # Beside its verdict, a judge's score is no second judge.
        decided = {c.owner for c in columns if "score" not in c.tokens}
        columns = [c for c in columns if "score" not in c.tokens or c.owner not in decided]
        alone, judges = len(columns) == 1, []
        for column, name in zip(columns, _names(columns), strict=True):
            judge = JudgeColumns(
                name=self.registered.get(tuple(clues.tokens(name)), name),
                verdict=column.header,
                reasoning=self._part(column, clues.REASONINGS, alone)
                or (self._part(column, clues.NOTES, alone=False) if column.owner else ""),
                confidence=self._part(column, clues.CONFIDENCES, alone),
                swapped=self._swapped(column, alone),
            )
            judges.append(self._as_score(judge, column))
        return tuple(judges)

    def _swapped(self, column: Column, alone: bool) -> str:
        if self.scale and self.scale.kind != Kind.PAIRWISE:
            return ""
        return self._part(column, clues.SWAPS, alone)

    def _as_score(self, judge: JudgeColumns, column: Column) -> JudgeColumns:
        """Numbers that are no places on a pass-fail scale are scores. Only shares have an obvious threshold."""
        numbers = [number for number in map(read_number, column.values) if number is not None]
        if not column.is_numeric or set(numbers) <= {0, 1} or (self.scale and self.scale.kind != Kind.PASS_FAIL):
            return judge
        are_shares = all(0 <= number <= 1 for number in numbers)
        if not are_shares and self.scale is None:
            return judge
        return replace(judge, verdict="", score=column.header, threshold=0.5 if are_shares else None)

    def _part(self, main: Column, words: frozenset[str], alone: bool) -> str:
        """The column that goes with a label or verdict. One that names no owner goes with the only candidate."""

        def fits(column: Column) -> bool:
            if words == clues.SWAPS:
                return column.says(words) and not column.says(_REMARKS | clues.CONFIDENCES)
            return column.says(words) and not column.says(clues.SWAPS)

        def is_generic(column: Column) -> bool:
            kind = clues.PEOPLE if self._is_human(main) and not main.names_model else clues.JUDGES | {"llm"}
            return kind.issuperset(column.owner)

        own = self._take_one(lambda c: fits(c) and c.owner == main.owner)
        return own or (self._take_one(lambda c: fits(c) and is_generic(c)) if alone else "")

    def _may_leak(self, column: Column, owners: set[tuple[str, ...]]) -> bool:
        """Whether the column may give away an answer, if raters and judges saw it."""
        if column.says(clues.PARTS - {"review", "choice"}) or column.says(clues.JUDGES):
            return True
        if column.says(clues.FIELDS):
            return column.holds_verdicts and not column.says_only(clues.FIELDS)
        if column.says_only(clues.SLICES):
            return False
        is_owned = any(column.owner[: len(owner)] == owner for owner in owners)
        is_signed = column.says(clues.PEOPLE) or (column.names_model and not column.says(clues.SLICES))
        return is_owned or is_signed or column.holds_verdicts

    def _is_slice(self, column: Column) -> bool:
        if not column.values:
            return False
        if column.tokens and column.tokens[-1] in clues.SLICES:
            return column.is_short and (column.has_few_kinds or not column.is_numeric)
        return column.repeats and not column.says(clues.FIELDS | clues.REFERENCES)


def _headers(columns: list[Column]) -> tuple[str, ...]:
    return tuple(column.header for column in columns)


def _names(columns: list[Column]) -> list[str]:
    """Each column's owner, or its whole header where two would share a name."""
    owners = [column.owner for column in columns]
    return [column.owner_name if owners.count(column.owner) == 1 else column.header for column in columns]
