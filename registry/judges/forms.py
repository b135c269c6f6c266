from typing import Any

from django import forms

from registry.judges.method import Method
from registry.judges.models import JudgeVersion
from registry.judges.services import LONGEST_PROMPT
from registry.rubrics.forms import rubric_field
from registry.teams.models import Project
from registry.web.forms import LongText, VersionedForm


class JudgeForm(VersionedForm):
    """Cleans its options into one `method`."""

    model = forms.CharField(required=False, max_length=200, help_text="As its provider names it.")
    prompt = LongText(
        rows=8, max_length=LONGEST_PROMPT, help_text="Optional. Kept on record, so that a change shows as a version."
    )
    threshold = forms.FloatField(required=False, help_text="Where the judge gives a score: the lowest that passes.")

    field_order = ["name", "rubric"]

    def __init__(self, data: Any, project: Project, version: JudgeVersion | None = None, rubric: str = "") -> None:
        super().__init__(
            data, version.method.as_dict() if version else {"rubric": rubric}, version.number if version else None
        )
        self.kept = version.method.as_dict() if version else {}
        if not version:
            self.fields["rubric"] = rubric_field(project)
            self.order_fields(self.field_order)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        options = {name: data.pop(name, None) for name in ("model", "prompt", "threshold")}
        return data | {"method": Method.from_dict(self.kept | options)}
