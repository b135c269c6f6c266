from typing import Any

from django import forms

from calibration.production.rows.files import MOST_MEGABYTES
from registry.judges.models import Judge
from registry.web.forms import PageForm


class Names(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(",") if name.strip()]


def version_field(judge: Judge, **options: Any) -> forms.ModelChoiceField:
    versions = judge.versions.order_by("-number")
    return forms.ModelChoiceField(versions, to_field_name="number", empty_label=None, initial=judge.live, **options)


class FileForm(PageForm):
    advanced = ("verdict", "slices", "ignore")

    file = forms.FileField(help_text=f"CSV, JSON, JSON Lines or a workbook, of at most {MOST_MEGABYTES} MB.")
    verdict = forms.CharField(label="The verdict's column", required=False, help_text="Where it is not “verdict”.")
    slices = Names(label="Columns that are slices", required=False, help_text="With commas between them.")
    ignore = Names(
        label="Columns to leave out", required=False, help_text="Such as a label, which raters must not see."
    )

    def __init__(self, data: Any, files: Any, judge: Judge) -> None:
        super().__init__(data, files)
        self.fields["version"] = version_field(judge, help_text="For rows that name none.")
