import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from django import forms

from labelling.items.splits import SEALED, Split
from labelling.sets.editing import slice_names
from labelling.sets.models import Entry, Set
from registry.rubrics.checks import is_conversation
from registry.rubrics.forms import rubric_field
from registry.teams.models import Project
from registry.web.forms import LongText, NameForm, PageForm


class SetForm(NameForm):
    def __init__(self, data: Any, project: Project, rubric: str = "") -> None:
        super().__init__(data, initial={"rubric": rubric})
        self.fields["rubric"] = rubric_field(project)


class DrawForm(PageForm):
    advanced = ("split", "seed")

    share = forms.IntegerField(label="Share to hold out, in percent", min_value=1, max_value=99, initial=50)
    by_slice = forms.ChoiceField(label="Also keep the mix of", required=False)
    split = forms.ChoiceField(label="Into the split", choices=[(split.value, split.label) for split in SEALED])
    seed = forms.IntegerField(min_value=0, help_text="The same seed on the same rows draws the same ones.")

    def __init__(self, data: Any, target: Set, seed: int) -> None:
        super().__init__(data, initial={"seed": seed})
        fields: dict[str, Any] = self.fields
        if names := slice_names(target):
            fields["by_slice"].choices = [("", "Nothing else"), *((name, name) for name in names)]
        else:
            del fields["by_slice"]


class ItemForm(PageForm):
    """A box for each text of an item: a field, a turn or a passage. What is no text stays as it is."""

    advanced = ("key", "group", "split")

    key = forms.CharField(label="Id", required=False, help_text="Without one, the item is known by its text.")
    group = forms.CharField(required=False, help_text="Its conversation or query. A group stays in one split.")
    split = forms.ChoiceField(required=False, choices=[("", "As its group, or development"), *Split.choices])

    def __init__(self, data: Any, target: Set, entry: Entry | None = None) -> None:
        super().__init__(data, initial={"group": entry and entry.group})
        blank = dict.fromkeys(target.fields or ("question", "answer"), "")
        self.content: dict[str, Any] = deepcopy(entry.item.fields_in(target.fields) if entry else {}) or blank
        self.texts = {f"text-{number}": place for number, place in enumerate(_texts(self.content))}
        for name, (words, holder, at) in self.texts.items():
            self.fields[name] = LongText(4, label=words, initial=holder[at], strip=False)
        stored = entry.slices if entry else {}
        self.slices = {
            f"slice-{number}": name for number, name in enumerate(stored | dict.fromkeys(slice_names(target)))
        }
        for field, name in self.slices.items():
            self.fields[field] = forms.CharField(label=f"Slice: {name}", required=False, initial=stored.get(name))
        if entry:
            del self.fields["key"], self.fields["split"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, (_, holder, at) in self.texts.items():
            # A browser rewrites line ends, which is no correction.
            if (text := data.pop(name, "")) != re.sub(r"\r\n?", "\n", holder[at]):
                holder[at] = text
        slices = {name: data.pop(field, "") for field, name in self.slices.items()}
        return data | {"content": self.content, "slices": slices}


def _texts(content: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    """Each text's heading, what holds it, and its place in that."""
    for name, value in content.items():
        places: list[tuple[str, Any, Any]] = [(name, content, name)]
        if is_conversation(value):
            turns = [(n, turn) for n, turn in enumerate(value, 1) if "content" in turn]
            places = [(f"{name}, turn {n} ({turn['role']})", turn, "content") for n, turn in turns]
        elif isinstance(value, list):
            places = [(f"{name}, passage {at + 1}", value, at) for at in range(len(value))]
        yield from (place for place in places if isinstance(place[1][place[2]], str))
