"""The five roles, and what each may do."""

from enum import Enum

from django.db import models


class Role(models.TextChoices):
    OWNER = "owner"
    MAINTAINER = "maintainer"
    REVIEWER = "reviewer"
    LABELLER = "labeller"
    AUDITOR = "auditor"


ROLE_SUMMARIES = {
    Role.OWNER: "All that a maintainer does, and manages members, connections and team tokens",
    Role.MAINTAINER: "Edits rubrics, judges, sets and bars; imports, calibrates, labels, adjudicates and approves",
    Role.REVIEWER: "Labels, and reads and flags production verdicts. Sees no record and no other person's label",
    Role.LABELLER: "Labels. Sees no verdict, figure or other person's label",
    Role.AUDITOR: "Reads everything but secrets, and changes nothing",
}


class Can(Enum):
    """An ability, with the roles that have it."""

    ENTER = ("open this team", tuple(Role))
    LABEL = ("label", (Role.OWNER, Role.MAINTAINER, Role.REVIEWER, Role.LABELLER))
    REVIEW = ("review production verdicts", (Role.OWNER, Role.MAINTAINER, Role.REVIEWER))
    READ = ("read judges, sets, records and history", (Role.OWNER, Role.MAINTAINER, Role.AUDITOR))
    EDIT = ("change rubrics, judges, sets and bars", (Role.OWNER, Role.MAINTAINER))
    MANAGE = ("manage the team or erase text", (Role.OWNER,))

    def __init__(self, wording: str, roles: tuple[Role, ...]) -> None:
        self.wording = wording
        self.roles = roles
