"""What a rater sees of an item: its fields, less those that name its author, with a pair in an order of their own."""

import re
from typing import Any

from django.utils.crypto import salted_hmac

from labelling.queue.models import Plan, Task
from registry.rubrics.scales import FIRST, SECOND, Kind

_NAMES_AN_AUTHOR = re.compile(
    r"((answer|response|candidate|generator) )?(model|llm|generator|provider|engine)( (name|id|version))?( [ab12])?"
)
_FIRST_OF_TWO = re.compile(r"(|.*[\W_])a|.*\D1")
_OTHER = {FIRST: SECOND, SECOND: FIRST}


def hidden_fields(plan: Plan) -> list[str]:
    if plan.hidden is not None:
        return plan.hidden
    return [name for name in plan.set.fields if _NAMES_AN_AUTHOR.fullmatch(re.sub(r"[\W_]+", " ", name.lower()))]


def pair_fields(plan: Plan) -> list[str]:
    """The fields that hold answers A and B: as chosen, or named as a pair is, or else the last two."""
    if plan.pair:
        return plan.pair
    hidden = hidden_fields(plan)
    names = {name.lower(): name for name in plan.set.fields if name not in hidden}
    for name in reversed(names):
        if _FIRST_OF_TWO.fullmatch(name) and (second := name[:-1] + chr(ord(name[-1]) + 1)) in names:
            return [names[name], names[second]]
    return list(names.values())[-2:] if len(names) > 1 else []


def is_swapped(task: Task) -> bool:
    """The same for one rater and item whenever they come back to it, and not to be guessed."""
    if task.wording.scale.kind != Kind.PAIRWISE or not pair_fields(task.set.plan):
        return False
    return salted_hmac("pair order", f"{task.member_id}:{task.item.origin}", algorithm="sha256").digest()[0] < 128


def turned(task: Task, value: str) -> str:
    """From the order that the rater sees to the item's own, or back."""
    return _OTHER.get(value, value) if is_swapped(task) else value


def shown_fields(task: Task) -> tuple[dict[str, Any], list[Any]]:
    """The item's fields and, apart from them, a pair's answers in the order of showing."""
    plan = task.set.plan
    hidden = hidden_fields(plan)
    fields = {name: value for name, value in task.item.fields_in(task.set.fields).items() if name not in hidden}
    pair = [fields.pop(name, "") for name in pair_fields(plan)] if task.wording.scale.kind == Kind.PAIRWISE else []
    return fields, pair[::-1] if is_swapped(task) else pair
