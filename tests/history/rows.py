"""A row for any model, made from its fields, so that a table is tested from the day it is declared."""

from itertools import count

from django.db import models
from django.utils import timezone

_numbers = count(1)


def any_row(model):
    return model._base_manager.first() or _insert(model)


def _insert(model):
    needed = [field for field in model._meta.concrete_fields if not (field.null or field.has_default())]
    row = model(**{field.name: _value(field) for field in needed if not isinstance(field, models.AutoField)})
    if hasattr(row, "salt"):
        row.content, row.salt = '{"text":"private"}', "salt"
    models.Model.save(row, force_insert=True)
    return row


def _value(field):
    if field.is_relation:
        return any_row(field.related_model)
    if field.choices:
        return field.choices[0][0]
    if isinstance(field, models.DateField):
        return timezone.now()
    if isinstance(field, models.BooleanField):
        return False
    if isinstance(field, models.BinaryField):
        return b""
    return field.to_python(next(_numbers))
