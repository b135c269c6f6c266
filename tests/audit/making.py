from datetime import timedelta

from calibration.decisions.gate import Question, ask_about_judge, seal_answers
from calibration.decisions.services import grant
from tests.decisions.making import measured


def sealed_approval(owner, project):
    """A judge that is approved, with two gate answers under a seal."""
    made = measured(owner, project)
    made.decision = grant(owner, made.record, "approve", "Good enough")
    for release in ("v1", "v2"):
        ask_about_judge(owner, made.version.judge, Question(release=release))
    seal_answers(timedelta(0))
    return made
