from django.db import models

from registry.judges.providers import PROVIDERS
from registry.teams.models import Named, Team


class Connection(Named):
    """A team's model endpoint and key."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="connections")
    provider = models.CharField(max_length=20)
    url = models.CharField(max_length=500)
    encrypted_key = models.TextField(blank=True)
    allow_private = models.BooleanField(default=False, help_text="Whether the operator gave this URL.")
    context_tokens = models.PositiveIntegerField(null=True)
    concurrency = models.PositiveIntegerField(default=8)
    calls_a_minute = models.PositiveIntegerField(null=True)
    holder = models.CharField(max_length=32, blank=True, help_text="The lease of the job whose turn it is.")
    next_call = models.FloatField(default=0, help_text="When the rate allows another call, as Unix time.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "slug"], name="one_connection_per_slug")]

    @property
    def provider_name(self) -> str:
        return PROVIDERS[self.provider].name

    @property
    def has_key(self) -> bool:
        return bool(self.encrypted_key)
