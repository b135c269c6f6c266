"""`backup` and `restore`, on the database that the tests run on, and from one kind to the other."""

import json
import subprocess
from zipfile import ZipFile

import pytest

from tests.operating.places import furnish, needs_postgres, refusal, succeed
from tests.server import COMMAND, eventually, installation

# Read through the ORM, apart from the code that makes backups.
EVERYTHING = """
import hashlib
from django.apps import apps
from django.conf import settings
from calibration.records.models import Record
from registry.connections.models import Connection
from registry.teams.encryption import decrypt
import json
for model in apps.get_models(include_auto_created=True):
    plain = lambda value: bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
    rows = json.dumps(list(model._base_manager.order_by("pk").values()), sort_keys=True, default=plain)
    print(model._meta.label, hashlib.sha256(rows.encode()).hexdigest())
print(Record.objects.get().result_json, decrypt(Connection.objects.get().encrypted_key), settings.SIGNING_KEY)
"""
GOES_ON = """
from django.db import IntegrityError
from tests.history.breaks import find_break
from registry.history.models import Event
from tests.people import start_team
team = start_team("Later").team
assert not any(find_break(each) for each in type(team).objects.all())
try: Event.objects.update(kind="changed")
except IntegrityError: print("guarded")
"""
WRITER = """
from itertools import count
from django.conf import settings
from registry.teams.models import Membership
from tests.making import make_rubric
owner = Membership.objects.get(team__slug="acme")
for number in count():
    make_rubric(owner, owner.team.projects.get(), f"Rubric {number}")
    (settings.HOME / "writing").touch()
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    with installation() as place:
        furnish(place)
        (place.home / "later.key").write_text("a key that the settings don't know")
        place.backup = tmp_path_factory.mktemp("backups") / "backup.zip"
        place.heads = succeed(place, "backup", place.backup).splitlines()[:2]
        place.everything = place.python(EVERYTHING)
        yield place


def test_an_empty_folder_gets_the_same_rows_heads_figures_and_keys(source):
    with installation() as target:
        assert succeed(target, "restore", source.backup).splitlines()[:2] == source.heads
        assert target.python(EVERYTHING) == source.everything
        assert "the provider's key" in source.everything
        assert succeed(target, "keys") == succeed(target, "keys", "--backup", source.backup) == succeed(source, "keys")
        assert not any(path.stat().st_mode & 0o077 for path in [source.backup, *target.home.glob("*.key")])
        assert target.python(GOES_ON) == "guarded"


@pytest.mark.slow
def test_a_backup_is_one_moment_of_a_database_that_is_being_written(source, tmp_path):
    command = [*COMMAND, "shell", "--no-imports", "--command", WRITER]
    with subprocess.Popen(command, env=source.environment) as writer:
        try:
            eventually((source.home / "writing").exists)
            succeed(source, "backup", tmp_path / "busy.zip")
            assert writer.poll() is None
        finally:
            writer.kill()
    with installation() as target:
        assert succeed(target, "restore", tmp_path / "busy.zip").splitlines()[0] != source.heads[0]
        succeed(target, "verify")


@pytest.mark.slow
def test_nothing_is_overwritten(source):
    assert "exists already" in refusal(source, "backup", source.backup)
    assert "overwrites nothing" in refusal(source, "restore", source.backup)


@pytest.mark.slow
def test_a_bad_backup_or_key_is_refused_and_leaves_room_for_a_good_one(source, tmp_path):
    cut, short = tmp_path / "cut.zip", tmp_path / "short.zip"
    cut.write_bytes(source.backup.read_bytes()[:-100])
    with ZipFile(source.backup) as whole, ZipFile(short, "w") as copy:
        for name in whole.namelist():
            lines = whole.read(name).splitlines(keepends=True)
            copy.writestr(name, b"".join(lines[:-1] if name.endswith("calibration_verdict.jsonl") else lines))
    with installation(JUDGE_REGISTRY_ENCRYPTION_KEY="another " * 8) as target:
        assert "is damaged" in refusal(target, "restore", cut)
        assert "is not the backup's key" in refusal(target, "restore", source.backup)
        del target.environment["JUDGE_REGISTRY_ENCRYPTION_KEY"]
        assert "299 of the 300 rows" in refusal(target, "restore", short)
        assert succeed(target, "restore", source.backup).splitlines()[:2] == source.heads


@pytest.mark.slow
def test_a_backup_from_before_a_migration_is_upgraded(tmp_path):
    with installation() as old, installation() as target:
        succeed(old, "migrate", "registry")
        old.python("from tests.people import start_team; start_team('Acme')")
        succeed(old, "backup", tmp_path / "old.zip")
        with ZipFile(tmp_path / "old.zip") as backup:
            assert "calibration_verdict" not in json.loads(backup.read("manifest.json"))["tables"]
        succeed(target, "restore", tmp_path / "old.zip")
        assert "acme" in succeed(target, "verify")


@pytest.mark.postgres
@needs_postgres
def test_an_installation_moves_from_sqlite_to_postgresql(tmp_path):
    with installation(DATABASE_URL="") as sqlite, installation() as postgres:
        furnish(sqlite)
        succeed(sqlite, "backup", tmp_path / "move.zip")
        succeed(postgres, "migrate")
        succeed(postgres, "restore", tmp_path / "move.zip")
        assert succeed(postgres, "verify") == succeed(sqlite, "verify")
        assert postgres.python(EVERYTHING) == sqlite.python(EVERYTHING)
        assert postgres.python(GOES_ON) == "guarded"
        assert not (postgres.home / "registry.sqlite3").exists()
