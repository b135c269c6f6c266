"""Whom an identity provider's word lets in. There is no open sign-up."""

from collections.abc import Mapping
from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db import transaction

from registry.errors import Refused
from registry.signin.models import Identity
from registry.teams.joining import accept_invitation, new_user
from registry.teams.models import LONGEST_NAME, Invitation, Secret, User


@transaction.atomic
def admit(claims: Mapping[str, Any]) -> tuple[User, bool]:
    """The user behind a provider's claims, and whether this first sign-in has replaced their password."""
    identity = {"issuer": claims["iss"], "subject": claims["sub"]}
    if known := Identity.objects.filter(**identity).first():
        return known.user, False
    email = _verified_address(claims)
    user = User.objects.filter(email=email, is_service=False).first() or _join(email, str(claims.get("name") or ""))
    if not user.is_active:
        raise Refused("This account is closed. Ask the operator if you need it again.")
    if Identity.objects.filter(issuer=identity["issuer"], user=user).exists():
        raise Refused(
            f"The account of {email} belongs to another identity at your provider. "
            "If it is yours, ask the operator to run `judge-registry link --reset-sso` for it."
        )
    Identity.objects.create(user=user, **identity)
    # Whoever held the invitation chose the password, and never proved the address. This ends their sessions too.
    had_password = user.has_usable_password()
    user.set_unusable_password()
    user.save(update_fields=["password"])
    return user, had_password


def _verified_address(claims: Mapping[str, Any]) -> str:
    email = claims.get("email")
    if not isinstance(email, str) or "@" not in email or not email.isprintable():
        raise Refused("Your provider gave no email address. Ask the operator to have it send the “email” claim.")
    # Lower-casing turns some other letters into ASCII ones, and so one address into another.
    email = email.lower() if email.isascii() else email
    trusted = email.rpartition("@")[2] in settings.OIDC_TRUSTED_DOMAINS
    if str(claims.get("email_verified", trusted)).lower() != "true":
        raise Refused(f"Your provider doesn't say that {email} is verified. Verify it there, or ask the operator.")
    return email


def _join(email: str, name: str) -> User:
    invitations = Invitation.objects.filter(Secret.in_force(), email=email).order_by("team")
    if not invitations:
        raise Refused(f"{email} has no account and no invitation. Ask an owner of your team to invite that address.")
    user = new_user(email, "".join(filter(str.isprintable, name))[:LONGEST_NAME])
    for invitation in invitations:
        accept_invitation(invitation, user)
    return user


def forget_identities(user: User) -> None:
    Identity.objects.filter(user=user).delete()


def end_two_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
