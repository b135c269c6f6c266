"""Other tools' files, and other shapes of table. Each adapter recognises its own by content, and gives a `Table`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from labelling.tables.adapters import (
    deepeval,
    inspect_ai,
    label_studio,
    langfuse,
    own,
    promptfoo,
    quepid,
    ratings,
    trec,
)
from labelling.tables.adapters.archive import members_of
from labelling.tables.errors import TableError
from labelling.tables.json_rows import Objects
from labelling.tables.table import Table
from labelling.tables.text import Text

_OF_OBJECTS = (promptfoo, inspect_ai, deepeval, label_studio, quepid)
_OF_TABLES: tuple[Callable[[Table], Table | None], ...] = (
    own.from_table,
    langfuse.from_table,
    label_studio.from_table,
    quepid.from_table,
    ratings.from_table,
)


def from_objects(objects: Objects) -> Table | None:
    _, first = next(objects(), (0, None))
    for adapter in _OF_OBJECTS if isinstance(first, dict) else ():
        if adapter.recognises(first):
            with _oddities_reported(adapter.SOURCE):
                return adapter.from_objects(each for _, each in objects())
    return None


def from_table(table: Table) -> Table | None:
    return next(filter(None, (adapt(table) for adapt in _OF_TABLES)), None)


def from_lines(text: Text, name: str) -> Table | None:
    return trec.from_files({name: text}) if trec.recognises(text) else None


def from_archive(data: bytes) -> Table | None:
    members = members_of(data)
    if inspect_ai.is_log(members):
        with _oddities_reported(inspect_ai.SOURCE):
            return inspect_ai.from_log(members)
    return trec.from_members(members)


@contextmanager
def _oddities_reported(source: str) -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise TableError(
            f"The file looks like {source}, but part of it has another shape. Export it again, or save it as a table."
        ) from error
