"""An auditor's last day. Once it has passed, `teams.access` treats them as an outsider, scheduler or no scheduler."""

from datetime import date

from django.db import transaction

from registry.history.chain import lock_team, record
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can
from registry.teams.services import check_last_day, end_membership
from registry.terms.models import Term


def set_last_day(actor: Membership, member: Membership, last_day: date | None) -> None:
    require(actor, Can.MANAGE)
    with record(actor, "member.term_set" if last_day else "member.term_lifted") as change:
        member.refresh_from_db()
        check_last_day(member.role, last_day)
        change.about(member, last_day=last_day and last_day.isoformat())
        Term.objects.filter(member=member).delete()
        if last_day:
            Term.objects.create(member=member, last_day=last_day)


def end_terms() -> None:
    """Put on record what has held since midnight."""
    over = Term.objects.filter(Term.over(), member__isnull=False)
    for member in Membership.objects.filter(pk__in=over.values("member")):
        with transaction.atomic():
            lock_team(member.team)
            if term := over.filter(member=member).first():
                with record(member, "member.term_ended") as change:
                    change.about(member, last_day=term.last_day.isoformat())
                    end_membership(member)
