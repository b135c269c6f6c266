from typing import Any

from django import forms

from calibration.records.models import Calibration
from calibration.review.causes import LONGEST_NOTE
from calibration.review.models import Cause
from registry.rubrics.services import LONGEST_TEXT
from registry.web.forms import LongText, ObjectChoice, PageForm

_JUDGE_ERROR = "kind=" + "|".join(Cause.JUDGE_ERRORS)


class KeyedRadios(forms.RadioSelect):
    """Each choice answers to a digit."""

    option_template_name = "review/keyed_option.html"

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        key = str((int(option["index"]) + 1) % 10)
        # With the focus in the form, Enter saves it.
        option["attrs"] |= {"data-key": key, "data-then": option["attrs"]["id"]}
        return option | {"key": key}


class CauseForm(PageForm):
    kind = forms.ChoiceField(label="Why do they differ?", choices=Cause.Kind.choices, widget=KeyedRadios)
    accepted = forms.BooleanField(
        label="We knowingly accept this error (A)",
        required=False,
        widget=forms.CheckboxInput({"data-key": "a"}),
        help_text="A false pass counts as explained once it reproduces and you accept it.",
    )
    said_to_reproduce = forms.BooleanField(
        label="We ran it again, and it reproduces (R)", required=False, widget=forms.CheckboxInput({"data-key": "r"})
    )
    right_label = forms.ChoiceField()
    note = forms.CharField(
        label="Note (N)", required=False, max_length=LONGEST_NOTE, widget=forms.TextInput({"data-key": "n"})
    )

    shown_when = {
        "accepted": _JUDGE_ERROR,
        "said_to_reproduce": _JUDGE_ERROR,
        "right_label": f"kind={Cause.Kind.LABEL}",
    }

    def __init__(self, data: Any, calibration: Calibration, given: Cause | None = None, **options: Any) -> None:
        kept = ("kind", "note", "accepted", "said_to_reproduce")
        super().__init__(data, initial={name: getattr(given, name) for name in kept} if given else None, **options)
        labels = [("", "What the judge said"), *((label, label) for label in calibration.scale.labels)]
        self.fields["right_label"] = forms.ChoiceField(label="The right label", required=False, choices=labels)
        if not calibration.run.imported:
            del self.fields["said_to_reproduce"]


class GroupCauseForm(CauseForm):
    """A page holds several, so none answers to a key."""

    kind = forms.ChoiceField(label="One cause for them all", choices=[("", "Choose…"), *Cause.Kind.choices])
    accepted = forms.BooleanField(label="We knowingly accept these errors", required=False)
    said_to_reproduce = forms.BooleanField(label="We ran them again, and they reproduce", required=False)
    note = forms.CharField(required=False, max_length=LONGEST_NOTE)


class SuggestionForm(PageForm):
    model = forms.CharField(max_length=200, help_text="A stronger model than the judge's often drafts better.")

    field_order = ["connection"]

    def __init__(self, data: Any, calibration: Calibration) -> None:
        judge, used = calibration.judge, calibration.judge_version.connection()
        super().__init__(data, initial={"model": calibration.judge_version.method.model})
        choices = {each.slug: (each, each.name) for each in judge.project.team.connections.filter(archived=False)}
        self.fields["connection"] = ObjectChoice(choices, initial=used and used.slug)
        self.order_fields(self.field_order)


class AcceptForm(PageForm):
    text = LongText(
        rows=6, required=True, label="The new wording", max_length=LONGEST_TEXT, help_text="Edit it as you like."
    )
    same_meaning = forms.BooleanField(
        label="It says what people meant all along, so their labels still hold", required=False, initial=True
    )
