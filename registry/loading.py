from collections.abc import Collection
from typing import Any, Self

from django.db import models
from django.db.models.base import ModelState


class QuicklyLoaded(models.Model):
    """A model whose rows are made as in unpickling: four times as fast as by `__init__`, and without its signals."""

    class Meta:
        abstract = True

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], *, fetch_mode: Any = None
    ) -> Self:
        row = cls.__new__(cls)
        row._state = ModelState()
        row._state.adding, row._state.db = False, db
        if fetch_mode:
            row._state.fetch_mode = fetch_mode
        vars(row).update(zip(field_names, values, strict=True))
        return row
