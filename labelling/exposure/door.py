"""The one way to verdicts and to other people's labels. It withholds what would spoil a measurement, and records."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from labelling.exposure.models import Exposure, Shown
from labelling.items.splits import SEALED
from registry.history.chain import Change, record
from registry.prepared import prepared
from registry.rubrics.models import Rubric
from registry.subjects import parts
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can, Role


def sealed(entry: str = "") -> Q:
    """Held-out and audit entries that nobody has revealed. `entry` is the path to them, as in `row__entry__`."""
    return Q(**{f"{entry}split__in": SEALED, f"{entry}revealed": None})


class Door:
    """What one member may see under one rubric. Narrow the rows with `admit`, then `note` the ones that are shown."""

    def __init__(self, actor: Membership, rubric: Rubric) -> None:
        require(actor, Can.READ, rubric.project)
        self.actor, self.rubric = actor, rubric

    def admit[Rows: QuerySet[Any]](self, rows: Rows, entry: str = "") -> Rows:
        if self.actor.role == Role.AUDITOR:
            return rows
        return self.not_owed(rows, entry).exclude(sealed(entry))

    def withheld[Rows: QuerySet[Any]](self, rows: Rows, entry: str = "") -> Rows:
        """The rows that `admit` leaves out."""
        if self.actor.role == Role.AUDITOR:
            return rows.none()
        owed = [(f"{entry}item__origin__in", origins) for origins in self._owed]
        return rows.filter(Q(sealed(entry), *owed, _connector=Q.OR))

    def not_owed[Rows: QuerySet[Any]](self, rows: Rows, entry: str = "") -> Rows:
        """Without the items that wait for the member's own label. Counts and figures start here.

        Sealed rows stay in, since a count of them spoils nothing.
        """
        for origins in self._owed:
            rows = rows.exclude(**{f"{entry}item__origin__in": origins})
        return rows

    def owes(self, rows: QuerySet[Any], entry: str = "") -> bool:
        """If so, a stored total over these rows must not show: less the rows in sight, it gives the others away."""
        return any(rows.filter(**{f"{entry}item__origin__in": origins}).exists() for origins in self._owed)

    @cached_property
    def _owed(self) -> list[Any]:
        """The queue, a higher subject, says what the member has to label."""
        return [origins for part in parts("withholding") for origins in part.owed_origins(self.actor, self.rubric)]

    def note(self, shown: dict[Shown, Collection[int]]) -> None:
        """Record what the member sees for the first time, given as the items' origins."""
        new = {what: unseen(self.actor, self.rubric, what, origins) for what, origins in shown.items()}
        if new := {what: origins for what, origins in new.items() if origins}:
            with record(self.actor, "exposure.recorded") as change:
                change.about(self.rubric, shown=" and ".join(new), rows=len(set().union(*new.values())))
                for what, origins in new.items():
                    add_exposure(change, self.actor, self.rubric, what, origins)


def unseen(member: Membership, rubric: Rubric | int, shown: Shown | None, origins: Collection[int]) -> set[int]:
    """The origins whose labels or verdicts, or with None both, the member has never been shown."""
    return _outside(origins, [member.user_id], rubric if isinstance(rubric, int) else rubric.pk, shown)


def judged_origins(rubric: Rubric, origins: Collection[int]) -> set[int]:
    """The origins whose verdicts someone has been shown. An auditor's reading spends nothing."""
    readers = rubric.project.team.memberships.exclude(role=Role.AUDITOR).values_list("user", flat=True)
    return set(origins) - _outside(origins, list(readers), rubric.pk, Shown.VERDICTS)


@prepared
def _exposures(users: Any, rubric: Any, lowest: Any, highest: Any) -> Any:
    near = Exposure.objects.filter(user__in=users, rubric=rubric, last__gte=lowest, first__lte=highest)
    return near.values_list("first", "last", "shown")


def _outside(origins: Collection[int], users: list[int], rubric: int, shown: Shown | None) -> set[int]:
    found = _exposures(users, rubric, min(origins), max(origins)) if origins else []
    return not_within(origins, [(first, last) for first, last, what in found if shown in (None, what)])


def not_within(origins: Collection[int], spans: Iterable[tuple[int, int]]) -> set[int]:
    wanted, remaining = sorted(origins), set(origins)
    for first, last in spans:
        remaining.difference_update(wanted[bisect_left(wanted, first) : bisect_left(wanted, last + 1)])
    return remaining


def add_exposure(change: Change, member: Membership, rubric: Rubric, shown: Shown, origins: Iterable[int]) -> None:
    firsts: list[int] = []
    lasts: list[int] = []
    for origin in sorted(origins):
        if lasts and origin <= lasts[-1] + 1:
            lasts[-1] = origin
        else:
            firsts.append(origin)
            lasts.append(origin)
    change.add_many(Exposure, user_id=member.user_id, rubric_id=rubric.pk, shown=shown.value, first=firsts, last=lasts)
