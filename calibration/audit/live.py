"""Verifying the live database."""

from collections.abc import Sequence

from calibration.audit.erasure import erased_since
from calibration.audit.verifying import Report, verify
from registry.history.checking import Database
from registry.history.checkpoints import checkpoint
from registry.history.walking import Row
from registry.teams.models import Team


def verify_team(team: Team, saved: Sequence[Row] = (), key: str = "") -> Report:
    while True:
        source = Database(team)
        report = verify(source, checkpoint(team, source.head), saved, key)
        # An erasure is the one change that reaches back into what is being read.
        if not (report.broken and erased_since(team, source.head[0])):
            return report
