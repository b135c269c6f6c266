"""A new database is made from the models, and an old one upgraded by the migrations. They must not differ."""

import inspect
import json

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


def schema_after(making):
    with installation() as place:
        return json.loads(
            place.python(f"import json; {making}\n{inspect.getsource(schema)}\nprint(json.dumps(schema()))")
        )


def test_it_has_the_tables_keys_and_triggers_of_a_migrated_one():
    new = schema_after("from calibration.site.database import upgrade; upgrade()")
    migrated = schema_after(
        "from django.core.management import call_command as run; run('migrate', verbosity=0); run('createcachetable')"
    )
    assert new.keys() == migrated.keys()
    # Django's migration gives this table, which nothing here uses, a wider id than Django's model does.
    del new["auth_group_permissions"]
    assert {name: odd for name in new if (odd := set(new[name]) ^ set(migrated[name]))} == {}
