"""A new database is made from the models, and an old one upgraded by the migrations. They must not differ."""

import inspect
import json
import sqlite3
from contextlib import closing

import pytest

from tests.server import installation


def schema():
    from django.db import connection

    found, look = {}, connection.introspection
    with connection.cursor() as cursor:
        for table in look.table_names():
            columns = [
                (each.name, each.type_code, each.internal_size, each.null_ok, each.default)
                for each in look.get_table_description(cursor, table)
            ]
            rules = look.get_constraints(cursor, table).values()
            found[table] = sorted(map(str, [*columns, *rules]))
        triggers = {
            "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
            "postgresql": "SELECT tgrelid::regclass || tgname FROM pg_trigger WHERE NOT tgisinternal",
        }
        for query in (triggers[connection.vendor], "SELECT app || name FROM django_migrations"):
            cursor.execute(query)
            found[query] = sorted(name for (name,) in cursor.fetchall())
    return found


def schema_of(place, first="pass"):
    return json.loads(place.python(f"import json; {first}\n{inspect.getsource(schema)}\nprint(json.dumps(schema()))"))


@pytest.fixture(scope="module")
def upgraded():
    """An installation from an older version, after `serve` has started on it."""
    with installation(JUDGE_REGISTRY_PUBLIC_URL="https://judges.example/") as place:
        place.command("migrate", "contenttypes")
        assert "older version" in place.command("verify").stderr
        with place.serve() as server:
            place.link = server.link
        yield place


def test_links_follow_the_public_url(upgraded):
    assert upgraded.link.startswith("https://judges.example/enter/")


@pytest.mark.sqlite
def test_an_upgrade_keeps_the_old_database(upgraded):
    (backup,) = (upgraded.home / "backups").iterdir()
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT DISTINCT app FROM django_migrations").fetchall() == [("contenttypes",)]


def test_a_new_database_has_the_tables_keys_and_triggers_of_an_upgraded_one(upgraded):
    with installation() as place:
        new = schema_of(place, "from calibration.site.database import upgrade; upgrade()")
    migrated = schema_of(upgraded)
    assert new.keys() == migrated.keys()
    # Django's migration gives this table, which nothing here uses, a wider id than Django's model does.
    del new["auth_group_permissions"]
    assert {name: odd for name in new if (odd := set(new[name]) ^ set(migrated[name]))} == {}
