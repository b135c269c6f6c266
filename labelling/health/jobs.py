import orjson

from labelling.health.duplicates import MOST_ROWS, near_duplicates
from labelling.health.services import DUPLICATES_JOB
from labelling.sets.models import Set
from registry.jobs.worker import Lease, handles
from registry.rubrics.checks import as_text

_MOST_PAIRS = 50


@handles(DUPLICATES_JOB)
def _find_duplicates(lease: Lease) -> None:
    target = Set.objects.get(pk=lease.job.target)
    size = target.entries.count()
    rows = list(target.entries.order_by("-id").values_list("pk", "split", "item__content")[:MOST_ROWS])[::-1]
    texts = [" ".join(map(as_text, orjson.loads(content or "{}").values())) for _, _, content in rows]
    pairs = [
        (rows[one][1] != rows[other][1], alike, rows[one][0], rows[other][0])
        for one, other, alike in near_duplicates(texts)
    ]
    with lease.finishing():
        lease.leave(
            page=target.project.url("set-health", target.slug),
            size=size,
            searched=len(rows),
            found=len(pairs),
            across_splits=sum(pair[0] for pair in pairs),
            pairs=[pair[1:] for pair in sorted(pairs, reverse=True)[:_MOST_PAIRS]],
        )
