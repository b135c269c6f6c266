from typing import Any

from django import forms

from registry.history.versions import LONGEST_NOTE
from registry.teams.models import LONGEST_NAME


class PageForm(forms.Form):
    template_name = "parts/fields.html"

    advanced: tuple[str, ...] = ()
    """Fields that are folded away."""
    shown_when: dict[str, str] = {}
    """Fields that show only for some values of another, as `{"low": "kind=graded"}`. `|` separates values."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})

    def _layout(self, advanced: bool) -> list[tuple[forms.BoundField, str]]:
        return [
            (field, self.add_prefix(self.shown_when[field.name]) if field.name in self.shown_when else "")
            for field in self.visible_fields()
            if (field.name in self.advanced) == advanced
        ]

    def plain_fields(self) -> list[tuple[forms.BoundField, str]]:
        return self._layout(advanced=False)

    def advanced_fields(self) -> list[tuple[forms.BoundField, str]]:
        return self._layout(advanced=True)

    def advanced_open(self) -> bool:
        """A refused form shows what was typed in its fold, as the cause may be there."""
        return self.is_bound and any(name in self.advanced for name in (*self.errors, *self.changed_data))


class LongText(forms.CharField):
    def __init__(self, rows: int = 3, **kwargs: Any) -> None:
        super().__init__(**{"required": False, "widget": forms.Textarea({"rows": rows}), **kwargs})

    def to_python(self, value: Any) -> str | None:
        # Browsers send CRLF, which would make an untouched text differ from the stored one.
        return super().to_python(value and value.replace("\r\n", "\n"))


def name_field(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=LONGEST_NAME, **options)


class NameForm(PageForm):
    name = name_field()


class VersionedForm(PageForm):
    """Asks for a name when it makes something, and for a note when it makes a new version."""

    name = name_field()
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)
    note = forms.CharField(label="What changed, and why", max_length=LONGEST_NOTE)

    def __init__(self, data: Any, initial: dict[str, Any] | None = None, editing: int | None = None) -> None:
        super().__init__(data, initial={**(initial or {}), "based_on": editing})
        if editing:
            del self.fields["name"]
            self.fields["note"] = self.fields.pop("note")
        else:
            del self.fields["based_on"], self.fields["note"]


class ObjectChoice(forms.ChoiceField):
    """A choice among unlike objects, given as `{key: (object, words)}`. It cleans to the object."""

    def __init__(self, objects: dict[str, tuple[Any, str]], **kwargs: Any) -> None:
        super().__init__(choices=[(key, words) for key, (_, words) in objects.items()], **kwargs)
        self.objects = objects

    def clean(self, value: Any) -> Any:
        return self.objects[key][0] if (key := super().clean(value)) else None
