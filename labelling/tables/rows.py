"""A mapped table's rows, as items with their labels and verdicts."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from labelling.tables.cells import ABSENT, Cell, as_text, is_blank, read_number, unpack_list
from labelling.tables.errors import TableError, quoted
from labelling.tables.exported import RANK, SLICE
from labelling.tables.limits import PLAIN_NAME, is_plain
from labelling.tables.mapping import JudgeColumns, Mapping, position
from labelling.tables.reader import Table
from labelling.tables.report import Problem, Report
from labelling.tables.words import Vocabulary, read_confidence, read_rank, read_split, scored_answer
from registry.history.canonical import canonical_bytes, sha256
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.scales import Scale

__all__ = ["GivenVerdict", "Problem", "Report", "Row", "read_rows"]


class GivenVerdict(NamedTuple):
    judge: int
    """An index into the mapping's judges."""
    swapped: bool
    answer: Answer
    reasoning: str
    raw: str
    """The cell as written, where it could not be read."""


class Row(NamedTuple):
    number: int
    key: str
    """The given id, else `text:` and a digest of the content, else `row:` and the row's place in this very file."""
    content: str
    """Canonical JSON of the fields. Empty where the row has no text."""
    fingerprint: str
    labels: tuple[tuple[int, str, str], ...]
    """An index into the mapping's raters, the label, and the note."""
    reference: str | None
    reference_note: str
    slices: dict[str, str]
    group: str
    ranks: dict[str, int]
    split: str
    verdicts: tuple[GivenVerdict, ...]


def read_rows(table: Table, mapping: Mapping, scale: Scale, report: Report) -> Iterator[Row]:
    """Yield the good rows, and note the others in the report, which is whole once the rows run out."""
    mapping.check(table.headers, scale)
    return _RowReader(table, mapping, scale, report).rows()


class _RowReader:
    def __init__(self, table: Table, mapping: Mapping, scale: Scale, report: Report) -> None:
        self.table, self.mapping, self.scale, self.report = table, mapping, scale, report
        self.words = Vocabulary(scale, mapping.words)
        self.at = {column: position(table.headers, column) for column in mapping.columns}
        # A role left unmapped reads an empty cell that is added to every row.
        self.at[""] = len(table.headers)
        self.fields = [(column.strip(), self.at[column]) for column in mapping.fields]
        self.slices = [(column.strip().removeprefix(SLICE), self.at[column]) for column in mapping.slices]
        self.number = 0

    def rows(self) -> Iterator[Row]:
        report = self.report
        described = {self.mapping.id, *self.mapping.fields}
        other_cells = itemgetter(*(at for column, at in self.at.items() if not column or column not in described))
        seen: dict[str, tuple[int, int]] = {}
        for number, cells in self.table.rows():
            self.number, problems_before = number, report.problem_count
            texts = [*map(as_text, cells), ""]
            row = self._row(cells, texts)
            if report.problem_count > problems_before:
                continue
            sighting = (row.number, hash((row.fingerprint, other_cells(texts))))
            first = seen.setdefault(row.key, sighting)
            if first is not sighting:
                self._repeat(row, first[0], identical=first[1] == sighting[1])
                continue
            for verdict in row.verdicts:
                if verdict.raw:
                    report.count_unreadable(self.mapping.judges[verdict.judge].name, verdict.raw)
            yield row
        if not self.number:
            raise TableError("The file has a header but no rows below it. Add one row for each item.")

    def _row(self, cells: list[Cell], texts: list[str]) -> Row:
        mapping, at = self.mapping, self.at
        content = self._content(cells)
        fingerprint = sha256(content) if content else ""
        key = self._name(texts, mapping.id)
        if not key:
            key = f"text:{fingerprint[:32]}" if content else f"row:{self.table.digest[:32]}:{self.number}"
        labels = []
        for index, rater in enumerate(mapping.raters):
            if label := self._label(texts, rater.label):
                labels.append((index, label, texts[at[rater.note]].strip()))
        reference = self._label(texts, mapping.reference) if mapping.reference else None
        return Row(
            self.number,
            key,
            content.decode(),
            fingerprint,
            tuple(labels),
            reference,
            texts[at[mapping.reference_note]].strip() if reference else "",
            self._slices(texts) if mapping.slices else {},
            self._name(texts, mapping.group) if mapping.group else "",
            self._ranks(texts) if mapping.ranks else {},
            self._split(texts) if mapping.split else "",
            tuple(self._verdicts(texts)) if mapping.judges else (),
        )

    def _content(self, cells: list[Cell]) -> bytes:
        values, has_text = {}, False
        for name, at in self.fields:
            value = cells[at]
            if value is ABSENT and self.table.source:
                continue
            if "[" in value and isinstance(value, str) and not self.table.nested:
                value = unpack_list(value)
            values[name] = value
            has_text = has_text or not is_blank(value)
        return canonical_bytes(values) if has_text else b""

    def _name(self, texts: list[str], column: str) -> str:
        name = texts[self.at[column]].strip()
        if not is_plain(name):
            self._problem(column, f"{quoted(name)} can't be an id or a group. Use {PLAIN_NAME}.")
        return name

    def _label(self, texts: list[str], column: str) -> str | None:
        word = texts[self.at[column]]
        label = self.words.label(word)
        if label is None:
            self.report.count_unknown(word)
            self._problem(column, f"{quoted(word)} is not on the scale. Use {self.scale}, or leave the cell empty.")
        return label or None

    def _slices(self, texts: list[str]) -> dict[str, str]:
        return {name: value for name, at in self.slices if (value := texts[at].strip())}

    def _ranks(self, texts: list[str]) -> dict[str, int]:
        ranks = {}
        for column in self.mapping.ranks:
            word = texts[self.at[column]]
            if rank := read_rank(word):
                ranks[column.strip().removeprefix(RANK)] = rank
            elif word.strip():
                self._problem(column, f"{quoted(word)} is not a rank. Use a whole number from 1 up, or no value.")
        return ranks

    def _split(self, texts: list[str]) -> str:
        word = texts[self.at[self.mapping.split]]
        split = read_split(word)
        if split is None:
            self._problem(
                self.mapping.split, f"{quoted(word)} is not a split. Use development, held-out, audit or diagnostic."
            )
        return split or ""

    def _verdicts(self, texts: list[str]) -> Iterator[GivenVerdict]:
        for index, judge in enumerate(self.mapping.judges):
            answer, word = self._answer(texts, judge)
            if answer:
                yield _verdict(index, False, answer, texts[self.at[judge.reasoning]].strip(), word)
            if judge.swapped and (answer := self.words.answer(word := texts[self.at[judge.swapped]])):
                yield _verdict(index, True, answer, "", word)

    def _answer(self, texts: list[str], judge: JudgeColumns) -> tuple[Answer | None, str]:
        """The judge's answer, and the cell that it came from."""
        word = texts[self.at[judge.verdict]]
        answer = self.words.answer(word)
        if judge.score:
            score = texts[self.at[judge.score]]
            if answer:
                answer = answer._replace(score=read_number(score))
            elif judge.threshold is not None:
                answer, word = scored_answer(score, judge.threshold), score
        if answer and answer.value and (stated := texts[self.at[judge.confidence]].strip()):
            confidence = read_confidence(stated)
            if confidence is None:
                self._problem(
                    judge.confidence,
                    f"{quoted(stated)} is not a confidence. "
                    "Use a number from 0 to 1, a percentage such as 80%, or low, medium or high.",
                )
            answer = Answer(answer.outcome, answer.value, confidence, answer.score)
        return answer, word

    def _repeat(self, row: Row, first: int, identical: bool) -> None:
        if identical:
            self.report.repeats += 1
        elif row.key == f"text:{row.fingerprint[:32]}":
            self._problem(
                "",
                f"It has the same text as row {first}, but other values. "
                "Merge the two rows, or give each an id of its own.",
            )
        else:
            self._problem(
                self.mapping.id,
                f"The id {quoted(row.key)} is also in row {first}, with other values. "
                "Merge the two rows, or give each an id of its own.",
            )

    def _problem(self, column: str, message: str) -> None:
        self.report.add(self.number, column and self.table.headers[self.at[column]], message)


def _verdict(judge: int, swapped: bool, answer: Answer, reasoning: str, word: str) -> GivenVerdict:
    return GivenVerdict(judge, swapped, answer, reasoning, word if answer.outcome == Outcome.UNREADABLE else "")
