"""What a file would change, and making that change all at once."""

from collections import Counter
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from calibration.bars.services import bar_from_preset
from calibration.imports.models import Import
from calibration.imports.verdicts import GivenVerdicts
from calibration.records.services import calibrate_current_rows
from labelling.exposure.door import Door
from labelling.items.splits import Split
from labelling.sets.adding import Addition
from labelling.sets.discretion import Comparer
from labelling.sets.models import Sample, Set
from labelling.sets.services import create_set
from labelling.tables.errors import quoted
from labelling.tables.mapping import Mapping
from labelling.tables.rows import Report, Row
from registry.errors import Refused
from registry.history.chain import head_of, record
from registry.history.versions import newest
from registry.jobs.models import Job
from registry.judges.models import JudgeVersion
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Wording
from registry.teams.naming import new_name, slug_for

UNWRITTEN = "Not written down yet: people labelled these rows by their own judgement."
MOST_OFFERED_WORDS = 12


class Plan:
    def __init__(self, upload: Import, mapping: Mapping, scale: Scale, rows: list[Row], read: Report) -> None:
        self.upload, self.scale, self.report = upload, scale, deepcopy(read)
        self.head, _ = head_of(upload.project.team)
        self._check_names(mapping)
        self.comparer = Comparer(Door(upload.actor, upload.rubric)) if upload.rubric else None
        target = upload.set or self._unsaved_set()
        self.addition = Addition(upload.project, target, rows, mapping, self.report, self.comparer)
        self.judges = [GivenVerdicts(self.addition, at, upload.rubric, scale) for at in range(len(mapping.judges))]
        if not (mapping.fields or mapping.raters or mapping.reference):
            for place in self.addition.new_items:
                row = self.addition.rows[place]
                self.report.add(row.number, mapping.id, _unmatched(row, mapping))

    def _unsaved_set(self) -> Set | None:
        rubric = self.upload.rubric
        return Set(rubric=rubric, rubric_version=newest(rubric.versions)) if rubric else None

    def _check_names(self, mapping: Mapping) -> None:
        upload, choices = self.upload, self.upload.choices
        if not upload.rubric:
            new_name(choices.rubric_name, upload.project.rubrics)
        if not upload.set:
            new_name(choices.set_name, upload.project.sets)
        if len({slug_for(judge.name) for judge in mapping.judges}) < len(mapping.judges):
            raise Refused("Two judges' names differ only in punctuation. Give each a name of its own.")

    def preview(self) -> dict[str, Any]:
        addition, report = self.addition, self.report
        labels = Counter(label[1] for label in addition.labels)
        raters = [
            {"name": rater.name, "known": bool(rater.pk), "labels": labels[at]}
            for at, rater in enumerate(addition.raters)
        ]
        judges = [
            {
                "name": each.columns.name,
                "version": each.version and each.version.number,
                "verdicts": len(each.new),
                "unreadable": report.unreadable[each.columns.name],
            }
            for each in self.judges
        ]
        return {
            "counts": addition.counts()
            | {"verdicts": sum(len(each.new) for each in self.judges), "repeats": report.repeats},
            "splits": Counter(addition.places[place].split for place in addition.new_entries),
            "raters": raters,
            "judges": judges,
            "changes": dict(addition.changes.counts),
            "changes_digest": addition.changes.digest.hexdigest(),
            "changed": addition.changes.examples,
            "problem_count": report.problem_count,
            "problems": [asdict(problem) for problem in sorted(report.problems, key=lambda problem: problem.row)],
            "unknown_words": dict(report.unknown_words),
            "unreadable_words": dict(report.unreadable_words.most_common(MOST_OFFERED_WORDS)),
        }

    def carry_out(self) -> Job | None:
        """Call it with the team locked. It returns the calibration's job, where one was asked for."""
        upload, choices, actor = self.upload, self.upload.choices, self.upload.actor
        if not upload.rubric:
            wording = Wording(choices.paragraph or UNWRITTEN)
            upload.rubric = create_rubric(actor, upload.project, choices.rubric_name, self.scale, wording).rubric
        target = upload.set = upload.set or create_set(actor, upload.rubric, choices.set_name)
        versions = [each.register(actor, target.rubric) for each in self.judges]
        counts = self.preview()["counts"]
        superseded = self.addition.changes.counts.total()
        if superseded or any(
            counts[name] for name in ("new_entries", "updated_entries", "labels", "adjudications", "verdicts")
        ):
            with record(actor, "import.completed") as change:
                change.about(target, superseded=superseded, **counts)
                self.addition.write(change, actor, target, Sample(method=choices.sampled), choices.blind)
                for each, version in zip(self.judges, versions, strict=True):
                    each.write(change, actor, version)
        return self._calibrate(target, versions) if choices.preset else None

    def _calibrate(self, target: Set, versions: list[JudgeVersion]) -> Job:
        actor = self.upload.actor
        labelled = target.entries.exclude(reference="")
        split = next((split for split in Split if labelled.filter(split=split).exists()), None)
        if split is None:
            raise Refused("People agree on no row, so there is nothing to measure against. Choose “Import only”.")
        judged = [version for version in versions if version.runs.exists()]
        return calibrate_current_rows(
            actor, judged, target, split.value, bar_from_preset(actor, target.rubric, self.upload.choices.preset)
        )


def _unmatched(row: Row, mapping: Mapping) -> str:
    if not mapping.id:
        return "Nothing says which item this row is about. Map the column of its id, or of its text."
    return f"No item has the id {quoted(row.key)}. Import the items first, or map the columns of their text."
