"""Gathers items and answers, in any order, into one row an item and one column a rater."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from labelling.tables.cells import ABSENT, Cell, as_text, from_json, is_blank
from labelling.tables.clues import Column
from labelling.tables.errors import TableError, shortened
from labelling.tables.layout import Layout, check_size, column_names
from labelling.tables.limits import is_plain
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.table import Table
from labelling.tables.words import outcome_word
from registry.history.canonical import canonical_bytes, sha256
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import FAIL, PASS, fold

ERROR, UNREADABLE = outcome_word(Outcome.ERROR), outcome_word(Outcome.UNREADABLE)
_LONGEST_WHO = 70


class Kind(Enum):
    PERSON = auto()
    JUDGE = auto()
    UNKNOWN = auto()


class Who(NamedTuple):
    name: str
    kind: Kind
    question: str = ""
    """What was asked, where a file may hold answers to several things."""


class _Slot(NamedTuple):
    role: str
    owner: Any


class Item:
    def __init__(self, number: int, slots: dict[_Slot, None]) -> None:
        self.number, self._slots = number, slots
        self.cells: dict[_Slot, Cell] = {}

    def put(self, role: str, /, **values: Any) -> None:
        """The role is `id`, `field`, `slice`, `group`, `query` (a field and the group), `rank`, `guess` or `spare`."""
        for name, value in values.items():
            self._set(_Slot(role, name), value)

    def answer(self, who: Who, value: Any, remark: Any = None, **more: Any) -> None:
        """It replaces an earlier answer of theirs. A judge's may come with a `score` or a `confidence`."""
        for part, given in {"answer": value, "remark": remark, **more}.items():
            self.cells.pop(_Slot(part, who), None)
            if given != "":
                self._set(_Slot(part, who), given)

    def answer_of(self, who: Who) -> Cell | None:
        return self.cells.get(_Slot("answer", who))

    def unused(self, who: Who) -> Who:
        """A numbered namesake, for a second answer that doesn't replace the first."""
        found, count = who, 1
        while self.answer_of(found) is not None:
            check_size(0, count := count + 1)
            found = who._replace(name=f"{who.name} {count}")
        return found

    def _set(self, slot: _Slot, value: Any) -> None:
        if value is not None:
            try:
                self.cells[slot] = from_json(value)
            except TableError as error:
                raise TableError(f"Row {self.number}: {error}") from None
            self._slots[slot] = None
            check_size(0, len(self._slots))


class Pivot:
    def __init__(self, source: str) -> None:
        self.source = source
        self.items: dict[Hashable, Item] = {}
        self._slots: dict[_Slot, None] = {}

    def item(self, key: Hashable = None, number: int = 0) -> Item:
        """The item of that key. Without a key, a new one."""
        key = object() if key is None else key
        if key not in self.items:
            check_size(len(self.items) + 1, 0)
            self.items[key] = Item(number or len(self.items) + 1, self._slots)
        return self.items[key]

    def tell_twins_apart(self) -> None:
        """Items with no id are known by their text. A tool counts two of the same text as two, so the later get ids."""
        seen: Counter[str] = Counter()
        id_name = next((slot.owner for slot in self._slots if slot.role == "id"), "id")
        for item in self.items.values():
            if not any(slot.role == "id" for slot in item.cells):
                text = sorted(
                    (slot.owner, as_text(cell)) for slot, cell in item.cells.items() if slot.role in ("field", "guess")
                )
                seen[digest := sha256(canonical_bytes(text))[:16]] += 1
                if seen[digest] > 1:
                    item.put("id", **{id_name: f"{digest} #{seen[digest]}"})

    def table(self) -> Table:
        if not self.items:
            raise TableError(f"The file is {self.source} with no rows. Export it again, with its results.")
        everyone = list(dict.fromkeys(slot.owner for slot in self._slots if isinstance(slot.owner, Who)))
        names = _names(everyone)
        slots = sorted((slot for slot in self._slots if slot.owner not in names), key=lambda slot: slot.role != "id")
        slots += [
            slot for who in everyone for slot in sorted(self._slots.keys() & {_Slot(part, who) for part in _PARTS})
        ]
        headers = column_names([_header(slot, names) for slot in slots], range(len(slots)))
        roles: defaultdict[str, list[str]] = defaultdict(list)
        parts: defaultdict[Who, defaultdict[str, str]] = defaultdict(lambda: defaultdict(str))
        for slot, header in zip(slots, headers, strict=True):
            if slot.owner in names:
                parts[slot.owner][slot.role] = header
            else:
                roles[slot.role].append(header)
        answering = {who: own for who, own in parts.items() if own["answer"]}
        people = {who: own for who, own in answering.items() if who.kind == Kind.PERSON}
        # Answers to different questions are no raters of one rubric.
        if len({who.question for who in people}) > 1:
            people = {}
        judges = {who: own for who, own in answering.items() if who.kind == Kind.JUDGE}
        declared = Mapping(
            id=next(iter(roles["id"]), ""),
            fields=(*roles["query"], *roles["field"]),
            raters=tuple(RaterColumns(own["answer"], own["answer"], own["remark"]) for own in people.values()),
            slices=tuple(roles["slice"]),
            group=next(iter(roles["group"] + roles["query"]), ""),
            ranks=tuple(roles["rank"]),
            judges=tuple(
                JudgeColumns(own["answer"], own["answer"], own["score"], None, own["remark"], own["confidence"])
                for own in judges.values()
            ),
        )

        def records() -> Iterator[tuple[int, list[Cell]]]:
            return ((item.number, [item.cells.get(slot, ABSENT) for slot in slots]) for item in self.items.values())

        return Table(
            b"",
            records,
            Layout.of(headers),
            nested=True,
            source=self.source,
            declared=declared,
            undeclared=roles["guess"],
            unassigned=[own["answer"] for who, own in answering.items() if who not in people and who not in judges],
        )


_PARTS = ("answer", "confidence", "remark", "score")


def _names(everyone: list[Who]) -> dict[Who, str]:
    """A name carries the question only where raters of its kind were asked several."""
    questions = Counter(kind for kind, _ in {(who.kind, who.question) for who in everyone})
    return {
        who: " ".join(shortened(part, _LONGEST_WHO) for part in (who.name, who.question * (questions[who.kind] > 1)))
        for who in everyone
    }


def _header(slot: _Slot, names: dict[Who, str]) -> str:
    if slot.owner not in names:
        return as_text(from_json(slot.owner))
    remark = "reasoning" if slot.owner.kind == Kind.JUDGE else "note"
    return f"{names[slot.owner]} {({'answer': '', 'remark': remark}).get(slot.role, slot.role)}"


def by_name(name: str) -> Who:
    """A rater of whom a file says nothing. A model's name gives it away; no name proves a person."""
    return Who(name, Kind.JUDGE if Column(name, [], None).names_model else Kind.UNKNOWN)


def pass_or_fail(passed: Any) -> str:
    return PASS if passed is True else FAIL if passed is False else UNREADABLE


def pair_id(query: str, document: str) -> str:
    joined = f"{query.strip()} {document.strip()}"
    return joined if is_plain(joined) else sha256(joined.encode())[:32]


def named_rows(table: Table) -> Iterator[tuple[int, dict[str, Cell]]]:
    """A table's filled cells by header, whether that is in snake_case or camelCase."""
    names = plain_headers(table)
    for number, cells in table.rows():
        yield number, {name: cell for name, cell in zip(names, cells, strict=True) if not is_blank(cell)}


def plain_headers(table: Table) -> list[str]:
    return [fold(header).replace("_", "").replace(" ", "") for header in table.headers]
