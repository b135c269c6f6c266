import re
from typing import Any

from django import forms

from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import LONGEST_LABEL, Kind, Scale, ScaleError
from registry.rubrics.services import LONGEST_TEXT, MOST_CRITERIA
from registry.rubrics.wording import LEVELS, Criterion, Wording
from registry.teams.models import Project
from registry.web.forms import LongText, PageForm, VersionedForm

CHECK_PARTS = ("field", "value", "low", "high")
INDENT = "  "
"""Starts a line that continues the meaning above it."""


def rubric_field(project: Project) -> forms.ModelChoiceField:
    rubrics = Rubric.objects.filter(project=project, archived=False)
    return forms.ModelChoiceField(rubrics, to_field_name="slug", empty_label=None)


class ScaleForm(PageForm):
    """Cleans its fields into one `scale`."""

    kind = forms.ChoiceField(
        label="Scale",
        widget=forms.RadioSelect,
        initial=Kind.PASS_FAIL.value,
        choices=[
            (Kind.PASS_FAIL.value, "Pass or fail"),
            (Kind.GRADED.value, "Grades, such as 1 to 5"),
            (Kind.PAIRWISE.value, "Pairwise: A is better, B is better, or a tie"),
            (Kind.CATEGORIES.value, "Categories, such as kinds of failure"),
        ],
    )
    low = forms.IntegerField(label="Lowest grade", required=False, initial=1)
    high = forms.IntegerField(label="Highest grade", required=False, initial=5)
    pass_mark = forms.IntegerField(
        required=False, help_text="The lowest grade that passes. With one, records also count false passes."
    )
    categories = forms.CharField(required=False, help_text="Separated by commas.")

    shown_when = {
        "low": "kind=graded",
        "high": "kind=graded",
        "pass_mark": "kind=graded",
        "categories": "kind=categories",
    }

    @staticmethod
    def initial_for(scale: Scale) -> dict[str, Any]:
        initial: dict[str, Any] = {"kind": scale.kind.value}
        if scale.kind == Kind.GRADED:
            initial |= {"low": scale.labels[0], "high": scale.labels[-1], "pass_mark": scale.pass_mark}
        if scale.kind == Kind.CATEGORIES:
            initial["categories"] = ", ".join(scale.labels)
        return initial

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        kind, low, high, mark, categories = (data.pop(name, None) for name in ScaleForm.declared_fields)
        try:
            if kind == Kind.GRADED and None in (low, high):
                self.add_error("high", "Give the lowest and the highest grade.")
            elif kind == Kind.GRADED:
                data["scale"] = Scale.parse(f"{low}-{high}", "" if mark is None else str(mark))
            elif kind:
                data["scale"] = Scale.parse(f"{categories}," if kind == Kind.CATEGORIES else kind)
        except ScaleError as error:
            self.add_error("kind", str(error))
        return data


class CriterionForm(PageForm):
    key = forms.CharField(widget=forms.HiddenInput, required=False)
    question = LongText(
        rows=2, max_length=LONGEST_TEXT, help_text="One question, where yes is good. Empty it to remove it."
    )
    examples = LongText(
        label="Worked examples", max_length=LONGEST_TEXT, help_text="Never take these from held-out rows."
    )
    weight = forms.FloatField(required=False, initial=1, help_text="Counts only where a judge takes the weighted mean.")
    safety = forms.BooleanField(
        label="A hard safety rule",
        required=False,
        help_text="It needs a check in code or a person, never the judge alone.",
    )
    check = forms.ChoiceField(
        label="Answered by",
        required=False,
        choices=[
            ("", "The judge"),
            ("equals", "Code: a field equals a text"),
            ("contains", "Code: a field contains a text"),
            ("json", "Code: a field is valid JSON"),
            ("range", "Code: a field is a number in a range"),
        ],
        help_text="A check in code costs no call, and no model can outvote it.",
    )
    field = forms.CharField(label="The item's field", required=False, max_length=200)
    value = forms.CharField(label="The text", required=False, help_text="It may name another field, as {{expected}}.")
    low = forms.FloatField(label="At least", required=False)
    high = forms.FloatField(label="At most", required=False)

    advanced = (*LEVELS, "examples", "weight", "safety", "check", *CHECK_PARTS)
    advanced_title = "Anchors, examples and checks in code"
    shown_when = {
        "field": "check=equals|contains|json|range",
        "value": "check=equals|contains",
        "low": "check=range",
        "high": "check=range",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for level in LEVELS:
            self.fields[level] = LongText(rows=1, label=f"What “{level}” looks like", max_length=LONGEST_TEXT)
        self.order_fields(["question", *LEVELS])

    @staticmethod
    def initial_for(criterion: Criterion) -> dict[str, Any]:
        check = criterion.check or {}
        return criterion.as_dict() | criterion.anchors | check | {"check": check.get("kind", "")}

    def criterion(self) -> Criterion | None:
        data = self.cleaned_data
        if not data.get("question"):
            return None
        kind = data["check"]
        parts = {
            part: data[part] for part in CHECK_PARTS if kind in self.shown_when[part] and data[part] not in ("", None)
        }
        return Criterion(
            key=data["key"],
            question=data["question"],
            anchors={level: data[level] for level in LEVELS if data[level]},
            examples=data["examples"],
            weight=1.0 if data["weight"] is None else data["weight"],
            safety=data["safety"],
            check={"kind": kind, **parts} if kind else None,
        )


class RubricForm(VersionedForm, ScaleForm):
    style = forms.ChoiceField(
        label="Say what good means as",
        widget=forms.RadioSelect,
        initial="criteria",
        choices=[("criteria", "A list of criteria"), ("paragraph", "One paragraph")],
    )
    paragraph = LongText(rows=6, label="What good means", max_length=LONGEST_TEXT)
    meanings = LongText(
        label="What each value of the scale means",
        max_length=LONGEST_TEXT,
        help_text="Optional. One value a line, as “fail: Something is made up” or “5: Nothing to improve”.",
    )

    field_order = ["name"]
    shown_when = ScaleForm.shown_when | {"paragraph": "style=paragraph"}

    def __init__(self, data: Any, version: RubricVersion | None = None) -> None:
        super().__init__(data, self._initial(version) if version else None, version.number if version else None)
        criteria = [CriterionForm.initial_for(criterion) for criterion in version.wording.criteria] if version else []
        formset = forms.formset_factory(
            CriterionForm, extra=0 if criteria else 1, absolute_max=2 * MOST_CRITERIA, max_num=MOST_CRITERIA
        )
        self.criteria = formset(data, initial=criteria, prefix="criteria")

    @staticmethod
    def _initial(version: RubricVersion) -> dict[str, Any]:
        meanings = {label: text.replace("\n", "\n" + INDENT) for label, text in version.wording.meanings.items()}
        return ScaleForm.initial_for(version.scale) | {
            "style": "criteria" if version.wording.criteria else "paragraph",
            "paragraph": version.wording.paragraph,
            "meanings": "\n".join(f"{label}: {meanings[label]}" for label in version.scale.labels if label in meanings),
        }

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if not self.criteria.is_valid():
            raise forms.ValidationError("A criterion below needs correcting.")
        if self.errors:
            return data
        style, paragraph = data.pop("style"), data.pop("paragraph")
        criteria = tuple(filter(None, (form.criterion() for form in self.criteria)))
        meanings = self._meanings(data.pop("meanings"), data["scale"])
        data["wording"] = Wording("", criteria, meanings) if style == "criteria" else Wording(paragraph, (), meanings)
        return data

    def _meanings(self, text: str, scale: Scale) -> dict[str, str]:
        meanings: dict[str, str] = {}
        for line in filter(str.strip, re.split(f"\n(?!{INDENT})", text)):
            # A category's name may hold a colon itself, so the longest name that fits wins.
            colons = reversed(list(re.finditer(":", line[: 2 * LONGEST_LABEL])))
            splits = ((scale.read(line[: colon.start()]), line[colon.end() :]) for colon in colons)
            label, meaning = next((split for split in splits if split[0]), (None, ""))
            if label:
                meanings[label] = meaning.strip().replace("\n" + INDENT, "\n")
            else:
                self.add_error(
                    "meanings", f"Start each line with a value of the scale ({scale}) and a colon: “{line}”."
                )
        return meanings
