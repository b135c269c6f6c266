"""The one way to production verdicts: `labelling.exposure`'s door, for rows that may not be items yet."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from calibration.production.models import Copy, Flag, ProductionRow, Sighting
from labelling.exposure.door import Door, sealed
from labelling.exposure.models import Shown
from registry.history.bulk import in_batches
from registry.history.chain import lock_team
from registry.judges.models import Judge
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can, Role


def require_reader(actor: Membership, project: Project) -> None:
    """Those who review, and auditors."""
    require(actor, Can.READ if actor.role == Role.AUDITOR else Can.REVIEW, project)


class Window(Door):
    """Narrow with `rows` or `flags`, then `show` those whose verdicts are shown."""

    def __init__(self, actor: Membership, judge: Judge) -> None:
        # The door's own check would turn reviewers away.
        require_reader(actor, judge.project)
        self.actor, self.judge, self.rubric = actor, judge, judge.rubric
        self._copies = Copy.objects.filter(rubric=judge.rubric_id)

    def rows(self) -> QuerySet[ProductionRow]:
        return self._unsealed(
            self._not_to_label(self.judge.production_rows.prefetch_related("version__rubric_version"))
        )

    def flags(self) -> QuerySet[Flag]:
        """A reviewer gets only their own, since a flag is a label. Those stay in sight when their row is sealed."""
        related = ("row__version__rubric_version", "flagger__user", "settled_by__user", "entry__set", "merged_into")
        flags = self._not_to_label(self.judge.flags.select_related(*related), "row__")
        return self._unsealed(flags, "row__") if self.actor.can(Can.READ) else flags.filter(flagger=self.actor)

    def _not_to_label[Rows: QuerySet[Any]](self, rows: Rows, path: str = "") -> Rows:
        for origins in self._owed:
            rows = self._without(rows, path, self._copies.filter(entry__item__origin__in=origins))
        return rows

    def _unsealed[Rows: QuerySet[Any]](self, rows: Rows, path: str = "") -> Rows:
        if self.actor.role == Role.AUDITOR:
            return rows
        return self._without(rows, path, self._copies.filter(sealed("entry__")))

    def _without[Rows: QuerySet[Any]](self, rows: Rows, path: str, copies: QuerySet[Copy]) -> Rows:
        return rows.exclude(**{f"{path}fingerprint__in": copies.values("fingerprint")})

    def show(self, rows: Iterable[ProductionRow]) -> list[Any]:
        shown = list(rows)
        self.saw(row.fingerprint for row in shown)
        return shown

    def show_flags(self, flags: Iterable[Flag]) -> list[Any]:
        shown = list(flags)
        for flag in shown:
            flag.row.judge = self.judge
        self.show(flag.row for flag in shown)
        return shown

    def saw(self, fingerprints: Iterable[str]) -> None:
        # Under the lock, so that a row which is being copied gets the sighting or the exposure.
        for batch in in_batches(sorted(set(fingerprints) - {""})):
            with transaction.atomic():
                lock_team(self.actor.team)
                if self.actor.can(Can.LABEL) and not self.actor.user.is_service:
                    sightings = [Sighting(rubric=self.rubric, user=self.actor.user, fingerprint=each) for each in batch]
                    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
                origins = self._copies.filter(fingerprint__in=batch).values_list("entry__item__origin", flat=True)
                self.note({Shown.VERDICTS: set(origins)})
