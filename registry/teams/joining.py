"""The ways in: the first user's link, invitations, and sign-in links."""

from datetime import date, timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction

from registry.errors import Refused
from registry.history.chain import record
from registry.teams.access import require
from registry.teams.models import Invitation, Membership, Project, Secret, SignInLink, User
from registry.teams.roles import Can
from registry.teams.secrets import link_to, new_secret
from registry.teams.services import check_last_day, create_project, create_team, people_in
from registry.terms.models import Term

INVITATION_LIFETIME = timedelta(days=14)
LINK_LIFETIME = timedelta(days=1)


def new_user(email: str, name: str, password: str | None = None) -> User:
    """An unsaved user. Hashing a password is slow, so it happens before any transaction."""
    return User(email=email.strip().lower(), name=name, password=make_password(password))


def user_by_email(email: str) -> User:
    if user := User.objects.filter(email=email.strip().lower(), is_active=True, is_service=False).first():
        return user
    raise Refused(f"No user has the address {email}.")


@transaction.atomic
def sign_in_link(user: User | None, destination: str = "/", reusable: bool = False) -> str:
    """A link that signs the user in or, without one, makes the first. It ends their earlier links."""
    SignInLink.objects.filter(user=user).update(ended=True)
    secret, columns = new_secret(None if reusable else LINK_LIFETIME)
    SignInLink.objects.create(user=user, destination=destination, reusable=reusable, **columns)
    return link_to("enter", secret)


def use_up(link: SignInLink | Invitation) -> None:
    if not type(link).objects.filter(Secret.in_force(), pk=link.pk).update(ended=True):
        raise Refused("This link has been used already.")


@transaction.atomic
def create_first_user(link: SignInLink, user: User, team: str, project: str) -> Project:
    use_up(link)
    if User.objects.exists():
        raise Refused("This installation has its first user already. Ask them for an invitation.")
    user.is_superuser = True
    user.save()
    return create_project(create_team(user, team), project)


def invite(actor: Membership, email: str, role: str, last_day: date | None = None) -> tuple[Invitation, str]:
    require(actor, Can.MANAGE)
    check_last_day(role, last_day)
    email = email.strip().lower()
    with record(actor, "member.invited") as change:
        if people_in(actor.team).filter(user__email=email).exists():
            raise Refused(f"{email} is in this team already.", "email")
        actor.team.invitations.filter(email=email).update(ended=True)
        secret, columns = new_secret(INVITATION_LIFETIME)
        invitation = actor.team.invitations.create(invited_by=actor, email=email, role=role, **columns)
        change.about(actor.team, email=email, role=f"{role}, until {last_day}" if last_day else role)
        if last_day:
            Term.objects.create(invitation=invitation, last_day=last_day)
    return invitation, link_to("join", secret)


def withdraw_invitation(actor: Membership, invitation: Invitation) -> None:
    require(actor, Can.MANAGE)
    with record(actor, "member.uninvited") as change:
        use_up(invitation)
        change.about(actor.team, email=invitation.email)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> Membership:
    if user.email != invitation.email:
        raise Refused(f"This invitation is for {invitation.email}. Sign out, then open it again.")
    term = Term.objects.filter(invitation=invitation)
    if term.filter(Term.over()).exists():
        raise Refused("The last day of this audit has passed. Ask for a new invitation.")
    use_up(invitation)
    if user.pk is None:
        user.save()
    member, _ = Membership.objects.update_or_create(
        team=invitation.team, user=user, defaults={"role": invitation.role, "is_active": True}
    )
    with record(member, "member.joined") as change:
        change.about(member, role=member.role)
        term.update(member=member, invitation=None)
    return member


def reset_password(link: SignInLink, user: User, password: str) -> None:
    user.set_password(password)
    with transaction.atomic():
        use_up(link)
        user.save(update_fields=["password"])
