"""A workbook of one sheet, sent as it is written. The libraries finish a whole file on disk before its first byte."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, repeat, zip_longest
from stat import S_IFREG
from string import ascii_uppercase
from typing import Any

from django.utils import timezone
from isal import isal_zlib
from stream_zip import ZIP_32, stream_zip

from labelling.tables.exported import CONTINUED, flat_cell

_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
CONTENT_TYPE = f"{_TYPES}.sheet"
MOST_ROWS = 1_000_000
LONGEST_CELL = 32_767
"""Excel's limit, in UTF-16 units."""
_PIECE = LONGEST_CELL // 2

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _RELATIONS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


def _relationships(**targets: str) -> str:
    links = (f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{CONTENT_TYPE}.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPES}.worksheet+xml"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{_TYPES}.styles+xml"/></Types>'
    ),
    "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relationships(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        '<sheets><sheet name="Export" sheetId="1" r:id="worksheet"/></sheets></workbook>'
    ),
    # Style 1 keeps a cell text even after someone edits it.
    "xl/styles.xml": (
        f'<styleSheet xmlns="{_MAIN}"><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
        '<cellXfs><xf xfId="0"/><xf xfId="0" quotePrefix="1"/></cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    ),
}
_SHEET_START = (
    f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="24" defaultRowHeight="15"/><sheetData>'
)
_EMPTY = '"/>'
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n")
_NOT_XML = re.compile(f"[{_CONTROLS.decode()}\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4})")


def write(headers: list[str], batches: Iterable[list[list[Any]]]) -> Iterable[bytes]:
    parts: dict[str, Iterable[bytes]] = {name: [(_DECLARATION + xml).encode()] for name, xml in _PARTS.items()}
    parts["xl/worksheets/sheet1.xml"] = _sheet(headers, batches)
    files = [(name, timezone.now(), S_IFREG | 0o600, ZIP_32, pieces) for name, pieces in parts.items()]
    # ISA-L deflates three times as fast as zlib at its quickest, and `zipfile` takes no other compressor.
    deflate: Any = partial(isal_zlib.compressobj, 1, wbits=-isal_zlib.MAX_WBITS)
    return stream_zip(files, get_compressobj=deflate, extended_timestamps=False)


def _sheet(headers: list[str], batches: Iterable[list[list[Any]]]) -> Iterator[bytes]:
    yield _SHEET_START.encode()
    written = 0
    for rows in filter(None, chain([[headers]], batches)):
        columns = _columns(rows)
        numbers = [str(written + number) for number in range(1, len(columns[0]) + 1)]
        written += len(numbers)
        # Each strand gives one piece of every row, so that the rows are woven with no call for a cell.
        strands: list[Iterable[str]] = [repeat('<row r="'), numbers, repeat('">')]
        for place, cells in enumerate(columns):
            if cells.count(_EMPTY) < len(cells):
                strands += repeat(f'<c r="{_letters(place)}'), numbers, cells
        yield _encoded("".join(chain.from_iterable(zip(*strands, repeat("</row>")))))
    yield b"</sheetData></worksheet>"


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def _columns(rows: list[list[Any]]) -> list[tuple[str, ...]]:
    """Each cell's XML after its address. Labels, splits and slices repeat, and are written once."""
    columns = [
        tuple(map(cache(_cell) if set(map(type, column)) == {str} else _cell, column))
        for column in zip(*rows, strict=True)
    ]
    if all(max(map(len, column)) <= _PIECE for column in columns):
        return columns
    return list(zip(*chain.from_iterable(map(_continued, rows)), strict=True))


def _continued(row: list[Any]) -> list[tuple[str, ...]]:
    """What is too long for one cell goes on in the rows below."""
    first, *later = zip_longest(*map(_pieces, row), fillvalue=_EMPTY)
    return [first, *((_text(CONTINUED), *line[1:]) for line in later)]


def _pieces(value: Any) -> list[str]:
    text = flat_cell(value, typed=True)
    if len(text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return [_cell(value)]
    return [_text(text[start : start + _PIECE]) for start in range(0, len(text), _PIECE)]


def _cell(value: Any) -> str:
    if type(value) in (int, float):
        return f'"><v>{value}</v></c>'
    return _EMPTY if value == "" else _text(flat_cell(value, typed=True))


def _text(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'" s="1" t="inlineStr"><is><t xml:space="preserve">{escaped}</t></is></c>'


def _encoded(xml: str) -> bytes:
    """With the format's own escapes for what XML can't hold. Few batches need any, and the tests for it are quick."""
    if "_" in xml:
        xml = _LIKE_AN_ESCAPE.sub("_x005F_", xml)
    data = xml.encode()
    if len(data.translate(None, _CONTROLS)) == len(data) and "\ufffe" not in xml and "\uffff" not in xml:
        return data
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", xml).encode()
