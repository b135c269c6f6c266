from typing import Any

from django import forms

from registry.judges.method import (
    AGGREGATIONS,
    BASES,
    LABELS,
    MOST_REPEATS,
    OPTIONS,
    VERDICT_FORMATS,
    VERDICT_TYPES,
    Basis,
    Method,
    MethodError,
)
from registry.judges.models import JudgeVersion
from registry.judges.providers import EFFORTS
from registry.judges.services import LONGEST_PROMPT
from registry.rubrics.checks import as_number, placeholders
from registry.rubrics.forms import rubric_field
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Kind
from registry.teams.models import Project
from registry.web.forms import LongText, ObjectChoice, PageForm, VersionedForm

_LINES = ("steps", "candidates")
_TICKS_FOLLOW = {"hx-target": "#id_fields", "hx-select": "#id_fields", "hx-swap": "outerHTML"}
"""Choosing another rubric ticks the fields of its own sets."""


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _bases_with(option: str) -> str:
    return "basis=" + "|".join(basis for basis, options in OPTIONS.items() if option in options)


def _option_fields() -> dict[str, forms.Field]:
    return {
        "model": forms.CharField(max_length=200, help_text="As its provider names it."),
        "system": LongText(max_length=LONGEST_PROMPT),
        "prompt": LongText(rows=8, max_length=LONGEST_PROMPT, help_text="Write {{answer}} for the field “answer”."),
        "verdict_format": forms.ChoiceField(choices=list(VERDICT_FORMATS.items())),
        "verdict_key": forms.CharField(
            max_length=200, help_text="Where the reply holds its verdict: the JSON key, or how the line starts."
        ),
        "verdict_type": forms.ChoiceField(choices=list(VERDICT_TYPES.items())),
        "steps": LongText(
            max_length=LONGEST_PROMPT, help_text="Optional, one a line. They are frozen with the version."
        ),
        "threshold": forms.FloatField(
            help_text="The lowest score that passes. Criteria: 0.8 unless set. Holistic: 0.6."
        ),
        "words": LongText(rows=2, max_length=LONGEST_PROMPT, help_text="One a line, as “correct = pass”."),
        "score_range": forms.CharField(max_length=50, help_text="As “1 10”. A score outside it is unreadable."),
        "candidates": LongText(
            rows=2, max_length=500, help_text="Pairwise, one a line. By default, its last two fields."
        ),
        "aggregation": forms.ChoiceField(choices=list(AGGREGATIONS.items())),
        "repeats": forms.IntegerField(min_value=1, max_value=MOST_REPEATS, help_text="The majority or median counts."),
        "temperature": forms.FloatField(help_text="A parameter that is left empty is not sent."),
        "top_p": forms.FloatField(),
        "top_k": forms.IntegerField(),
        "seed": forms.IntegerField(),
        "reasoning_effort": forms.ChoiceField(choices=[("", "Not sent"), *((each, each) for each in EFFORTS)]),
        "max_tokens": forms.IntegerField(),
        "logprobs": forms.BooleanField(),
        "enforce_schema": forms.BooleanField(),
    }


class MethodForm(PageForm):
    """Cleans into `method` and `connection`, and for a new judge `rubric`. Options of other bases are dropped."""

    advanced = tuple(_option_fields())[list(_option_fields()).index("threshold") :]
    advanced_title = "Threshold, repeats and model parameters"
    shown_when = {name: _bases_with(name) for name in _option_fields() if name not in ("model", "threshold")} | {
        "connection": _bases_with("provider"),
        "fields": f"basis={Basis.CRITERIA}|{Basis.HOLISTIC}",
        "other_fields": f"basis={Basis.CRITERIA}|{Basis.HOLISTIC}",
    }

    def add_method(self, project: Project, version: JudgeVersion | None, rubric: str = "") -> None:
        self.version, judge = version, version.judge if version else None
        if not judge:
            self.fields["rubric"] = rubric_field(project)
        rubrics, sets = project.rubrics.filter(archived=False), project.sets.filter(archived=False)
        chosen = judge.rubric if judge else rubrics.filter(slug=rubric).first() or rubrics.first()
        usual = [name for each in sets.filter(rubric=chosen) for name in each.fields]
        method = version.method if version else Method()
        known = dict.fromkeys([*method.fields, *usual, *(name for each in sets for name in each.fields)])
        usable, used = project.team.connections.filter(archived=False), version and version.connection()
        connections: dict[str, tuple[Any, str]] = {
            each.slug: (each, f"{each} ({each.provider_name})") for each in usable
        }
        if not usable or (method.provider and not used):
            # The first of the list would otherwise change the judge's provider unasked.
            connections = {"": (None, "Choose one" if usable else "None yet"), **connections}
        self.fields["basis"] = forms.ChoiceField(
            label="How it judges", choices=list(BASES.items()), widget=forms.RadioSelect
        )
        self.fields["connection"] = ObjectChoice(connections, required=False)
        options = _option_fields()
        for name, field in options.items():
            field.label, field.required = LABELS[name], False
        self.fields["model"] = options.pop("model")
        if known:
            self.fields["fields"] = forms.MultipleChoiceField(
                label=LABELS["fields"],
                choices=[(name, name) for name in known],
                widget=forms.CheckboxSelectMultiple,
                required=False,
                help_text="It never sees a label or a note.",
            )
            if not judge:
                self.fields["rubric"].widget.attrs |= _TICKS_FOLLOW | {"hx-get": project.url("new-judge")}
        self.fields["other_fields"] = LongText(
            rows=1 if known else 3, label="Other fields" if known else LABELS["fields"], help_text="One name a line."
        )
        self.fields.update(options)
        self.initial.update(self._initial(method), rubric=chosen and chosen.slug, fields=list(method.fields) or usual)
        self.initial["connection"] = used.slug if used else None
        if usable and not version:
            self.initial["basis"] = _usual_basis(chosen).value
        if known:
            self.fields["prompt"].help_text = "It can name these fields: " + ", ".join(
                f"{{{{{name}}}}}" for name in known
            )

    @staticmethod
    def _initial(method: Method) -> dict[str, Any]:
        return vars(method) | {
            **{name: "\n".join(getattr(method, name)) for name in _LINES},
            "words": "\n".join(f"{word} = {label}" for word, label in method.words.items()),
            "score_range": " ".join(f"{end:g}" for end in method.score_range),
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        given = {name: data.pop(name) for name in (*_option_fields(), "basis")}
        listed = [*data.pop("fields", []), *_lines(data.pop("other_fields"))]
        basis, connection = given["basis"], data["connection"]
        given |= {name: _lines(given[name]) for name in _LINES}
        given |= {
            "provider": connection.provider if connection else "",
            "fields": self._seen(given, listed),
            "words": {
                word.strip(): label.strip()
                for word, _, label in (each.rpartition("=") for each in _lines(given["words"]))
            },
            "score_range": [as_number(end) for end in given["score_range"].split()],
        }
        rubric = self.version.judge.rubric if self.version else data["rubric"]
        if rubric.versions.latest("number").scale.kind == Kind.PAIRWISE:
            given["candidates"] = given["candidates"] or given["fields"][-2:]
        try:
            method = Method.from_dict(
                {name: value for name, value in given.items() if name in OPTIONS[basis] and value != ""}
            )
        except MethodError as error:
            raise forms.ValidationError({error.field: str(error)}) from error
        return data | {"method": method, "connection": connection if method.provider else None}

    def _seen(self, given: dict[str, Any], listed: list[str]) -> list[str]:
        before = list(self.version.method.fields) if self.version else []
        if given["basis"] == Basis.EXTERNAL:
            return before
        seen = placeholders(f"{given['system']}\n{given['prompt']}") if given["basis"] == Basis.PROMPT else listed
        # Their order is part of the fingerprint, and nobody chose to change it.
        return before if sorted(seen) == sorted(before) else seen


def _usual_basis(rubric: Rubric | None) -> Basis:
    """Criteria where the rubric that the form starts on allows them."""
    version = rubric.versions.latest("number") if rubric else None
    fits = version and version.wording.criteria and version.scale.kind in (Kind.PASS_FAIL, Kind.GRADED)
    return Basis.CRITERIA if fits else Basis.HOLISTIC


class JudgeForm(VersionedForm, MethodForm):
    def __init__(self, data: Any, project: Project, version: JudgeVersion | None = None, rubric: str = "") -> None:
        super().__init__(data, editing=version.number if version else None)
        self.add_method(project, version, rubric)
        if version:
            self.fields["note"] = self.fields.pop("note")
