"""A workbook of one sheet, sent as it is written. The libraries finish a whole file on disk before its first byte."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, zip_longest
from string import ascii_uppercase
from typing import Any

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
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n")
_NOT_XML = re.compile(f"[{_CONTROLS.decode()}\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4})")


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def drained(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def write(headers: list[str], batches: Iterable[list[list[Any]]]) -> Iterator[bytes]:
    outlet, numbers = _Outlet(), count(1)
    letters = [_letters(place) for place in range(len(headers))]
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in _PARTS.items():
            archive.writestr(name, _DECLARATION + xml)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(_SHEET_START.encode())
            for rows in chain([[headers]], batches):
                sheet.write(_encoded("".join([_row(numbers, letters, row) for row in rows])))
                yield outlet.drained()
            sheet.write(b"</sheetData></worksheet>")
    yield outlet.drained()


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def _row(numbers: Iterator[int], letters: list[str], cells: list[Any]) -> str:
    number = str(next(numbers))
    xml = _line(number, letters, [cell != "" and _cell(cell) for cell in cells])
    if len(xml) <= _PIECE:
        return xml
    # What is too long for one cell goes on in the rows below.
    first, *later = zip_longest(*map(_pieces, cells), fillvalue=False)
    xml = _line(number, letters, first)
    return xml + "".join(_line(str(next(numbers)), letters, [_text(CONTINUED), *line[1:]]) for line in later)


def _line(number: str, letters: list[str], cells: Sequence[str | bool]) -> str:
    written = [f'<c r="{letter}{number}"{cell}</c>' for letter, cell in zip(letters, cells, strict=True) if cell]
    return f'<row r="{number}">{"".join(written)}</row>'


def _cell(value: Any) -> str:
    return f"><v>{value}</v>" if type(value) in (int, float) else _text(flat_cell(value, typed=True))


def _pieces(value: Any) -> list[str | bool]:
    text = flat_cell(value, typed=True)
    if len(text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return [value != "" and _cell(value)]
    return [_text(text[start : start + _PIECE]) for start in range(0, len(text), _PIECE)]


def _text(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f' s="1" t="inlineStr"><is><t xml:space="preserve">{escaped}</t></is>'


def _encoded(xml: str) -> bytes:
    """With the format's own escapes for what XML can't hold. Few batches need any, and the tests for it are quick."""
    if "_" in xml:
        xml = _LIKE_AN_ESCAPE.sub("_x005F_", xml)
    data = xml.encode()
    if len(data.translate(None, _CONTROLS)) == len(data) and "\ufffe" not in xml and "\uffff" not in xml:
        return data
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", xml).encode()
