from typing import Any

from django import forms

from labelling.queue.models import MOST_LABELS, Plan
from labelling.queue.people import labellers_in
from labelling.queue.showing import hidden_fields, pair_fields
from registry.rubrics.scales import Kind
from registry.web.forms import PageForm


class PlanForm(PageForm):
    advanced = ("overlap", "hidden")

    labels = forms.IntegerField(
        label="Labels for each row",
        min_value=0,
        max_value=MOST_LABELS,
        help_text="Each from another person, who sees no other. Two show whether people agree. 0 pauses the set.",
    )
    people: forms.Field = forms.ModelMultipleChoiceField(
        None,
        label="Only from these people",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick nobody to let anyone label. Those you tick can't open a row until they have labelled it.",
    )
    overlap = forms.IntegerField(
        label="Share of the rows that get them all, in percent",
        min_value=1,
        max_value=100,
        help_text="The other rows get one label.",
    )
    hidden = forms.MultipleChoiceField(
        label="Fields that raters don't see",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Hide whatever names the model that wrote an answer. Ids and slices never show.",
    )
    first = forms.ChoiceField(label="The field that is answer A")
    second = forms.ChoiceField(label="The field that is answer B")

    def __init__(self, data: Any, plan: Plan) -> None:
        target, pair = plan.set, pair_fields(plan)
        initial = {
            "labels": plan.per_row,
            "overlap": plan.overlap,
            "people": list(target.seats.filter(named=True).values_list("member", flat=True)),
            "hidden": hidden_fields(plan),
        }
        super().__init__(data, initial=initial | dict(zip(("first", "second"), pair, strict=False)))
        fields: dict[str, Any] = self.fields
        fields["people"].queryset = labellers_in(target.project.team)
        for name in ("hidden", "first", "second"):
            fields[name].choices = [(field, field) for field in target.fields]
        if target.rubric_version.scale.kind != Kind.PAIRWISE or not pair:
            del fields["first"], fields["second"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["pair"] = [data.pop(name) for name in ("first", "second") if name in data]
        if "hidden" not in self.changed_data and "hidden" in data and not data["hidden"]:
            data["hidden"] = None
        return data
