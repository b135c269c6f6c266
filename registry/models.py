from registry.history.models import Event
from registry.jobs.models import Job
from registry.judges.models import Judge, JudgeVersion
from registry.rubrics.models import Rubric, RubricVersion
from registry.teams.models import Invitation, Membership, Project, SignInLink, Team, Token, User

__all__ = [
    "Event",
    "Invitation",
    "Job",
    "Judge",
    "JudgeVersion",
    "Membership",
    "Project",
    "Rubric",
    "RubricVersion",
    "SignInLink",
    "Team",
    "Token",
    "User",
]
