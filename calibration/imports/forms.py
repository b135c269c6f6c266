from dataclasses import replace
from typing import Any

from django import forms

from calibration.imports.choices import Choices
from calibration.imports.columns import JUDGE_ROLES, RATER_ROLES, ROLES, Column, columns_of, mapping_of
from calibration.imports.models import Import
from calibration.stats.bars import presets_for
from labelling.items.splits import Split
from labelling.labels.models import Blind
from labelling.sets.models import Sampling
from labelling.tables.errors import TableError
from labelling.tables.limits import LONGEST_NAME
from labelling.tables.mapping import Mapping
from registry.rubrics.forms import ScaleForm
from registry.rubrics.scales import UNCLEAR, Scale, fold
from registry.rubrics.services import LONGEST_TEXT
from registry.web.forms import LongText, PageForm, name_field

_NAMELESS = ("label", "verdict", "score", "rating", "grade")
_ROLE_CHOICES = [("", "Leave it out"), *((group, list(roles.items())) for group, roles in ROLES.items())]


class ColumnsForm(ScaleForm):
    """Cleans into one `choices`. It asks about a rubric and a set only where the import creates them."""

    rubric_name = name_field(label="Name of the rubric", help_text="What is being judged, such as “Correct answers”.")
    paragraph = LongText(
        label="What good means",
        max_length=LONGEST_TEXT,
        help_text="Optional for now: what people were asked to look for. You can write it later.",
    )
    set_name = name_field(label="Name of the set", help_text="These rows, such as “March tickets”.")
    blind = forms.ChoiceField(
        label="Did people label without seeing a verdict or each other's labels?",
        choices=[(Blind.UNKNOWN, "I don't know"), (Blind.YES, "Yes, they labelled blind"), (Blind.NO, "No")],
    )
    sampled = forms.ChoiceField(label="How were the rows chosen?", choices=Sampling.choices)
    split = forms.ChoiceField(
        label="Split, where the file gives none",
        help_text="Development rows are for reading and tuning. Held-out rows stay hidden, to measure on.",
        required=False,
        choices=[("", "Development, unless the row is in another already"), *Split.choices],
    )

    field_order = ["rubric_name"]

    def __init__(self, data: Any, upload: Import) -> None:
        self.upload, choices = upload, upload.choices
        scale = upload.scale or Scale.parse("pass-fail")
        super().__init__(data, initial=choices.as_dict() | ScaleForm.initial_for(scale))
        known = [*ScaleForm.declared_fields, "rubric_name", "paragraph"] * bool(upload.rubric)
        for name in [*known, *["set_name"] * bool(upload.set)]:
            del self.fields[name]
        self.general = list(self.fields)
        mapping = choices.mapping or Mapping()
        self._add_columns(columns_of(mapping))
        self._add_words(mapping.words, scale)

    def _add_words(self, mapped: dict[str, str], scale: Scale) -> None:
        of_people, of_judges = (self.upload.preview.get(name, {}) for name in ("unknown_words", "unreadable_words"))
        self.words = list(dict.fromkeys([*mapped, *of_people, *of_judges]))
        meanings = [(label, label) for label in (*scale.labels, UNCLEAR)]
        for at, word in enumerate(self.words):
            nothing = "Nothing: it is a mistake" if word in of_people else "Nothing: it is unreadable"
            self.fields[f"word{at}"] = forms.ChoiceField(
                label=f"“{word}” means", choices=[("", nothing), *meanings], required=False, initial=mapped.get(word)
            )

    def _add_columns(self, guessed: dict[str, Column]) -> None:
        for at, (header, _) in enumerate(self.upload.survey["columns"]):
            column = guessed.get(header, Column())
            column = column._replace(whose=self._offered_name(column))
            fields = {
                "role": forms.ChoiceField(label=f"What {header} holds", choices=_ROLE_CHOICES),
                "whose": forms.CharField(label=f"Whose {header} is", max_length=LONGEST_NAME),
                "threshold": forms.FloatField(label=f"The lowest {header} that passes"),
            }
            for part, field in fields.items():
                field.required, field.initial = False, getattr(column, part)
                field.widget.attrs["aria-label"] = field.label
                self.fields[f"{part}{at}"] = field
            fields["whose"].widget.attrs |= {"placeholder": "Name", "list": "known-names"}
            fields["threshold"].widget.attrs["placeholder"] = "Passes from"

    def _offered_name(self, column: Column) -> str:
        """A header such as “verdict” names nobody, and a judge's name may be taken under another rubric."""
        upload, name = self.upload, column.whose
        if column.role in RATER_ROLES and fold(name) in _NAMELESS:
            return name if upload.project.team.raters.filter(name__iexact=name).exists() else "Rater"
        if column.role not in JUDGE_ROLES:
            return name
        rubric = upload.rubric.name if upload.rubric else upload.choices.rubric_name
        if taken := upload.project.judges.filter(name__iexact=name).first():
            return name if taken.rubric_id == upload.rubric_id else f"{name} on {rubric}"[:LONGEST_NAME]
        return f"Judge of {rubric}"[:LONGEST_NAME] if fold(name) in _NAMELESS else name

    def column_rows(self) -> list[dict[str, Any]]:
        owned = "|".join((*RATER_ROLES, *JUDGE_ROLES))
        return [
            {"header": header, "samples": samples, "named": f"role{at}={owned}", "scored": f"role{at}=score"}
            | {part: self[f"{part}{at}"] for part in Column._fields}
            for at, (header, samples) in enumerate(self.upload.survey["columns"])
        ]

    def word_fields(self) -> list[forms.BoundField]:
        return [self[f"word{at}"] for at in range(len(self.words))]

    def general_fields(self) -> list[tuple[forms.BoundField, str]]:
        return [(field, when) for field, when in self.plain_fields() if field.name in self.general]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        scale = data.pop("scale", self.upload.scale)
        headers = [header for header, _ in self.upload.survey["columns"]]
        columns = {
            header: Column(*(data.pop(f"{part}{at}") for part in Column._fields)) for at, header in enumerate(headers)
        }
        words = {word: label for at, word in enumerate(self.words) if (label := data.pop(f"word{at}"))}
        try:
            mapping = mapping_of(columns, words)
            mapping.check(headers, scale)
        except TableError as error:
            raise forms.ValidationError(str(error)) from error
        choices = Choices(mapping, self.upload.choices.sheet, scale=scale.spec, pass_mark=scale.pass_mark)
        return {"choices": replace(choices, **data)}


class SheetForm(PageForm):
    def __init__(self, data: Any, upload: Import) -> None:
        super().__init__(data, initial={"sheet": upload.choices.sheet})
        sheets = [(sheet, sheet) for sheet in upload.survey.get("sheets", [])]
        self.fields["sheet"] = forms.ChoiceField(choices=sheets, widget=forms.RadioSelect)


class ConfirmForm(PageForm):
    def __init__(self, data: Any, upload: Import) -> None:
        super().__init__(data)
        preview, scale = upload.preview, upload.scale
        if preview["changes"]:
            self.fields["supersede"] = forms.BooleanField(
                label="Supersede what is stored with what the file says",
                help_text="What is superseded stays on record, and frozen versions don't change.",
                error_messages={"required": "Tick this to import the file. To keep what is stored, cancel."},
            )
        counts = preview["counts"]
        if scale and not upload.set and counts["verdicts"] and (counts["labels"] or counts["adjudications"]):
            presets = [preset for preset in presets_for(scale) if not preset.untouched]
            self.fields["preset"] = forms.ChoiceField(
                label="What will the judge decide?",
                help_text="This sets its bar: the limits that it must meet. A bar is fixed before you see a figure. "
                "Kappa is agreement beyond chance: 0 is guessing, and 1 is perfect.",
                choices=[*((each.key, each.described(scale)) for each in presets), ("", "Import only.")],
                widget=forms.RadioSelect,
                initial=presets[0].key,
                required=False,
            )
