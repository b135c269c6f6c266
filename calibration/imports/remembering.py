"""Offering a set's last mapping again. A name guessed afresh would count one person as two."""

from typing import Any

from calibration.imports.columns import JUDGE_ROLES, Column, columns_of, mapping_of
from calibration.imports.models import Import
from labelling.tables.errors import TableError
from labelling.tables.mapping import Mapping
from registry.history.canonical import canonical
from registry.rubrics.scales import Scale


def kept_of(survey: dict[str, Any]) -> str:
    """What a finished import keeps of its file: the headers, and none of the cells."""
    return canonical({"headers": [header for header, _ in survey.get("columns", [])]})


def as_last_time(upload: Import, headers: list[str], scale: Scale, guessed: Mapping) -> Mapping:
    """Each column in the role that it had in the set's last import, or else as guessed."""
    last = upload.set and upload.set.imports.filter(step=Import.Step.DONE).order_by("id").last()
    if not last or not (used := last.choices.mapping):
        return guessed
    before = dict.fromkeys(last.survey.get("headers", []), Column()) | columns_of(used)
    if upload.judge:
        before = {header: column for header, column in before.items() if column.role not in JUDGE_ROLES}
    columns = columns_of(guessed) | before
    try:
        mapping = mapping_of({header: columns.get(header, Column()) for header in headers}, guessed.words | used.words)
        mapping.check(headers, scale)
    except TableError:
        return guessed
    return mapping
