from django.db import models
from django.db.models import Q
from django.utils import timezone

from registry.teams.models import Invitation, Membership


class Term(models.Model):
    """How long an auditor stays. It belongs to their invitation until they accept it."""

    member = models.OneToOneField(Membership, models.PROTECT, null=True, related_name="term")
    invitation = models.OneToOneField(Invitation, models.CASCADE, null=True, related_name="term")
    last_day = models.DateField(help_text="In UTC.")

    @staticmethod
    def over() -> Q:
        return Q(last_day__lt=timezone.now().date())

    @property
    def is_over(self) -> bool:
        return self.last_day < timezone.now().date()
