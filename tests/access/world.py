"""A team with a member in each role and one of everything, all marked as its own."""

from registry.teams.roles import Role
from registry.teams.services import create_project
from tests.making import import_rows, make_judge, make_record, make_rubric, make_set, rows_of
from tests.people import add_member, start_team


class World:
    """A subject's `furnish` adds attributes. It puts `marker` in names and text, and `private` in judgements."""

    def __init__(self, name):
        self.marker = f"{name.lower()}marker"
        """No other team may see it."""
        self.private = f"{self.marker}private"
        """No labeller or reviewer may see it."""
        self.owner = owner = start_team(name)
        self.team = owner.team
        self.members = {role.value: owner if role == Role.OWNER else add_member(owner, role) for role in Role}
        self.project = create_project(owner, f"App {self.marker}")
        self.rubric = make_rubric(owner, self.project, f"Correct {self.marker}", paragraph=self.marker)
        self.set = make_set(owner, self.rubric, f"Answers {self.marker}")
        self.version = make_judge(owner, self.rubric, f"Grader {self.marker}")
        self.judge = self.version.judge
        groups = (1, "fail", "pass"), (1, "pass", "fail"), (1, "pass", "pass")
        self.rows = rows_of(*groups, answer=self.marker, note=self.private, reasoning=self.private)
        self.upload = import_rows(owner, self.set, self.rows, judge=self.judge.name, rater=f"Ann {self.marker}")
        self.record = make_record(owner, self.version, self.set)
        self.calibration = self.record.calibration
        self.bar = self.calibration.bar_version.bar
        self.entry = self.set.entries.earliest("id")


def at_rubric(world):
    return {"slug": world.rubric.slug}


def at_set(world):
    return {"slug": world.set.slug}


def at_judge(world):
    return {"slug": world.judge.slug}


def at_calibration(world):
    return at_judge(world) | {"number": world.calibration.number}
