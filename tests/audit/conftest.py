from datetime import timedelta

import pytest

from calibration.decisions.gate import Question, ask_about_judge, seal_answers
from calibration.decisions.services import grant
from calibration.site.cli import main
from tests.decisions.making import measured
from tests.runs.conftest import model

__all__ = ["model"]


@pytest.fixture
def approved(owner, project):
    """A judge that is approved, with two gate answers under a seal."""
    made = measured(owner, project)
    made.decision = grant(owner, made.record, "approve", "Good enough")
    for release in ("v1", "v2"):
        ask_about_judge(owner, made.version.judge, Question(release=release))
    seal_answers(timedelta(0))
    return made


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def export(command, tmp_path):
    def to_file(*options, name="acme.zip"):
        status, said = command("evidence", "acme", "-o", tmp_path / name, *options)
        assert status == 0, said
        return tmp_path / name

    return to_file
