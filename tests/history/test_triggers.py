"""Raw SQL against every append-only table."""

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, models, transaction
from django.test.utils import isolate_apps

from registry.history.models import Erasable
from registry.history.triggers import REFUSAL, append_only_models, install_triggers
from tests.history.rows import any_row

every_table = pytest.mark.parametrize("model", append_only_models(), ids=lambda model: model._meta.db_table)


def execute(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


def changes_to(model):
    table = f'"{model._meta.db_table}"'
    columns = [f'"{field.column}"' for field in model._meta.concrete_fields]
    yield f"DELETE FROM {table}"
    yield f"UPDATE {table} SET id = id + 1000"
    for column in columns:
        yield f"UPDATE {table} SET {column} = {column}"
    if connection.vendor == "postgresql":
        yield f"TRUNCATE {table} CASCADE"
        yield f"INSERT INTO {table} SELECT * FROM {table} ON CONFLICT (id) DO UPDATE SET id = excluded.id"
    else:
        yield f"UPDATE {table} SET rowid = rowid + 1000"
        yield f"REPLACE INTO {table} SELECT * FROM {table}"
        if any(isinstance(each, models.UniqueConstraint) and not each.condition for each in model._meta.constraints):
            others = ", ".join(column for column in columns if column != '"id"')
            yield f"REPLACE INTO {table} ({others}) SELECT {others} FROM {table}"
    if issubclass(model, Erasable):
        yield f"UPDATE {table} SET content = 'forged'"
        yield f"UPDATE {table} SET content = NULL"
        yield f"UPDATE {table} SET salt = NULL"
        yield f"UPDATE {table} SET content = NULL, salt = NULL, digest = 'forged'"


def assert_kept(model):
    any_row(model)
    connection.check_constraints()
    before = list(model._base_manager.values())
    for statement in changes_to(model):
        with pytest.raises(IntegrityError, match=REFUSAL):
            execute(statement)
            pytest.fail(f"Allowed: {statement}")
    assert list(model._base_manager.values()) == before


def assert_erased_for_good(model):
    (before,) = model._base_manager.values()
    execute(f'UPDATE "{model._meta.db_table}" SET content = NULL, salt = NULL')
    assert model._base_manager.values().get() == {**before, "content": None, "salt": None}
    for change in ["content = 'back', salt = 'salt'", *["fingerprint = 'other'"] * hasattr(model, "fingerprint")]:
        with pytest.raises(IntegrityError, match=REFUSAL):
            execute(f'UPDATE "{model._meta.db_table}" SET {change}')


@every_table
def test_no_row_changes_but_by_erasure(db, model):
    assert_kept(model)
    if issubclass(model, Erasable):
        assert_erased_for_good(model)


@every_table
def test_evidence_is_not_saved_outside_an_event(model):
    with pytest.raises(TypeError, match="is evidence"):
        model().save()


def test_triggers_return_after_a_migration_rebuilds_the_tables(transactional_db):
    # SQLite can't add a column like this one in place.
    column = models.IntegerField(default=0)
    column.set_attributes_from_name("added_later")
    for model in append_only_models():
        any_row(model)
    with connection.schema_editor() as editor:
        for model in append_only_models():
            editor.add_field(model, column)
    try:
        if connection.vendor == "sqlite":
            assert not connection.cursor().execute("SELECT 1 FROM sqlite_master WHERE type = 'trigger'").fetchall()
        call_command("migrate", verbosity=0)
        for model in append_only_models():
            assert_kept(model)
            with pytest.raises(IntegrityError, match=REFUSAL):
                execute(f'UPDATE "{model._meta.db_table}" SET added_later = 1')
    finally:
        with connection.schema_editor() as editor:
            for model in append_only_models():
                editor.remove_field(model, column)


@pytest.fixture
def declared(transactional_db, monkeypatch):
    """A new kind of evidence, with private text and a key that is unique among some rows only."""
    with isolate_apps("registry"):

        class Remark(Erasable):
            event = models.IntegerField(default=0)
            topic = models.IntegerField(default=0)
            final = models.BooleanField(default=True)

            class Meta:
                app_label = "registry"
                constraints = [models.UniqueConstraint(fields=["topic"], condition=models.Q(final=True), name="one")]

    with connection.schema_editor() as editor:
        editor.create_model(Remark)
    with monkeypatch.context() as patch:
        patch.setattr("registry.history.triggers.append_only_models", lambda: [Remark])
        install_triggers()
    yield Remark
    with connection.schema_editor() as editor:
        editor.delete_model(Remark)


def test_triggers_follow_from_a_declaration(declared):
    assert_kept(declared)
    assert_erased_for_good(declared)


def test_a_partial_key_holds_only_for_its_own_rows(declared):
    declared.objects.bulk_create([declared(final=False), declared(final=True), declared(final=False)])
    assert declared.objects.count() == 3
    insert = "REPLACE" if connection.vendor == "sqlite" else "INSERT"
    with pytest.raises(IntegrityError):
        execute(f"{insert} INTO registry_remark (event, topic, final, digest) VALUES (0, 0, true, '')")
