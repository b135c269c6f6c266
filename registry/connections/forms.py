from typing import Any

from django import forms

from registry.connections.models import Connection
from registry.connections.services import LONGEST_KEY, MOST_AT_ONCE, SETTINGS
from registry.judges.providers import PROVIDERS
from registry.web.forms import NameForm

_LARGEST = 10**9


class ConnectionForm(NameForm):
    provider = forms.ChoiceField(
        choices=[(key, provider.name) for key, provider in PROVIDERS.items()],
        help_text="For a model on your own machine, choose Ollama, vLLM or Other. They need no key.",
    )
    url = forms.CharField(label="URL", required=False, max_length=500)
    key = forms.CharField(
        required=False,
        max_length=LONGEST_KEY,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Stored encrypted, and never shown again. A changed URL clears it.",
    )
    concurrency = forms.IntegerField(
        label="Calls at once", initial=8, min_value=1, max_value=MOST_AT_ONCE, help_text="Over all of the team's runs."
    )
    calls_a_minute = forms.IntegerField(
        required=False, min_value=1, max_value=_LARGEST, help_text="Empty for no limit."
    )
    context_tokens = forms.IntegerField(
        label="Context size in tokens",
        required=False,
        min_value=1,
        max_value=_LARGEST,
        help_text="A prompt that doesn't fit is then an error, where the server might cut it without a word.",
    )
    archived = forms.BooleanField(label="Archived: no new run may use it", required=False)

    advanced = ("concurrency", "calls_a_minute", "context_tokens", "archived")
    advanced_title = "Limits"
    field_order = ["provider"]

    def __init__(self, data: Any, connection: Connection | None = None) -> None:
        super().__init__(data, initial={name: getattr(connection, name) for name in SETTINGS} if connection else None)
        for name in ("name", "provider") if connection else ("archived",):
            del self.fields[name]
        if connection:
            self.advanced_title = "Limits, and archiving"
            self.fields["url"].help_text = "Leave it empty for the provider's usual one."
