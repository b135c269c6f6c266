"""What a run will take, and what it took."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from calibration.judging.estimates import Estimate, estimate
from calibration.runs.models import Verdict
from calibration.runs.runner import engine_of, orders_of
from labelling.items.models import Item
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Outcome

_SAMPLE = 40
LEAST_CAP = 1.0
CAP_OVER_ESTIMATE = 3


def estimate_run(version: JudgeVersion, rows: QuerySet[Any]) -> Estimate:
    """`rows` are entries or frozen rows."""
    ids = list(rows.values_list("item", flat=True))
    sample = [item.private for item in Item.objects.filter(pk__in=ids[:: len(ids) // _SAMPLE + 1])]
    return estimate(engine_of(version), sample, len(ids), len(orders_of(version)))


def estimate_runs(versions: Sequence[JudgeVersion], rows: QuerySet[Any]) -> Estimate:
    """Several judges on the same rows. External ones cost nothing here."""
    each = [estimate_run(version, rows) for version in versions if not version.is_external]
    costs = [one.cost for one in each if one.cost is not None]
    return Estimate(sum(one.calls for one in each), sum(costs, 0.0) if len(costs) == len(each) else None)


def usual_cap(expected: Estimate) -> float | None:
    """The cap of a run that is given none. An unknown price allows no cap."""
    return max(LEAST_CAP, round(CAP_OVER_ESTIMATE * expected.cost, 2)) if expected.cost else None


def totals(verdicts: QuerySet[Verdict]) -> dict[str, Any]:
    """Over every attempt. The cost is unknown if that of any reply is."""
    sums = verdicts.aggregate(
        calls=Count("id"),
        unpriced=Count("id", filter=Q(cost=None) & ~Q(outcome=Outcome.ERROR.value)),
        **{
            f"all_{name}": Sum(name) for name in ("input_tokens", "output_tokens", "cost", "seconds", "invented_quotes")
        },
    )
    found = {name.removeprefix("all_"): value for name, value in sums.items()}
    served = verdicts.exclude(served_model="").order_by("served_model").values_list("served_model", flat=True)
    cost = None if found.pop("unpriced") else found["cost"]
    return found | {"cost": cost, "served_models": list(served.distinct())}


def dollars(amount: float | None) -> str:
    if amount is None:
        return "an unknown amount"
    return (
        f"${amount:,.2f}" if amount >= 0.01 or not amount else f"${amount:.4f}" if amount >= 0.0001 else "under $0.0001"
    )
