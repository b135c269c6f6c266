"""The event, and the bases of all that an event can write."""

from typing import Any, ClassVar, NoReturn

import orjson
from django.db import models
from django.utils.functional import cached_property

from registry.history.digests import Layout
from registry.loading import QuicklyLoaded
from registry.teams.models import Project, Team, User


def parsed(column: str) -> Any:
    """A property that reads a column of canonical JSON. An empty or erased one reads as `{}`."""
    return cached_property(lambda row: orjson.loads(getattr(row, column) or "{}"))


class AppendOnly(QuicklyLoaded):
    """The database refuses to update or delete these rows: see `triggers`."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is evidence: write it with history.chain.record().")


class Event(AppendOnly):
    """One entry of a team's history. `body` is what is hashed; the other columns repeat it for queries."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="events", db_index=False)
    number = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=50)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+")
    subject = models.CharField(max_length=50, db_index=True)
    at = models.DateTimeField()
    body = models.TextField()
    hash = models.CharField(max_length=64)

    entry = parsed("body")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "number"], name="one_event_per_number")]


class Evidence(AppendOnly):
    # An event is written after its rows. While such a foreign key is open, SQLite searches every table that could
    # point to each new row, which makes a bulk insert quadratic. Verification finds a row with no event.
    event = models.ForeignKey(Event, models.PROTECT, related_name="+", db_constraint=False)

    chained: ClassVar[list[tuple[str, ...]]]
    """The columns that an event's digest covers, beside the id. For a new column add a list; never edit one."""

    class Meta:
        abstract = True

    @classmethod
    def layout(cls) -> Layout:
        floats = [field.attname for field in cls._meta.concrete_fields if isinstance(field, models.FloatField)]
        return Layout(tuple(cls.chained), tuple(floats))


class Erasable(Evidence):
    """Evidence with private text. Erasing sets `content` and `salt` to null, and keys any `fingerprint`."""

    content = models.TextField(null=True, default="")  # noqa: DJ001
    salt = models.CharField(max_length=32, null=True, default="")  # noqa: DJ001
    digest = models.CharField(max_length=64, default="")

    private = parsed("content")

    class Meta:
        abstract = True


class Version(Evidence):
    """One numbered state of a rubric, judge, bar or set."""

    number = models.PositiveIntegerField()
    note = models.TextField(blank=True)

    class Meta:
        abstract = True

    def describe(self) -> dict[str, str]:
        """The version's parts as headings and text, to show and to compare."""
        raise NotImplementedError
