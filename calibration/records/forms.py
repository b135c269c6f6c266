from typing import Any

from django import forms

from calibration.bars.services import preset_behind
from calibration.records.references import offered
from calibration.stats.bars import presets_for
from labelling.items.splits import PURPOSES, Split
from labelling.labels.counting import mean_the_same
from labelling.sets.models import Entry, SetVersion
from registry.history.versions import newest
from registry.judges.models import Judge
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Scale
from registry.web.forms import ObjectChoice, PageForm

MOST_LISTED_VERSIONS = 50
_USUAL_CAP = "Empty for three times the estimate and at least $1, or for no cap where the price is unknown."


def cap_field(help_text: str = _USUAL_CAP) -> forms.FloatField:
    label = "Spending cap in US dollars"
    return forms.FloatField(label=label, required=False, min_value=0.0001, max_value=10**6, help_text=help_text)


def _bar_choices(rubric: Rubric, scale: Scale, sent: str | None) -> dict[str, tuple[Any, str]]:
    """The rubric's bars, then the presets that have not become one of them."""
    bars: dict[str, tuple[Any, str]] = {}
    presets = {each.key: (each, f"Preset: {each.described(scale)}") for each in presets_for(scale)}
    for bar in rubric.bars.filter(archived=False):
        preset = preset_behind(newest(bar.versions), scale)
        bars[f"bar:{bar.slug}"] = (bar, preset.described(scale, bar.name) if preset else bar.name)
        # A form that was opened before the bar was made still sends the preset.
        if preset and preset.key != sent:
            presets.pop(preset.key, None)
    return bars | presets


class ResumeForm(PageForm):
    cap = cap_field("Over the whole run. Empty for none.")


class CalibrationForm(PageForm):
    """`set` cleans to a set or a set version, and `bar` to a bar or a preset."""

    advanced: tuple[str, ...] = ("version",)
    advanced_title = "Another version of the judge"

    def __init__(self, data: Any, judge: Judge, asked: Any) -> None:
        super().__init__(data)
        # An audit calibrates by itself, so it is not what someone comes back to repeat.
        rubric, earlier = judge.rubric, judge.calibrations.exclude(split=Split.AUDIT).order_by("number")
        last = earlier.last()
        versions = list(judge.versions.select_related("rubric_version").order_by("-number"))
        sets = list(rubric.sets.filter(archived=False).select_related("rubric_version"))
        frozen = SetVersion.objects.filter(set__in=sets).select_related("set", "rubric_version").order_by("-id")
        frozen_choices = {f"{each.set.slug}:{each.number}": each for each in frozen[:MOST_LISTED_VERSIONS]}
        usual_set = asked.get("set") or (last.set_version.set.slug if last else sets[0].slug if sets else "")
        self.fields["set"] = ObjectChoice(
            {each.slug: (each, f"{each}, as it stands now") for each in sets}
            | {key: (each, f"{each} ({each.size:,} rows)") for key, each in frozen_choices.items()},
            label="Rows",
            initial=usual_set,
            help_text="A set that has changed is frozen first, as its next version.",
        )
        held = [split for split in Split if Entry.objects.filter(set__in=sets, split=split).exists()]
        usual_rows = Entry.objects.filter(set__in=sets, set__slug=usual_set.partition(":")[0])
        in_usual_set = (split for split in held if usual_rows.filter(split=split).exists())
        usual_split = asked.get("split") or next(in_usual_set, held[0] if held else "")
        self.fields["split"] = forms.ChoiceField(
            choices=[(split.value, f"{split.label}. {PURPOSES[split]}") for split in held],
            widget=forms.RadioSelect if len(held) > 1 else forms.HiddenInput,
            initial=str(usual_split),
        )
        bars = _bar_choices(rubric, versions[0].scale, self.data.get("bar"))
        like_it = earlier.filter(split=usual_split).last() if usual_split in held else None
        used = (same := like_it or last) and f"bar:{same.bar_version.bar.slug}"
        self.fields["bar"] = ObjectChoice(
            bars,
            widget=forms.RadioSelect,
            initial=used if used in bars else next(iter(bars)),
            help_text="The record keeps this bar, whatever the figures turn out to be.",
        )
        if references := offered(judge):
            self.fields["reference"] = ObjectChoice(
                {"": (None, "People's labels")}
                | {str(each.pk): (each, f"The verdicts of {each.calibration.judge_version}") for each in references},
                label="Measure it against",
                required=False,
                initial=asked.get("reference") or (last and last.reference_id),
                help_text="An approved judge can stand in for people, on rows that nobody has labelled.",
            )
        labelled_under = {each.rubric_version for each in sets} | {
            each.rubric_version for each in frozen_choices.values()
        }
        if not all(mean_the_same(versions[0].rubric_version, each) for each in labelled_under) or len(versions) > 1:
            self.fields["carry_over"] = forms.BooleanField(
                label="The rubric's wording changed, but not its meaning, so earlier labels still hold",
                required=False,
                help_text="Needed only where judge and labels use different versions of the rubric. It goes on record.",
            )
            if all(mean_the_same(versions[0].rubric_version, each) for each in {one.rubric_version for one in sets}):
                self.advanced = ("version", "carry_over")
        if not all(each.is_external for each in [*versions, *(one.calibration.judge_version for one in references)]):
            self.fields["cap"] = cap_field()
        self.fields["version"] = ObjectChoice(
            {str(each.number): (each, f"Version {each.number}") for each in versions},
            initial=asked.get("version") or str(versions[0].number),
        )
