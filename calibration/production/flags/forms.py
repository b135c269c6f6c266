from typing import Any

from django import forms

from calibration.production.forms import EditForm, Ids, mask_field, set_field
from calibration.production.models import Flag
from calibration.production.private import finds
from labelling.queue.answers import LONGEST_NOTE
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.scales import CANNOT_JUDGE
from registry.web.forms import LongText, PageForm


class CaseForm(PageForm):
    advanced = ("link", "trace_id")

    link = forms.CharField(label="A link to where you saw it", required=False)
    trace_id = forms.CharField(required=False)

    def __init__(self, data: Any, version: JudgeVersion) -> None:
        super().__init__(data)
        known = next(filter(None, version.judge.rubric.sets.values_list("fields", flat=True)), None)
        names = version.method.fields or known or ("question", "answer")
        self.texts = {f"text-{number}": name for number, name in enumerate(names)}
        for field, name in self.texts.items():
            self.fields[field] = LongText(label=name)
        labels = [("", "Choose"), *((label, label) for label in version.scale.labels)]
        self.fields["verdict"] = forms.ChoiceField(label="The judge said", choices=[*labels, (CANNOT_JUDGE,) * 2])
        self.fields["label"] = forms.ChoiceField(label="The right label", choices=labels)
        self.fields["why"] = forms.CharField(label="Why, in one sentence", max_length=LONGEST_NOTE)

    def clean(self) -> dict[str, Any]:
        item = {name: self.cleaned_data.pop(field, "") for field, name in self.texts.items()}
        return self.cleaned_data | {"item": item}


class AcceptForm(EditForm):
    def __init__(self, data: Any, flag: Flag) -> None:
        super().__init__(data, flag.row)
        self.finds += finds(flag.why)
        self.fields["why"] = LongText(2, label="The flagger's reason", initial=flag.why, required=True)
        self.fields["target"] = set_field(flag.judge)
        if self.finds:
            self.fields["mask"] = mask_field(initial=True)


class BulkForm(PageForm):
    flags = Ids()
    mask = mask_field(initial=True)
    reason = forms.CharField(label="Reason for dismissing", required=False)
    into = forms.IntegerField(required=False, min_value=1, max_value=10**17)

    def __init__(self, data: Any, judge: Judge) -> None:
        super().__init__(data)
        self.fields["target"] = set_field(judge)
        self.fields["target"].required = bool(data) and data.get("do") == "accept"
