"""API tokens. A personal one acts as its owner in one team; a team token acts as a service account with a role."""

import uuid
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from registry.errors import Refused
from registry.history.chain import record
from registry.teams.access import require
from registry.teams.joining import new_user
from registry.teams.models import LONGEST_NAME, Membership, Secret, Token
from registry.teams.roles import Can, Role
from registry.teams.secrets import find_secret, new_secret

SENDER = "sender"
"""No member's role: a reviewer's token that only the endpoints for sending accept."""
TEAM_TOKEN_ROLES = [Role.MAINTAINER.value, Role.REVIEWER.value, Role.AUDITOR.value, SENDER]
LONGEST_LIFE_DAYS = 3650
_PREFIX = "jr_"
# A write on every request would make readers wait for writers.
_LAST_USE_PRECISION = timedelta(minutes=10)
# Built once, since every request to the API starts with it.
_USABLE = Token.objects.filter(membership__is_active=True, membership__user__is_active=True).select_related(
    "membership__user", "membership__team"
)


def tokens_for(actor: Membership) -> QuerySet[Token]:
    """The actor's own tokens and, for an owner, the team's."""
    shown = Q(membership=actor)
    if actor.can(Can.MANAGE):
        shown |= Q(membership__team=actor.team, membership__user__is_service=True)
    return Token.objects.filter(shown, Secret.in_force()).select_related("membership__user").order_by("-id")


def create_token(actor: Membership, name: str, days: int | None = None, role: str = "") -> tuple[Token, str]:
    """A personal token or, given a role, a team token. Its secret can't be had again."""
    require(actor, Can.MANAGE if role else Can.ENTER)
    if role and role not in TEAM_TOKEN_ROLES:
        raise Refused(f"A team token's role is one of: {', '.join(TEAM_TOKEN_ROLES)}.", "role")
    if not name.strip() or len(name) > LONGEST_NAME:
        raise Refused(f"A token's name has from 1 to {LONGEST_NAME} characters.", "name")
    if days is not None and not 1 <= days <= LONGEST_LIFE_DAYS:
        raise Refused(f"A token lasts from 1 to {LONGEST_LIFE_DAYS} days, or for good.", "days")
    secret, columns = new_secret(timedelta(days=days) if days else None, _PREFIX)
    with record(actor, "token.created") as change:
        holder = _service_account(actor, name, Role.REVIEWER if role == SENDER else role) if role else actor
        token = holder.tokens.create(name=name, prefix=secret[:10], send_only=role == SENDER, **columns)
        change.about(actor.team, token=name, prefix=token.prefix, role=role or holder.role)
    return token, secret


def revoke_token(actor: Membership, token: Token) -> None:
    require(actor, Can.ENTER if token.membership_id == actor.pk else Can.MANAGE)
    with record(actor, "token.revoked") as change:
        token.ended = True
        token.save(update_fields=["ended"])
        change.about(actor.team, token=token.name, prefix=token.prefix)


def use_token(secret: str) -> Token | None:
    token = find_secret(_USABLE, secret)
    now = timezone.now()
    if token and (token.last_used is None or now - token.last_used > _LAST_USE_PRECISION):
        Token.objects.filter(pk=token.pk).update(last_used=now)
    return token


def is_sender(actor: Membership) -> bool:
    return actor.user.is_service and actor.tokens.filter(send_only=True).exists()


def _service_account(owner: Membership, name: str, role: str) -> Membership:
    user = new_user(f"{uuid.uuid4().hex}@token.invalid", f"Token “{name[:80]}”")
    user.is_service = True
    user.save()
    return Membership.objects.create(team=owner.team, user=user, role=role)
