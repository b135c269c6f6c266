"""Measure a judge's column of a table against people's, with no server."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import orjson

from calibration.site.commands.compare_report import report
from calibration.stats.bars import MET, PRESETS, assess
from calibration.stats.catalogue import rankable
from calibration.stats.rows import Row
from calibration.stats.texts import answer_fields, derived_slices
from labelling.tables import rows as table_rows
from labelling.tables.errors import TableError, quoted
from labelling.tables.guess import guess_mapping
from labelling.tables.joining import join
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.reader import Table, read_table
from labelling.tables.report import Report
from registry.judges.outcomes import NO_ANSWER
from registry.rubrics.scales import Scale, fold
lazy from calibration.stats.measure import measure
lazy from calibration.stats.ratings import line_up

BAR_NOT_MET = 1
_OWN_WORDS = " For another scale give --scale, and for words of your own --word, as in --word good=pass."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="a table or a tool's export; later files add columns")
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook that has several")
    add("--bar", choices=list(PRESETS), metavar="PRESET", help="exit 1 unless this bar is met: " + ", ".join(PRESETS))
    add("--json", action="store_true", help="print the figures as JSON")

    add = parser.add_argument_group("columns").add_argument
    add("--judge", required=True, metavar="COL", help="the judge's verdicts")
    add("--human", action="extend", nargs="+", default=[], metavar="COL", help="one rater's labels; repeatable")
    add("--reference", default="", metavar="COL", help="adjudicated labels, which overrule the raters")
    add("--swapped", default="", metavar="COL", help="verdicts of the swapped order, mapped back to A and B")
    add("--confidence", default="", metavar="COL", help="confidence in the verdict: 0 to 1, or low, medium, high")
    add("--slice", action="extend", nargs="+", default=[], metavar="COL", help="measure each value apart; repeatable")
    add("--text", action="extend", nargs="+", default=[], metavar="COL", help="the items' text, to slice by length")
    add("--group", "--query", default="", metavar="COL", help="the conversation or search query that rows share")
    add("--rank", action="extend", nargs="+", default=[], metavar="COL", help="one ranker's ranks; repeatable")
    add("--id", metavar="COL", help="the rows' ids (default: guessed from the headers; '' for none)")

    add = parser.add_argument_group("scale").add_argument
    add("--scale", default="pass-fail", help="pass-fail (the default), pairwise, grades as 1-5, or categories as a,b,c")
    add("--pass-mark", default="", metavar="GRADE", help="the lowest grade that passes")
    add("--threshold", type=float, metavar="SCORE", help="the judge's column holds scores, which pass from here up")
    add("--word", action="append", default=[], metavar="WORD=LABEL", help="read your own word as a label; repeatable")


def run(options: argparse.Namespace) -> int:
    scale = Scale.parse(options.scale, options.pass_mark)
    conditions = PRESETS[options.bar].conditions(scale) if options.bar else []
    table, unmatched = _table(options)
    mapping, reading = _mapping(options, table, scale), Report()
    ratings = line_up(scale, _rows(table_rows.read_rows(table, mapping, scale, reading), mapping, scale))
    if reading.problems:
        others = reading.problem_count - 1
        more = f" Other problems in the file: {others:,}." if others else ""
        raise TableError(f"{reading.problems[0]}{more}{_OWN_WORDS if reading.unknown_words else ''}")
    result = measure(ratings)
    if options.bar:
        result["bar"] = {"preset": options.bar, **assess(conditions, result)}
    if reading.repeats:
        result["repeated_rows"] = reading.repeats
    if unmatched:
        result["unmatched_rows"] = unmatched
    text = json.dumps(result, indent=1, allow_nan=False) if options.json else report(scale, result)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
    return BAR_NOT_MET if options.bar and result["bar"]["outcome"] != MET else 0


def _table(options: argparse.Namespace) -> tuple[Table, dict[str, list[int]]]:
    """The files as one table, and each later file's rows that match none of the first."""
    table, *others = (read_table(file.read_bytes(), file.name, options.sheet) for file in options.files)
    unmatched = {}
    for file, other in zip(options.files[1:], others, strict=True):
        table, numbers = join(table, other, file.name, options.id or "")
        if numbers:
            unmatched[str(file)] = sorted(numbers)
    return table, unmatched


def _mapping(options: argparse.Namespace, table: Table, scale: Scale) -> Mapping:
    group = options.group or (table.declared.group if table.declared else "")
    if not (options.human or options.reference):
        raise TableError(
            "There is nothing to compare the judge with. Name people's labels with --human or --reference."
        )
    if options.rank and not (group and rankable(scale)):
        raise TableError("--rank needs --query, and a graded or pass-fail scale.")
    words = {}
    for pair in options.word:
        word, _, label = pair.rpartition("=")
        if not (word.strip() and label.strip()):
            raise TableError(f"--word takes a word and its label, as in good=pass, not {quoted(pair)}.")
        words[word] = label
    scored = options.threshold is not None
    judge = JudgeColumns(
        options.judge,
        verdict="" if scored else options.judge,
        score=options.judge if scored else "",
        threshold=options.threshold,
        confidence=options.confidence,
        swapped=options.swapped,
    )
    mapping = Mapping(
        id=options.id or "",
        raters=tuple(RaterColumns(column, column) for column in options.human),
        reference=options.reference,
        fields=tuple(options.text),
        slices=tuple(options.slice),
        group=group,
        ranks=tuple(options.rank),
        judges=(judge,),
        words=words,
    )
    if options.id is None and fold(guessed := guess_mapping(table, scale).id) not in map(fold, mapping.columns):
        return replace(mapping, id=guessed)
    return mapping


def _rows(rows: Iterable[table_rows.Row], mapping: Mapping, scale: Scale) -> Iterator[Row]:
    raters = [rater.name for rater in mapping.raters]
    judged = answer_fields(scale, [column.strip() for column in mapping.fields])
    for row in rows:
        answers = {verdict.swapped: verdict.answer for verdict in row.verdicts}
        yield Row(
            scale.reference([label for _, label, _ in row.labels], row.reference),
            [(raters[rater], label) for rater, label, _ in row.labels],
            answers.get(False, NO_ANSWER),
            answers.get(True, NO_ANSWER) if mapping.judges[0].swapped else None,
            derived_slices(orjson.loads(row.content), judged) | row.slices if row.content else row.slices,
            row.group,
            row.ranks,
            row.reference is not None,
        )
