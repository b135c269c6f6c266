from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone

from calibration.decisions import scopes
from calibration.decisions.models import Decision
from calibration.decisions.services import LONGEST_REASON, USUAL_DAYS
from calibration.records.models import Record
from calibration.stats.catalogue import percent
from registry.teams.models import Project
from registry.web.forms import LongText, ObjectChoice, PageForm

_OVERRIDE_DAYS = 14


class ReasonForm(PageForm):
    reason = LongText(
        required=True, max_length=LONGEST_REASON, help_text="It stays on record, so quote no private text."
    )


class ScopeChangeForm(ReasonForm):
    def __init__(self, data: Any, project: Project, judge: str = "") -> None:
        super().__init__(data)
        self.fields["reason"].label = "What has changed"
        judges = {each.slug: (each, each.name) for each in project.judges.filter(archived=False)}
        choices = {"": (None, "Every judge of this project"), **judges}
        self.fields["judge"] = ObjectChoice(choices, label="It affects", required=False, initial=judge)


class GrantForm(PageForm):
    reason = LongText(max_length=LONGEST_REASON, help_text="It stays on record, so quote no private text.")
    ends = forms.DateField(label="It holds until", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    to_person = LongText(
        rows=2,
        label="What always goes to a person",
        max_length=LONGEST_REASON,
        help_text="“Cannot judge”, and rows outside the slices that it covers, always do.",
    )

    def __init__(self, data: Any, record: Record, kind: str) -> None:
        overriding = kind == Decision.Kind.OVERRIDE
        ends = timezone.now().date() + timedelta(days=_OVERRIDE_DAYS if overriding else USUAL_DAYS)
        super().__init__(data, initial={"ends": ends})
        self.fields["reason"].required = overriding
        measured = scopes.slices_held(record)
        self.held = {name: values for name, values in measured.items() if len(values) > 1}
        if fixed := [f"{name} is {values[0]}" for name, values in measured.items() if len(values) == 1]:
            only = f" It covers only rows where {' and '.join(fixed)}, as the record measured no others."
            self.fields["to_person"].help_text = f"{self.fields['to_person'].help_text}{only}"
        for at, (name, values) in enumerate(self.held.items()):
            self.fields[f"slice{at}"] = _ticks(
                f"It covers rows where {name} is", dict(zip(values, values, strict=True)), values
            )
        if thresholds := scopes.certified_thresholds(record):
            choices = {
                str(rate): (rate, f"Below {least}, to keep disagreement under {percent(rate)}")
                for rate, least in thresholds.items()
            }
            self.fields["tolerated"] = ObjectChoice(
                {**choices, "": (None, "Never")},
                label="Send a verdict to a person when its confidence is low",
                initial=next(iter(choices)),
                required=False,
            )
        if rules := scopes.unguarded_rules(record.calibration.judge_version):
            label = "These are hard safety rules. Tick each that a person checks on every item"
            self.fields["person_checks"] = _ticks(label, {rule.key: rule.question for rule in rules}, [])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        slices = {name: data.pop(f"slice{at}", []) for at, name in enumerate(self.held)}
        return data | {"slices": slices}


def _ticks(label: str, choices: dict[str, str], ticked: list[str]) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(
        label=label, choices=list(choices.items()), initial=ticked, widget=widget, required=False
    )
