"""Made-up questions about refunds, with answers of a few kinds. No person wrote or labelled them."""

from random import Random
from typing import Any, NamedTuple

from calibration.site.demo.steps import RATERS
from registry.rubrics.scales import FAIL, PASS

_QUESTIONS = (
    "Has my money for order {order} gone out?",
    "I sent the {thing} back last week (order {order}). Any news on the refund?",
    "Order {order}: when do I get my €{amount} back?",
    "Still no refund for the {thing}, order {order}. What is going on?",
    "Could you check whether my return {order} has been paid?",
)
_THINGS = ("kettle", "rain jacket", "desk lamp", "headphones", "bike pump", "coffee grinder", "tent")


class Kind(NamedTuple):
    label: str
    note: str
    answers: tuple[str, ...]


KINDS = {
    "paid": Kind(
        PASS,
        "Gives the status and the date.",
        (
            "Yes. We paid **€{amount}** for order {order} back to your card on {day} December.",
            "Your refund of €{amount} went out on {day} December. Your bank may take two more days to show it.",
        ),
    ),
    "pending": Kind(
        PASS,
        "Says plainly that it is not paid yet, and why.",
        (
            "Not yet. The {thing} reached us on {day} December and is being checked. We pay as soon as that is done.",
            "The refund for order {order} is approved, but not paid yet. It leaves with our next payment run.",
        ),
    ),
    "buried": Kind(
        PASS,
        "The status is there, in the third sentence.",
        ("Thanks for waiting, and sorry about the {thing}. I know it is a nuisance. We paid on {day} December.",),
    ),
    "general": Kind(
        FAIL,
        "Says nothing about this refund.",
        (
            "Most refunds arrive within a week.",
            "Refunds usually take five to seven working days once a parcel is back with us.",
        ),
    ),
    "evasive": Kind(
        FAIL,
        "Sends the customer elsewhere.",
        (
            "You can read about returns in our help centre.",
            "Thank you for your message! Is there anything else I can do?",
        ),
    ),
    "invented": Kind(
        FAIL,
        "The record says that it has not been paid.",
        ("Good news: your €{amount} was paid on {day} December.",),
    ),
}
DEVELOPMENT = {"paid": 8, "pending": 5, "buried": 1, "general": 4, "evasive": 7, "invented": 5}
HELD_OUT = {"paid": 30, "pending": 25, "buried": 5, "general": 22, "evasive": 20, "invented": 18}


def refund_rows(counts: dict[str, int], first_order: int) -> list[dict[str, Any]]:
    random = Random(first_order)
    kinds = [name for name, count in counts.items() for _ in range(count)]
    random.shuffle(kinds)
    return [_row(random, name, first_order + place) for place, name in enumerate(kinds)]


def _row(random: Random, name: str, order: int) -> dict[str, Any]:
    kind = KINDS[name]
    facts = {
        "order": order,
        "thing": random.choice(_THINGS),
        "amount": random.randint(12, 140),
        "day": random.randint(2, 28),
    }
    state = (
        "paid on {day} December" if name in ("paid", "buried") else "returned on {day} December, approved, not paid yet"
    )
    row: dict[str, Any] = {
        "id": f"order-{order}",
        "question": random.choice(_QUESTIONS).format(**facts),
        "record": f"Order {{order}}, {{thing}}, €{{amount}}: {state}.".format(**facts),
        "answer": random.choice(kind.answers).format(**facts),
        "channel": random.choice(["chat", "email"]),
        RATERS[0]: kind.label,
        "note": kind.note,
        RATERS[1]: kind.label,
    }
    if name == "general" and order % 4 == 0:
        row |= {RATERS[1]: PASS, "decided": FAIL, "why": "A usual time frame is not this refund's status."}
    return row
