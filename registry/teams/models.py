from functools import lru_cache

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from registry.loading import QuicklyLoaded
from registry.teams.roles import Can, Role

LONGEST_NAME = 100


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    is_active = models.BooleanField(default=True)
    is_service = models.BooleanField(default=False, help_text="Stands behind a team token, and can't sign in.")

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email


class Team(models.Model):
    name = models.CharField(max_length=LONGEST_NAME)
    slug = models.SlugField(max_length=LONGEST_NAME, unique=True, allow_unicode=True)
    is_demo = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.slug])


class Membership(models.Model):
    """A person's place in a team. Every service takes one as its actor."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)

    def can(self, ability: Can) -> bool:
        return self.is_active and self.role in ability.roles


class Named(QuicklyLoaded):
    """Something that people name, link to and archive."""

    name = models.CharField(max_length=LONGEST_NAME)
    slug = models.SlugField(max_length=LONGEST_NAME, allow_unicode=True, db_index=False)
    archived = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Project(Named):
    team = models.ForeignKey(Team, models.PROTECT, related_name="projects")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "slug"], name="one_project_per_slug")]

    def get_absolute_url(self) -> str:
        return self.url("project")

    def url(self, name: str, *arguments: object) -> str:
        return _address(name, self.team.slug, self.slug, *map(str, arguments))


@lru_cache(maxsize=10_000)
def _address(name: str, *arguments: str) -> str:
    """A list has several links a row, and each takes Django as long as loading the row."""
    return reverse(name, args=arguments)


class InProject(Named):
    project = models.ForeignKey(Project, models.PROTECT, related_name="%(class)ss")

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="one_%(class)s_per_slug")]

    def get_absolute_url(self) -> str:
        return self.project.url(str(self._meta.model_name), self.slug)


class Secret(models.Model):
    """Something that is shown once. Only its hash is kept."""

    secret_hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(null=True)
    ended = models.BooleanField(default=False, help_text="Used up or revoked.")

    class Meta:
        abstract = True

    @staticmethod
    def in_force() -> Q:
        return Q(ended=False) & (Q(expires=None) | Q(expires__gt=timezone.now()))


class Invitation(Secret):
    team = models.ForeignKey(Team, models.PROTECT, related_name="invitations")
    invited_by = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    email = models.EmailField()
    role = models.CharField(max_length=20, choices=Role)


class SignInLink(Secret):
    """Signs its user in. Without a user, it makes the installation's first."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reusable = models.BooleanField(default=False)
    destination = models.CharField(max_length=500, default="/")


class Token(Secret):
    membership = models.ForeignKey(Membership, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=LONGEST_NAME)
    prefix = models.CharField(max_length=12, help_text="The token's first characters, to tell it from others.")
    last_used = models.DateTimeField(null=True)
    send_only = models.BooleanField(default=False, help_text="It sends production verdicts and flags, and no more.")
