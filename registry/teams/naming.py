"""Names that people give, and the slugs that addresses use."""

from typing import Any

from django.db.models import Manager, QuerySet
from django.utils.text import slugify

from registry.errors import Refused
from registry.teams.models import LONGEST_NAME


def slug_for(name: str) -> str:
    # Version numbers and model names keep their parts: "gpt-4.1" must differ from "gpt-41".
    return slugify(name.replace(".", "-").replace("/", "-"), allow_unicode=True)[:LONGEST_NAME]


def new_name(name: str, siblings: QuerySet[Any] | Manager[Any]) -> dict[str, str]:
    """The `name` and `slug` for a new object, refused where a sibling has them."""
    name = " ".join(name.split())
    slug = slug_for(name)
    if not slug or len(name) > LONGEST_NAME or not name.isprintable():
        raise Refused(f"A name needs a letter or a digit, and at most {LONGEST_NAME} plain characters.", "name")
    if siblings.filter(slug=slug).exists():
        raise Refused(
            f"A {siblings.model._meta.verbose_name} called “{name}” exists already. Choose another name.", "name"
        )
    return {"name": name, "slug": slug}


def free_name(name: str, siblings: QuerySet[Any] | Manager[Any]) -> str:
    """The name itself or, where a sibling has it, the name with the first free number."""
    taken = set(siblings.values_list("slug", flat=True))
    candidates = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
    return next(each for each in candidates if slug_for(each) not in taken)
