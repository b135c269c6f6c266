from typing import Any

from django import forms

from calibration.judging.model_names import family_of
from calibration.probes import planning
from calibration.probes.kinds import ALTERING
from calibration.probes.models import ProbeKind
from calibration.records.derived import answer_fields, seen_fields
from calibration.records.forms import cap_field
from calibration.records.models import Record
from registry.web.forms import PageForm


class ProbeForm(PageForm):
    advanced = ("cap",)
    advanced_title = "Spending cap"

    def __init__(self, data: Any, record: Record, kind: str) -> None:
        super().__init__(data)
        calibration, self.kind = record.calibration, kind
        version, self.sides = calibration.judge_version, [""] if planning.answers_in_row(record) == 1 else [" A", " B"]
        if kind == ProbeKind.STABILITY:
            self.fields["doubtful"] = forms.BooleanField(
                label="Only the doubtful rows",
                required=False,
                help_text="Disagreements, and verdicts that were unsure. It is cheaper, but can't satisfy a bar.",
            )
        elif kind not in ALTERING:
            self._columns(
                "authors", "Who wrote the answer", planning.author_columns(record), planning.guessed_authors(record)
            )
            self.fields["authors0"].help_text = "A column that names each answer's model. Without one, import it first."
            self.fields["family"] = forms.CharField(
                label="The judge's model family",
                max_length=200,
                initial=family_of(version.method.model),
                help_text="Such as gpt, claude, gemini or llama.",
            )
        elif not version.method.candidates:
            self._columns("answers", "The field with the answer", seen_fields(calibration), answer_fields(calibration))
        if kind != ProbeKind.SELF_PREFERENCE and not version.is_external:
            self.fields["cap"] = cap_field()

    def _columns(self, option: str, label: str, names: list[str], guessed: list[str]) -> None:
        for place, side in enumerate(self.sides):
            self.fields[f"{option}{place}"] = forms.ChoiceField(
                label=label + side,
                choices=[("", "Choose one"), *((name, name) for name in names)],
                initial=guessed[place] if place < len(guessed) else "",
            )

    def asked(self) -> planning.Asked:
        data = self.cleaned_data
        answers, authors = (
            [data[name] for name in data if name.startswith(option)] for option in ("answers", "authors")
        )
        return planning.Asked(self.kind, data.get("doubtful", False), answers, authors, data.get("family", ""))


class VerdictsForm(PageForm):
    file = forms.FileField(label="The file with its verdicts", help_text="CSV, TSV, XLSX, JSON or JSON Lines.")
