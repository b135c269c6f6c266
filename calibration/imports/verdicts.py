"""A file's verdicts: which are new, and writing them."""

from typing import Any

import orjson

from calibration.runs.models import ORDINARY, SWAPPED, Run, Verdict, answer_columns
from calibration.runs.verdicts import Call, imported_run, last_attempts
from labelling.exposure.door import add_exposure
from labelling.exposure.models import Shown
from labelling.sets.adding import Addition
from labelling.tables.mapping import JudgeColumns
from labelling.tables.rows import GivenVerdict
from registry.errors import Refused
from registry.history.bulk import among, in_batches
from registry.history.canonical import canonical
from registry.history.chain import Change
from registry.history.versions import newest
from registry.judges.method import Method
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Answer
from registry.judges.services import register_judge
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Scale
from registry.teams.models import Membership
from registry.teams.naming import new_name, slug_for


class GivenVerdicts:
    """One judge's columns. They go to the newest version of the judge of that name, which is registered if new."""

    def __init__(self, addition: Addition, index: int, rubric: Rubric | None, scale: Scale) -> None:
        self.addition = addition
        self.columns: JudgeColumns = addition.mapping.judges[index]
        self.version = self._find_version(rubric, scale)
        given = [
            (place, each) for place, row in enumerate(addition.rows) for each in row.verdicts if each.judge == index
        ]
        self.places = {place for place, _ in given}
        self.new = self._news(given)

    def _find_version(self, rubric: Rubric | None, scale: Scale) -> JudgeVersion | None:
        judges, name = self.addition.project.judges, self.columns.name
        if not (judge := judges.filter(slug=slug_for(" ".join(name.split()))).first()):
            new_name(name, judges)
            return None
        version = newest(judge.versions)
        if judge.rubric != rubric:
            raise Refused(f"The judge “{judge}” is on another rubric, {judge.rubric}. Give this one another name.")
        if not version.is_external:
            raise Refused(f"The judge “{judge}” runs here, so its verdicts can't be imported. Choose another name.")
        if version.scale.spec != scale.spec:
            raise Refused(
                f"{version} is on the scale {version.scale}. Give it a version on the rubric's new scale first."
            )
        if None not in (used := (self.columns.threshold, version.method.threshold)) and used[0] != used[1]:
            raise Refused(f"{version} has the threshold {used[1]:g}, not {used[0]:g}. Make a new version of it first.")
        return version

    def _news(self, given: list[tuple[int, GivenVerdict]]) -> list[tuple[int, GivenVerdict, int]]:
        """The verdicts to write, each with its place in the rows and its attempt."""
        known, run = self.addition.unchanged, self.version and imported_run(self.version)
        if not run:
            return [(place, each, 1) for place, each in given]
        stored = last_attempts(run.verdicts.all(), sorted(known[at].id for at in self.places if at in known))
        texts: dict[int, str | None] = {}
        for batch in in_batches([attempt.id for attempt in stored.values()]):
            texts |= Verdict.objects.filter(pk__in=among(batch)).values_list("pk", "content")
        news, by_others = [], self.addition.by_others(Verdict, list(texts))
        column = self.columns.verdict or self.columns.score
        for place, each in given:
            before = stored.get(Call(known[place].id, _variant(each))) if place in known else None
            if before is None:
                news.append((place, each, 1))
                continue
            # What the file leaves out stays as it is stored.
            text = texts[before.id]
            old: tuple[Any, ...] = (*before.answer, orjson.loads(text or "{}").get("reasoning"))
            new: tuple[Any, ...] = (*each.answer, None if text is None else each.reasoning or None)
            if old[:2] == new[:2]:
                new = tuple(kept if part is None else part for kept, part in zip(old, new, strict=True))
            withheld = before.id in by_others and self.addition.withholds(Shown.VERDICTS, place, column)
            if withheld or new != old:
                if not withheld and any(kept not in (None, part) for kept, part in zip(old, new, strict=True)):
                    self.addition.changes.add("verdict", self.addition.rows[place], column)
                merged = each._replace(answer=Answer(*new[:4]), reasoning=new[4] or "")
                news.append((place, merged, before.number + 1))
        return news

    def register(self, actor: Membership, rubric: Rubric) -> JudgeVersion:
        if self.version is None:
            self.version = register_judge(actor, rubric, self.columns.name, Method(threshold=self.columns.threshold))
        return self.version

    def write(self, change: Change, actor: Membership, version: JudgeVersion) -> None:
        if not self.new:
            return
        # In the order of the indexes, whatever the file's.
        self.new.sort(key=lambda each: self.addition.item_ids[each[0]])
        run = imported_run(version) or change.add(Run(judge_version=version, imported=True))
        change.add_many(
            Verdict,
            run_id=run.pk,
            item_id=[self.addition.item_ids[place] for place, _, _ in self.new],
            variant=[_variant(each) for _, each, _ in self.new],
            attempt=[attempt for _, _, attempt in self.new],
            content=[_content(each) for _, each, _ in self.new],
            **answer_columns([each.answer for _, each, _ in self.new]),
        )
        origins = (self.addition.origins[place] for place in self.places)
        add_exposure(change, actor, version.judge.rubric, Shown.VERDICTS, origins)


def _variant(verdict: GivenVerdict) -> str:
    return SWAPPED if verdict.swapped else ORDINARY


def _content(verdict: GivenVerdict) -> str:
    parts = {name: text for name, text in (("reasoning", verdict.reasoning), ("raw", verdict.raw)) if text}
    return canonical(parts) if parts else ""
