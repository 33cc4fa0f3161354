"""The values in an xlsx workbook's sheets, a row at a time.

openpyxl's own reader holds every text of the workbook in memory, and takes several times as long.
"""

import functools
import posixpath
import string
import struct
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from doudizhu.records.formats.table.rows import Row

_CHUNK_BYTES = 1 << 14
_EAST_ASIAN_DATES = *range(27, 37), *range(50, 59)  # built-in formats that openpyxl does not list
_OFFSET, _SPAN = struct.Struct("Q"), struct.Struct("2Q")


def read_sheets(archive: ZipFile) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's title and its rows that are not blank. The title of an only sheet is ""."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.attrib["Id"]: _path_of(link) for link in links}
    kinds = {posixpath.basename(link.attrib["Type"]): _path_of(link) for link in links}
    sheets = book.findall("{*}sheets/{*}sheet")
    with tempfile.TemporaryFile() as texts, tempfile.TemporaryFile() as offsets:
        items = _children(archive, kinds["sharedStrings"], "*") if "sharedStrings" in kinds else ()
        shared = _SharedStrings(map(_text_of, items), texts, offsets)
        reader = _SheetReader(book, _date_styles(archive, kinds.get("styles")), shared)
        for sheet in sheets:
            part = parts[next(link for key, link in sheet.items() if key.endswith("}id"))]
            rows = reader.rows(_children(archive, part, "*/{*}sheetData"))
            yield sheet.attrib["name"] if len(sheets) > 1 else "", rows


class _SharedStrings:
    """The texts that cells refer to by number. Being most of a workbook, they stay on disk."""

    def __init__(self, strings: Iterable[str], texts: IO[bytes], offsets: IO[bytes]) -> None:
        self._texts, self._offsets, end = texts, offsets, 0
        offsets.write(_OFFSET.pack(end))
        for text in strings:
            end += texts.write(text.encode(errors="replace"))
            offsets.write(_OFFSET.pack(end))

    def __getitem__(self, number: int) -> str:
        self._offsets.seek(number * _OFFSET.size)
        start, end = _SPAN.unpack(self._offsets.read(_SPAN.size))
        self._texts.seek(start)
        return self._texts.read(end - start).decode()


class _SheetReader:
    def __init__(self, book: Element, date_styles: set[str], shared: _SharedStrings) -> None:
        self._date_styles, self._shared = date_styles, shared
        self._value_tag = book.tag.replace("}workbook", "}v")
        is_mac = any(x.get("date1904") in ("1", "true") for x in book.findall("{*}workbookPr"))
        self._epoch = MAC_EPOCH if is_mac else WINDOWS_EPOCH

    def rows(self, rows: Iterable[Element]) -> Iterator[Row]:
        number = 0
        for row in rows:
            number = int(row.get("r") or number + 1)
            cells: list[object] = []
            for cell in row:
                if len(cell):  # an empty one has only a style, and may be left out
                    column = cell.get("r", "").rstrip(string.digits)
                    if column and (gap := column_index_from_string(column) - len(cells) - 1):
                        cells += [None] * gap
                    cells.append(self._value(cell))
                elif not cell.get("r"):
                    cells.append(None)
            if any(cells):
                yield number, cells

    def _value(self, cell: Element) -> object:
        """A formula gives the value that was saved with it."""
        kind, text = cell.get("t", "n"), cell.findtext(self._value_tag)
        if kind == "inlineStr":
            return _text_of(cell[-1])
        if not text:
            return None
        if kind == "s":
            return self._shared[int(text)]
        if kind != "n":
            return text == "1" if kind == "b" else unescape(text)
        number = int(text) if text.isdecimal() else float(text)
        if cell.get("s", "0") not in self._date_styles:
            return number
        try:
            return from_excel(number, self._epoch)
        except (OverflowError, ValueError):  # a long id under a date's format
            return number


def _children(archive: ZipFile, part: str, path: str) -> Iterator[Element]:
    """Those of the element at `path`, forgotten once read. `iterparse` would stop at each cell."""
    builder = ElementTree.TreeBuilder()
    document, parser = builder.start("document", {}), ElementTree.XMLParser(target=builder)
    with archive.open(part) as stream:
        for chunk in iter(functools.partial(stream.read, _CHUNK_BYTES), b""):
            parser.feed(chunk)
            for parent in document.findall(path):
                yield from parent[:-1]  # the last may be unfinished
                del parent[:-1]
    parser.close()
    yield from document.findall(f"{path}/*")


def _path_of(link: Element) -> str:
    return posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")


def _text_of(item: Element) -> str:
    """Runs in several fonts are joined, and guides to pronunciation left out."""
    if len(item) == 1 and not len(item[0]):
        text = item[0].text or ""
    else:
        text = "".join(run.text or "" for run in item.findall("{*}t") + item.findall("{*}r/{*}t"))
    return unescape(text) if "_x" in text else text


def _date_styles(archive: ZipFile, part: str | None) -> set[str]:
    """A date is a number in a cell that has one of these styles."""
    styles = ElementTree.fromstring(archive.read(part)) if part else Element("")
    formats = BUILTIN_FORMATS | dict.fromkeys(_EAST_ASIAN_DATES, "yyyy")
    for custom in styles.findall("{*}numFmts/*"):
        formats[int(custom.attrib["numFmtId"])] = custom.get("formatCode")
    used = (formats.get(int(style.get("numFmtId", 0))) for style in styles.findall("{*}cellXfs/*"))
    return {str(number) for number, code in enumerate(used) if is_date_format(code)}
