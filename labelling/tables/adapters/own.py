"""Our own exports, whose headers name their roles."""

from collections.abc import Iterator
from functools import partial

from labelling.tables import exported as form
from labelling.tables.cells import Cell, as_text
from labelling.tables.errors import TableError
from labelling.tables.layout import Layout
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.table import Table
from registry.rubrics.scales import fold

SOURCE = "a Judge Registry export"
_JUDGE_PARTS = {
    "score": form.SCORE,
    "reasoning": form.REASONING,
    "confidence": form.CONFIDENCE,
    "swapped": form.SWAPPED,
}


def from_table(table: Table) -> Table | None:
    written = table.headers
    if form.KEY not in written or not any(
        h == form.ADJUDICATION or h.startswith((form.FIELD, form.VERDICT)) for h in written
    ):
        return None
    shown = _shown_names(written)

    def named(prefix: str) -> list[str]:
        return [header.removeprefix(prefix) for header in written if header.startswith(prefix)]

    def column(header: str) -> str:
        return shown.get(header, "")

    declared = Mapping(
        id=column(form.KEY),
        fields=tuple(column(form.FIELD + name) for name in named(form.FIELD)),
        raters=tuple(
            RaterColumns(name, column(form.LABEL + name), column(form.NOTE + name)) for name in named(form.LABEL)
        ),
        reference=column(form.ADJUDICATION),
        reference_note=column(form.ADJUDICATION_NOTE),
        slices=tuple(column(form.SLICE + name) for name in named(form.SLICE)),
        group=column(form.GROUP),
        ranks=tuple(column(form.RANK + name) for name in named(form.RANK)),
        split=column(form.SPLIT),
        judges=tuple(
            JudgeColumns(
                name,
                column(form.VERDICT + name),
                threshold=None,
                **{part: column(prefix + name) for part, prefix in _JUDGE_PARTS.items()},
            )
            for name in named(form.VERDICT)
        ),
    )
    records = table.rows if table.nested else partial(_exact_rows, table)
    headers = [shown[header] for header in written]
    return Table(b"", records, Layout.of(headers), nested=True, source=SOURCE, declared=declared)


def _shown_names(written: list[str]) -> dict[str, str]:
    """Fields, slices and ranks go by their own names. Where two would share one, the field has it."""
    shown = {header: header.removeprefix(form.FIELD) for header in written if header.startswith(form.FIELD)}
    taken = set(map(fold, shown.values()))
    for header in sorted(written, key=lambda header: header.startswith((form.SLICE, form.RANK))):
        if header not in shown:
            bare = header.removeprefix(form.SLICE if header.startswith(form.SLICE) else form.RANK)
            shown[header] = next((name for name in (bare, header) if fold(name) not in taken), f"{header} (export)")
            taken.add(fold(shown[header]))
    return shown


def _exact_rows(table: Table) -> Iterator[tuple[int, list[Cell]]]:
    for number, texts in _whole_rows(table):
        try:
            yield number, list(map(form.read_flat_cell, texts))
        except TableError as error:
            raise TableError(f"Row {number}: {error}") from None


def _whole_rows(table: Table) -> Iterator[tuple[int, list[str]]]:
    held: tuple[int, list[str]] | None = None
    for number, cells in table.rows():
        texts = list(map(as_text, cells))
        if held and texts[0] == form.CONTINUED:
            held[1][1:] = map(str.__add__, held[1][1:], texts[1:], strict=True)
            continue
        if held:
            yield held
        held = number, texts
    if held:
        yield held
