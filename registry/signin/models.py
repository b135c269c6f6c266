from django.db import models

from registry.teams.models import User


class Identity(models.Model):
    """Who a user is at an identity provider. An address can pass to someone else; a subject never does."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_per_user"),
        ]
