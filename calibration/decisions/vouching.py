"""What decisions ask of a judge that is to be another's reference."""

from calibration.decisions.standing import State, standing
from registry.errors import Refused
from registry.judges.models import JudgeVersion


def check_reference(version: JudgeVersion) -> None:
    if (found := standing(version)).state != State.TRUSTED:
        raise Refused(f"{version} can't be a reference without an approval in force. {found.reasons[0]}", "reference")
