"""Finding rows to review, and agreeing with them or not being sure."""

from datetime import UTC, date, datetime, time
from typing import Any

import django_filters
from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet

from calibration.production.models import Flag, ProductionRow, Review, Route
from calibration.production.window import Window
from labelling.sets.reading import with_slice
from labelling.tables.words import is_outcome, unjudged
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team
from registry.judges.outcomes import Outcome
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

Rows = QuerySet[ProductionRow]
TO_REVIEW = Q(reviewed=False, route__gt="")
_STATES = {
    "queue": ("Waiting for a person", TO_REVIEW),
    "unsure": ("Someone was unsure", Q(pk__in=Review.objects.filter(opinion="unsure").values("row"), reviewed=False)),
    "reviewed": ("Reviewed", Q(reviewed=True)),
    "unreviewed": ("Not reviewed", Q(reviewed=False)),
}


class RowFilter(django_filters.FilterSet):
    q = django_filters.CharFilter(method="search", label="Text, id or trace id")
    verdict = django_filters.CharFilter(method="with_verdict", help_text="A label, “cannot judge” or “(error)”.")
    state = django_filters.ChoiceFilter(
        method="in_state",
        label="State",
        choices=[(key, words) for key, (words, _) in _STATES.items()],
        empty_label="Any",
    )
    route = django_filters.ChoiceFilter(label="Sent to a person for", choices=Route.choices, empty_label="Any")
    version = django_filters.NumberFilter("version__number", label="Version", min_value=1, max_value=10**6)
    # Not `at__date`, for which SQLite calls Python on every row.
    since = django_filters.DateFilter(method="from_day", label="From", widget=forms.DateInput({"type": "date"}))
    until = django_filters.DateFilter(method="to_day", label="To", widget=forms.DateInput({"type": "date"}))
    slice = django_filters.CharFilter(method="in_slice", help_text="As `language=de`.")

    def search(self, rows: Rows, name: str, text: str) -> Rows:
        stored = canonical(text)[1:-1]
        in_text = Q(content__icontains=stored) | Q(reasoning_json__icontains=stored)
        return rows.filter(in_text | Q(key=text) | Q(trace_id=text))

    def with_verdict(self, rows: Rows, name: str, word: str) -> Rows:
        found = Q(value__iexact=word)
        if (outcome := unjudged(word).outcome) != Outcome.UNREADABLE or is_outcome(word):
            found |= Q(outcome=outcome.value)
        return rows.filter(found)

    def from_day(self, rows: Rows, name: str, day: date) -> Rows:
        return rows.filter(at__gte=datetime.combine(day, time.min, UTC))

    def to_day(self, rows: Rows, name: str, day: date) -> Rows:
        return rows.filter(at__lte=datetime.combine(day, time.max, UTC))

    def in_state(self, rows: Rows, name: str, state: str) -> Rows:
        return rows.filter(_STATES[state][1])

    def in_slice(self, rows: Rows, name: str, pair: str) -> Rows:
        return with_slice(rows, pair)


def newest_first(window: Window) -> Rows:
    return window.rows().order_by("-received", "-id")


def queue(window: Window) -> Rows:
    """Oldest first. A row that the member was unsure of waits for someone else."""
    return window.rows().filter(TO_REVIEW).exclude(reviews__member=window.actor).order_by("id")


def review(actor: Membership, row: ProductionRow, opinion: str) -> None:
    """It takes the place of the member's earlier opinion, and of their flag while that is open."""
    require(actor, Can.REVIEW, row.judge.project)
    if opinion not in Review.Opinion.values:
        raise Refused("Choose agree or unsure.", "opinion")
    if opinion == Review.Opinion.AGREE and not row.value:
        raise Refused("There is no verdict to agree with. Flag the row with the right label.", "opinion")
    with transaction.atomic():
        lock_team(actor.team)
        own: Any = row.flags.filter(flagger=actor)
        if own.filter(~Q(state=Flag.State.OPEN) | Q(duplicates__isnull=False)).exists():
            raise Refused("A maintainer has acted on your flag on this row, so it stands.")
        Window(actor, row.judge).show([row])
        withdrawn, _ = own.delete()
        row.reviews.update_or_create(member=actor, defaults={"opinion": opinion})
        flagged = row.flags.exists()
        row.reviewed = flagged or row.reviews.filter(opinion=Review.Opinion.AGREE).exists()
        row.save(update_fields=["reviewed"])
        if withdrawn and not flagged:
            ProductionRow.objects.filter(pk=row.pk, draw=None).update(kept=False)
