"""Several files as one table: the first gives the rows, and each later one adds its columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from labelling.tables.cells import Cell, as_text, is_blank, unpack_list
from labelling.tables.errors import TableError, quoted
from labelling.tables.guess import guess_mapping
from labelling.tables.layout import Layout
from labelling.tables.mapping import Mapping
from labelling.tables.table import Table
from registry.rubrics.scales import fold


class Joined(NamedTuple):
    table: Table
    unmatched: list[int]
    """The numbers of the later file's rows that match none."""


def join(first: Table, later: Table, name: str, id_column: str = "") -> Joined:
    """Rows match on the id where both files have one, and otherwise on the columns of text that they share."""
    ours, theirs = guess_mapping(first), guess_mapping(later)
    at, later_at = _positions(first), _positions(later)
    ids = [
        fold(id_column) if fold(id_column) in places else fold(guess.id)
        for places, guess in ((at, ours), (later_at, theirs))
    ]
    if all(ids):
        keys, later_keys = [at[ids[0]]], [later_at[ids[1]]]
    elif shared := [
        fold(field) for field in dict.fromkeys(ours.fields + theirs.fields) if fold(field) in at.keys() & later_at
    ]:
        keys, later_keys = [at[field] for field in shared], [later_at[field] for field in shared]
    else:
        raise TableError(f"{quoted(name)} shares no id and no column of text with the first file. Give both an id.")
    found = _by_key(later, later_keys, name)
    added = [place for header, place in later_at.items() if header not in at]
    both = [(at[header], place) for header, place in later_at.items() if header in at and place not in later_keys]
    unmatched = {key: number for key, (number, _) in found.items()}
    rows = []
    for number, cells in first.rows():
        unmatched.pop(key := _key(cells, keys), None)
        other_number, other = found.get(key, (0, [""] * len(later.headers)))
        cells = [*cells, *(other[place] for place in added)]
        for own, place in both:
            if is_blank(cells[own]):
                cells[own] = other[place]
            elif not is_blank(other[place]) and _key(cells, [own]) != _key(other, [place]):
                raise TableError(
                    f"The column {quoted(first.headers[own])} is in two files, and differs between row {number} of the "
                    f"first and row {other_number} of {quoted(name)}. Rename it in one of them."
                )
        rows.append((number, cells))

    def records() -> Iterator[tuple[int, list[Cell]]]:
        return iter(rows)

    headers = first.headers + [later.headers[place] for place in added]
    declared = Mapping(id=first.headers[keys[0]] if all(ids) else ours.id, fields=ours.fields, group=ours.group)
    table = replace(first, records=records, layout=Layout.of(headers), declared=declared, undeclared=[])
    return Joined(table, list(unmatched.values()))


def _positions(table: Table) -> dict[str, int]:
    return {fold(header): place for place, header in enumerate(table.headers)}


def _key(cells: list[Cell], places: list[int]) -> tuple[str, ...]:
    return tuple(as_text(unpack_list(as_text(cells[place]))).strip() for place in places)


def _by_key(table: Table, places: list[int], name: str) -> dict[tuple[str, ...], tuple[int, list[Cell]]]:
    found: dict[tuple[str, ...], tuple[int, list[Cell]]] = {}
    for number, cells in table.rows():
        key = _key(cells, places)
        # A row with nothing to match on matches nothing.
        earlier, before = found.setdefault(key if any(key) else (*key, str(number)), (number, cells))
        if before != cells:
            raise TableError(
                f"Rows {earlier} and {number} of {quoted(name)} are about the same item, with other values. Keep one."
            )
    return found
