"""What a set is made of. Rows that wait for the reader's own label are left out of all counts of labels."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import orjson
from django.db.models import Count, Exists, OuterRef, Q

from labelling.exposure.door import Door
from labelling.health.services import DUPLICATES_JOB
from labelling.labels.counting import opinions_on
from labelling.labels.models import Label
from labelling.sets.models import Set
from labelling.sets.reading import CONTESTED
from registry.jobs.models import Job


@dataclass
class Census:
    rows: int
    references: Counter[str]
    borderline: Counter[str]
    """By reference label, or “” for none: rows that a rater called borderline, or on which raters differed."""
    failed: Counter[str]
    """By criterion: rows that a rater failed on it."""
    slices: dict[str, Counter[str]]
    sampled: Counter[str]


def take_census(door: Door, target: Set) -> Census:
    entries, wording = target.entries.all(), target.rubric_version
    counted = door.not_owed(entries)
    references = Counter(dict(counted.exclude(reference="").values_list("reference").annotate(Count("id"))))
    marked = Label.objects.filter(Q(borderline=True) | ~Q(failed_json=""), rubric_version__rubric=target.rubric_id)
    is_marked = Exists(marked.filter(item=OuterRef("item")))
    notable = dict(counted.filter(CONTESTED | is_marked).values_list("item", "reference"))
    borderline, failed = Counter[str](), Counter[str]()
    for item, opinions in opinions_on(wording, list(notable)).items():
        votes = opinions.votes.values()
        borderline[notable[item]] += any(vote.borderline for vote in votes) or len({vote.value for vote in votes}) > 1
        failed.update({key for vote in votes for key in orjson.loads(vote.failed_json or "[]")})
    slices: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for stored, rows in entries.exclude(slices_json="").values_list("slices_json").annotate(Count("id")):
        for name, value in orjson.loads(stored).items():
            slices[name][value] += rows
    sampled = Counter(dict(entries.values_list("sample__method").annotate(Count("id"))))
    return Census(sampled.total(), references, borderline, failed, dict(slices), sampled)


def duplicates_in(door: Door, target: Set) -> dict[str, Any] | None:
    """What the last search found, with the pairs of rows that the reader may see."""
    job = Job.objects.filter(kind=DUPLICATES_JOB, target=target.pk, state=Job.State.DONE).order_by("id").last()
    if not job:
        return None
    ids = [pk for _, *pair in job.result["pairs"] for pk in pair]
    rows = door.admit(target.entries.select_related("item")).in_bulk(ids)
    pairs = [(alike, rows[one], rows[other]) for alike, one, other in job.result["pairs"] if {one, other} <= set(rows)]
    return job.result | {"pairs": pairs}
