from datetime import UTC, datetime

from django import forms

from calibration.audit.erasure import LONGEST_REASON
from registry.web.forms import LongText, PageForm


class MomentForm(PageForm):
    at = forms.DateTimeField(
        label="As of (UTC)",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"),
    )

    def clean_at(self) -> datetime | None:
        """A whole second counts to its end, so that an entry's time, as it is shown, takes the entry in."""
        try:
            at = self.cleaned_data["at"]
            return at and at.astimezone(UTC).replace(microsecond=at.microsecond or 999_999)
        except OverflowError as error:
            raise forms.ValidationError("Give a moment between the years 1 and 9999.") from error


class ErasureForm(PageForm):
    reason = LongText(
        label="Why",
        required=True,
        max_length=LONGEST_REASON,
        help_text="It stays on record for good, so don't quote the text or name its subject.",
    )
