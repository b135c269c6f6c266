"""Rubrics, sets, judges, rows and records, made through the real services. Jobs must be running at once."""

import orjson

from calibration.bars.services import bar_from_preset
from calibration.imports.choices import Choices
from calibration.imports.models import Import
from calibration.imports.services import Destination, begin_import
from calibration.records.services import calibrate_current_rows
from labelling.sets.services import create_set
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from registry.judges.method import Method
from registry.judges.services import register_judge
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Wording

_FIELDS = ("question", "answer")


def make_rubric(actor, project, name="Correct", scale="pass-fail", paragraph="The answer is correct."):
    return create_rubric(actor, project, name, Scale.parse(scale), Wording(paragraph)).rubric


def make_set(actor, rubric, name="Answers"):
    return create_set(actor, rubric, name)


def make_judge(actor, rubric, name="Grader", **method):
    """The judge's first version. With no method it is external."""
    return register_judge(actor, rubric, name, Method(**method))


def rows_of(*groups, start=0, **columns):
    """Rows from (count, label, verdict), with the ids `r0`, `r1` and so on. Each also has `columns`."""
    pairs = [(label, verdict) for count, label, verdict in groups for _ in range(count)]
    return [
        {"id": f"r{n}", "question": f"Question {n}", "answer": f"Answer {n}", "label": label, "verdict": verdict}
        | columns
        for n, (label, verdict) in enumerate(pairs, start)
    ]


def mapping_for(rows, judge="Grader", rater="Ann"):
    """Reads id, question, answer, label, note, verdict, reasoning, confidence, reference, group, split and topic."""
    present = {name for row in rows for name, value in row.items() if value is not None}

    def named(*names):
        return {name: name for name in names if name in present}

    return Mapping(
        fields=tuple(named(*_FIELDS)),
        slices=tuple(named("topic")),
        raters=(RaterColumns(rater, **named("label", "note")),) if "label" in present else (),
        judges=(JudgeColumns(judge, **named("verdict", "reasoning", "confidence")),) if "verdict" in present else (),
        **named("id", "reference", "group", "split"),
    )


def import_rows(actor, target, rows, mapping=None, judge="Grader", rater="Ann", **choices):
    """Import the rows, or only preview them with `dry_run`. An unknown judge is registered."""
    into = Destination(target.project, target.rubric, target)
    given = Choices(mapping or mapping_for(rows, judge, rater), **choices)
    upload = Import.objects.get(pk=begin_import(actor, into, "rows.json", [orjson.dumps(rows)], given).pk)
    assert upload.step == ("preview" if given.dry_run else "done"), upload.job.error or upload.preview
    target.refresh_from_db()
    return upload


def make_record(actor, version, target, split="development", preset="release-gate"):
    """Freeze the set, and measure the judge version on it. The record's `calibration` has its address."""
    target.refresh_from_db()
    job = calibrate_current_rows(actor, [version], target, split, bar_from_preset(actor, target.rubric, preset))
    job.refresh_from_db()
    assert job.state == "done", job.error
    return version.calibrations.latest("number").record


def api_path(project, *parts):
    """`api_path(project, "sets", "answers", "rows")`"""
    return f"/api/v1{project.get_absolute_url()}" + "".join(f"{part}/" for part in parts)
