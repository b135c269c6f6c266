from django.db import models
from django.utils import timezone

from registry.teams.models import Membership, Project, Team


class Notice(models.Model):
    """Something that a member should hear of."""

    member = models.ForeignKey(Membership, models.PROTECT, related_name="notices")
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    page = models.CharField(max_length=1000)
    read = models.BooleanField(default=False)


class Webhook(models.Model):
    team = models.ForeignKey(Team, models.PROTECT, related_name="webhooks")
    host = models.CharField(max_length=255)
    encrypted_url = models.TextField(help_text="A chat app's URL is itself a key.")
    encrypted_secret = models.TextField()
    allow_private = models.BooleanField(default=False, help_text="Whether the operator gave this URL.")
    last_result = models.CharField(max_length=300, blank=True)
