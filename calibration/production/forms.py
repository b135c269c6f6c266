"""Form parts that several of production's pages share."""

import re
from typing import Any

from django import forms

from calibration.production.models import ProductionRow
from calibration.production.private import Path, finds, rewritten, texts_in
from calibration.production.streams import CAPS, LIMITS
from registry.judges.models import Judge
from registry.web.forms import LongText, PageForm

_MOST_BOXES = 500


def bounded(name: str, label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=LIMITS[name][0], max_value=LIMITS[name][1], **options)


def set_field(judge: Judge) -> forms.ModelChoiceField:
    """Audit samples take no other rows. The set of the judge's last calibration comes ready chosen."""
    sets = judge.rubric.sets.filter(archived=False, closed=False)
    last = judge.calibrations.filter(set_version__set__in=sets).order_by("id").values_list("set_version__set").last()
    hint = "" if last or sets.exists() else "Its rubric has no set yet. Create one under Sets first."
    return forms.ModelChoiceField(
        sets, label="Into the set", empty_label=None, initial=last and last[0], help_text=hint
    )


def mask_field(**options: Any) -> forms.BooleanField:
    return forms.BooleanField(label="Mask what looks like private data", required=False, **options)


class Ids(forms.TypedMultipleChoiceField):
    """Ticked rows. The service says whether they exist."""

    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 18


class SettingsForm(PageForm):
    keep_days = bounded(
        "keep_days",
        "Days to keep rows",
        help_text="Sampled and flagged rows stay. Once a flag is dismissed or merged, its text stays for this long.",
    )
    deadline_days = bounded(
        "deadline_days",
        "Days to measure the judge on an accepted false pass",
        help_text="After that its approval is stale.",
    )
    daily_cap = forms.FloatField(
        label="US dollars a day for judging rows that come with no verdict",
        required=False,
        min_value=CAPS[0],
        max_value=CAPS[1],
        help_text="Further rows wait for the next day. Leave it empty for no cap.",
    )
    audit_every_days = bounded(
        "audit_every_days", "Days between audit samples", required=False, help_text="Leave it empty for no schedule."
    )
    audit_size = bounded("audit_size", "Rows in an audit sample")
    audit_unattended = forms.BooleanField(
        label="Send scheduled samples to be labelled without a check",
        required=False,
        help_text="What looks like private data is masked. Names are not found, and stay.",
    )


class EditForm(PageForm):
    """A box for each of a row's texts. It cleans to `item` and `slices`."""

    def __init__(self, data: Any, row: ProductionRow) -> None:
        super().__init__(data)
        self.original = {"item": row.fields, "slices": row.slices}
        self.boxes: dict[Path, str] = {}
        self.finds = finds(self.original)
        for number, (path, text) in enumerate(texts_in(self.original)):
            if path[-1] != "role" and number < _MOST_BOXES:
                words = ", ".join(str(step + 1) if isinstance(step, int) else step for step in path[1:])
                label = words if path[0] == "item" else f"Slice: {words}"
                self.boxes[path] = f"text-{number}"
                lines = min(8, 1 + len(text) // 60 + text.count("\n"))
                self.fields[f"text-{number}"] = LongText(lines, label=label, initial=_typeable(text), strip=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = {path: data.pop(name, "") for path, name in self.boxes.items()}
        return data | rewritten(
            self.original, lambda path, text: text if typed.get(path) in (None, _typeable(text)) else typed[path]
        )


def _typeable(text: str) -> str:
    """As a browser would send it back, which is no edit."""
    return re.sub(r"\r\n?", "\n", text).replace("\0", "\ufffd")
