"""How far a workbook's sheets reach, found without loading them.

The reader holds a sheet as a full rectangle, so one stray cell in a far corner would take all memory.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import IO
from xml.parsers import expat

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits

# An empty cell closes at once.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>(?!\s*</)')
_UNUSUAL_CELL = re.compile(rb'<(?:\w+:)?c(?! r="[A-Z]{1,3}\d{1,9}")[\s/>]')
_SHEET_DATA = re.compile(rb"<(?:\w+:)?sheetData\b")
_PLACE = re.compile(r"([A-Z]+)(\d+)", re.IGNORECASE)
_CHUNK_BYTES = 1 << 22
_XLS_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
# The kinds of record in an .xls: a password, a sheet's start, a run of numbers, and single filled cells.
_XLS_ENCRYPTED, _XLS_SHEET, _XLS_NUMBERS = 0x2F, 0x809, 0xBD
_XLS_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}


@dataclass
class _Extent:
    rows: int = 0
    columns: int = 0
    # As written: a cell that is repeated a million times counts once.
    filled: int = 0

    def reach(self, row: int, column: int, filled: int = 1) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)
        self.filled += filled

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def check_extent(name: str, content: bytes) -> None:
    extents = list(_in_xls(content) if content.startswith(_XLS_SIGNATURE) else _in_archive(name, content))
    cells = sum(each.cells for each in extents)
    if limits.is_mostly_empty(cells, sum(each.filled for each in extents)):
        widest = max(extents, key=lambda each: each.cells)
        raise UnreadableFile(
            f"{name} is nearly all empty, up to row {widest.rows:,} and column {_letters(widest.columns)}. "
            "Delete the stray cells far from the table, or copy the table into a new workbook."
        )
    if cells > limits.MAX_WORKBOOK_CELLS:
        raise UnreadableFile(
            f"{name} spans over {limits.MAX_WORKBOOK_CELLS:,} cells. Save its sheets as CSV UTF-8."
        )


def _in_archive(name: str, content: bytes) -> Iterator[_Extent]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(limits.MAX_WORKBOOK_BYTES, limits.most_unpacked(len(content))):
            raise UnreadableFile(f"{name} is too large for a workbook. Save its sheets as CSV UTF-8.")
        for member in archive.infolist():
            with archive.open(member) as stream:
                if member.filename.lower() == "content.xml":
                    yield from _OpenDocument().read(stream)
                elif _SHEET_DATA.search(stream.read(_CHUNK_BYTES)):
                    stream.seek(0)
                    yield _as_excel_writes(stream) or _AnyXlsx().read(stream)


def _as_excel_writes(stream: IO[bytes]) -> _Extent | None:
    """Several times as fast as parsing. None, and back at the start, if a cell does not say where it is."""
    extent = _Extent()
    for text in _in_whole_tags(stream):
        if _UNUSUAL_CELL.search(text):
            stream.seek(0)
            return None
        if found := _FILLED_CELL.findall(text):
            letters, numbers = map(set, zip(*found, strict=True))
            extent.reach(max(map(int, numbers)), max(_column(each.decode()) for each in letters), len(found))
    return extent


def _in_whole_tags(stream: IO[bytes]) -> Iterator[bytes]:
    """No piece ends inside a cell's opening tag."""
    rest = b""
    for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
        text = rest + chunk
        cut = max(text.rfind(b"</"), text.rfind(b"/>") + 2)
        yield text[:cut]
        rest = text[cut:]


class _Walk:
    """Follows a sheet's XML, and knows the row and the column that it is at."""

    row = column = 0

    def parse(self, stream: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.enter
        parser.ParseFile(stream)

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError


class _AnyXlsx(_Walk):
    def read(self, stream: IO[bytes]) -> _Extent:
        self._extent = _Extent()
        self.parse(stream)
        return self._extent

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "c" if place := _PLACE.fullmatch(attributes.get("r", "")):
                self.row, self.column = int(place[2]), _column(place[1])
            case "c":
                self.column += 1
            case "v" | "is":
                self._extent.reach(self.row, self.column)


class _OpenDocument(_Walk):
    def read(self, stream: IO[bytes]) -> list[_Extent]:
        self._extents = [_Extent()]
        self.parse(stream)
        return self._extents

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        match tag:
            case "table:table-cell" | "table:covered-table-cell":
                self.column += int(attributes.get("table:number-columns-repeated", 1))
                if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                    self._extents[-1].reach(self.row, self.column)
            case "table:table-row":
                self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
            case "table:table":
                self.row = 0
                self._extents.append(_Extent())


def _in_xls(content: bytes) -> list[_Extent]:
    from olefile import OleFileIO  # type: ignore[import-untyped]

    with OleFileIO(io.BytesIO(content)) as book:
        # An encrypted .xlsx has neither.
        records = b"".join(book.openstream(name).read() for name in ("Workbook", "Book") if book.exists(name))
    extents, at = [_Extent()], 0
    with suppress(struct.error):
        while True:
            kind, size, row, column = struct.unpack_from("<4H", records, at)
            if kind == _XLS_ENCRYPTED:
                return []
            if kind == _XLS_SHEET:
                extents.append(_Extent())
            elif kind in _XLS_CELLS or kind == _XLS_NUMBERS:
                cells = size // 6 - 1 if kind == _XLS_NUMBERS else 1
                extents[-1].reach(row + 1, column + cells, cells)
            at += 4 + size
    return extents


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
