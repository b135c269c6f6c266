import pytest

from calibration.site.cli import main
from tests.audit.making import sealed_approval
from tests.runs.conftest import model

__all__ = ["model"]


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


@pytest.fixture
def approved(owner, project):
    return sealed_approval(owner, project)
