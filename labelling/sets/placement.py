"""Under one rubric, identical content and each group sit in one split, in whatever set."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import F, Q

from labelling.items.splits import SEALED, Split
from labelling.sets.models import Entry, FrozenRow
from registry.history.bulk import among
from registry.rubrics.models import Rubric
from registry.teams.encryption import KEYED_LENGTH, keyed_digest


class Place(NamedTuple):
    split: str
    revealed: int | None = None


class Wanted(NamedTuple):
    fingerprint: str
    item: int | None
    group: str
    split: str
    """Empty where any will do."""


Tie = tuple[str, Any]

_DEFAULT = Place(Split.DEVELOPMENT.value)
_FEW = 1000
_LOOKUPS = {"text": "item__fingerprint__in", "item": "item__in", "group": "group__in"}
_REASONS = {"text": "The same text is", "item": "This item is", "group": "Its group is"}


def ties(fingerprint: str, item: int | None, group: str) -> Iterator[Tie]:
    """What binds a row to the split of others."""
    return ((kind, value) for kind, value in (("text", fingerprint), ("item", item), ("group", group)) if value)


def tied_by(bonds: Collection[Tie]) -> Q:
    """Spares a small change from loading every entry of the rubric."""
    lookups = ((lookup, among([value for of, value in bonds if of == kind])) for kind, lookup in _LOOKUPS.items())
    return Q(*lookups, _connector=Q.OR)


def erased_twins(keyed: Callable[[str], str], texts: Iterable[str], known: Iterable[object]) -> list[tuple[str, str]]:
    """Each of these fingerprints whose text is `known` from an erased item, with the keyed form that it has there."""
    erased = {each for each in known if isinstance(each, str) and len(each) == KEYED_LENGTH}
    return [(text, form) for text in texts if (form := keyed(text)) in erased] if erased else []


def place_rows(rubric: Rubric | None, rows: list[Wanted]) -> tuple[list[Place], dict[int, str]]:
    """Each row's place and, by position, why some can't have the one that they want."""
    stored = Entry.objects.filter(set__rubric=rubric) if rubric else Entry.objects.none()
    wanted = {row.split for row in rows}
    if wanted <= {"", _DEFAULT.split} and not stored.exclude(split=_DEFAULT.split).exists():
        return [_DEFAULT] * len(rows), {}
    keyed = keyed_digest(rubric.project_id if rubric else 0)
    if len(rows) <= _FEW:
        if_erased = {("text", keyed(row.fingerprint)) for row in rows}
        stored = stored.filter(tied_by({tie for row in rows for tie in ties(*row[:3])} | if_erased))
    taken: dict[Tie, Place] = {}
    if rubric and wanted & set(SEALED):
        # Text that a correction has since replaced was still tuned on.
        replaced = FrozenRow.objects.filter(version__set__rubric=rubric).exclude(item=F("entry__item"))
        for fingerprint, split in replaced.exclude(split__in=SEALED).values_list("item__fingerprint", "split"):
            taken["text", fingerprint] = Place(split)
    for fingerprint, item, group, *place in stored.order_by("id").values_list(
        "item__fingerprint", "item", "group", *Place._fields
    ):
        for tie in ties(fingerprint, item, group):
            if tie not in taken or (place[1] and place[0] == taken[tie].split):
                taken[tie] = Place(*place)
    placed = (text for kind, text in taken if kind == "text")
    for plain, erased in erased_twins(keyed, (row.fingerprint for row in rows), placed):
        taken.setdefault(("text", plain), taken["text", erased])
    places, conflicts = [_DEFAULT] * len(rows), {}
    # Rows that name a split go first, so that the others can follow them.
    for position in sorted(range(len(rows)), key=lambda position: not rows[position].split):
        row = rows[position]
        bonds = list(ties(*row[:3]))
        bound = [(tie[0], taken[tie]) for tie in bonds if tie in taken]
        split = row.split or (bound[0][1] if bound else _DEFAULT).split
        if clash := next(((kind, place) for kind, place in bound if place.split != split), None):
            conflicts[position] = (
                f"{_REASONS[clash[0]]} in the {clash[1].split} split already, so this row can't be in {split}. "
                "Give it the same split, or none."
            )
            continue
        places[position] = Place(split, min((place.revealed for _, place in bound if place.revealed), default=None))
        for tie in bonds:
            taken.setdefault(tie, places[position])
    return places, conflicts
