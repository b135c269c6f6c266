"""Whatever a file holds, it gives storable rows or a message."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from labelling.tables.guess import guess_mapping
from labelling.tables.guess_scale import guess_scale
from labelling.tables.reader import TableError, read_table
from labelling.tables.rows import Report, read_rows
from labelling.tables.sampling import survey
from tests.tables.files import xlsx

HEADERS = ["id", "answer", "human", "judge", "judge_score", "confidence", "note", "split", "rank", "", "\ud800"]
PIECES = [*HEADERS[:-2], *',,,;\t\n\n\r"[]{}: \0é', "pass", "1", "0,5", "sep=", "\ufeff", "```", '["\\ud800"]']
WORKBOOK = xlsx(["id", "answer", "human"], [1, "text", "pass"])

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(HEADERS), inner, max_size=3),
    max_leaves=5,
)
objects = st.lists(st.dictionaries(st.sampled_from(HEADERS), values), max_size=4)
files = st.one_of(
    st.binary(max_size=200),
    st.lists(st.sampled_from(PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode()),
    objects.map(lambda rows: "\n".join(map(json.dumps, rows)).encode()),
    objects.map(lambda rows: json.dumps(rows).encode()),
    st.integers(0, len(WORKBOOK)).map(lambda at: WORKBOOK[:at] + b"\xff" + WORKBOOK[at + 1 :]),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(files)
@example(b"id,answer\n1,+2AA- and +2D0- and +AOkA6QDp-\n")
@example(b"+/v8-id,answer\n1,+2AA-\n")
def test_any_file_gives_rows_or_a_message(data):
    report = Report()
    try:
        table = read_table(data, "upload")
        mapping = guess_mapping(table)
        rows = list(read_rows(table, mapping, guess_scale(table, mapping), report))
    except TableError as error:
        assert str(error).isprintable()
        return
    assert rows or report.problems
    assert len({row.key for row in rows}) == len(rows)
    assert json.dumps(
        [rows, survey(table), list(map(str, report.problems))], ensure_ascii=False, allow_nan=False
    ).encode()
