"""Staged judging: which judge may stand in for people, as the reference for another."""

from collections.abc import Callable

from registry.judges.models import JudgeVersion

CHECKS: list[Callable[[JudgeVersion], None]] = []
"""Higher subjects add to these. Each is given the reference's judge version, and may raise `Refused`."""
