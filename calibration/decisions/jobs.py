from calibration.decisions.gate import seal_answers
from calibration.decisions.watching import look_after_approvals

CHORES = [look_after_approvals, seal_answers]
