from typing import Any

from django import forms

from calibration.bars.models import Requirement
from calibration.bars.services import MOST_CONDITIONS, Terms
from calibration.stats.bars import USES, BarError, Condition
from calibration.stats.catalogue import FIGURES, figures_for
from registry.rubrics.scales import Scale
from registry.web.forms import PageForm, VersionedForm

_SHORT = forms.TextInput({"size": 12})


def _typed_as(figure: str) -> int:
    """People type rates as percentages."""
    return 100 if FIGURES[figure].unit in ("rate", "points") else 1


class ConditionForm(PageForm):
    figure = forms.ChoiceField()
    side = forms.ChoiceField(label="Must be", choices=[("most", "at most"), ("least", "at least")], initial="most")
    limit = forms.FloatField(required=False)
    bound = forms.BooleanField(label="With 95% confidence", required=False)
    slice_name = forms.CharField(label="Only where the slice", required=False, max_length=200, widget=_SHORT)
    slice_value = forms.CharField(label="has the value", required=False, max_length=200, widget=_SHORT)

    def __init__(self, *args: Any, scale: Scale, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scale = scale
        choices = [(each.name, each.label + (" (%)" * (_typed_as(each.name) > 1))) for each in figures_for(scale)]
        self.fields["figure"] = forms.ChoiceField(required=False, choices=[("", "None (remove)"), *choices])

    @staticmethod
    def initial_for(condition: Condition) -> dict[str, Any]:
        limit = f"{condition.limit * _typed_as(condition.figure):.10g}"
        return condition.as_dict() | {"limit": limit, "side": "least" if condition.at_least else "most"}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or not data["figure"]:
            return {}
        limit, side = data.pop("limit"), data.pop("side")
        if limit is None:
            raise forms.ValidationError({"limit": "Give the limit."})
        condition = Condition(limit=round(limit / _typed_as(data["figure"]), 12), at_least=side == "least", **data)
        try:
            condition.check(self.scale)
        except BarError as error:
            raise forms.ValidationError(str(error)) from error
        return {"condition": condition}


class BarForm(VersionedForm):
    """Cleans its fields into one `terms`."""

    use = forms.ChoiceField(label="What the judge will decide", choices=list(USES.items()))
    requirements = forms.MultipleChoiceField(
        label="Conditions beside the figures",
        choices=Requirement.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    field_order = ["name"]

    def __init__(self, data: Any, scale: Scale, terms: Terms, name: str = "", editing: int | None = None) -> None:
        super().__init__(data, {"name": name, "use": terms.use, "requirements": list(terms.requirements)}, editing)
        formset = forms.formset_factory(
            ConditionForm, extra=0 if terms.conditions else 1, max_num=MOST_CONDITIONS, absolute_max=2 * MOST_CONDITIONS
        )
        initial = [ConditionForm.initial_for(condition) for condition in terms.conditions]
        # A bound formset skips a row that equals its initial values, so it gets none.
        self.conditions = formset(
            data, initial=None if data else initial, prefix="conditions", form_kwargs={"scale": scale}
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.conditions.is_valid():
            raise forms.ValidationError("A condition below needs correcting.")
        conditions = [form.cleaned_data["condition"] for form in self.conditions if form.cleaned_data]
        data["terms"] = Terms(data.pop("use", ""), conditions, data.pop("requirements", ()))
        return data
