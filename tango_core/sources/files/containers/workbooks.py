"""Excel and OpenDocument workbooks: a sheet for each that is not hidden."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from tango_core.domain.errors import TangoError, UnreadableFile
from tango_core.domain.text import one_line
from tango_core.sources.files import limits
from tango_core.sources.files.containers.files import File, explained
from tango_core.sources.files.containers.sheet import RowSheet, Sheet

# A cell that holds something. An empty one closes itself.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def sheets_in(file: File, _encoding: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = file.read_whole()
    if zipfile.is_zipfile(io.BytesIO(content)):
        _check_size(file.name, content)
    with _readable(file.name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        titles = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown]
        filled = {title: cells for title in titles if (cells := book.get_sheet_by_name(title)).height}
    if not filled:
        raise UnreadableFile(f"{file.name} has no sheet with anything in it. Export it again.")
    sheets: list[Sheet] = []
    for title, cells in filled.items():
        name = f"{file.name}, sheet '{one_line(title)}'" if len(filled) > 1 else file.name
        own_title = title if len(filled) > 1 else file.stem
        sheets.append(RowSheet(name, own_title, file.modified_at, partial(_rows, file.name, cells)))
        sheets[-1].is_one_of_many = len(filled) > 1
    return sheets


def _rows(name: str, cells: Any) -> Iterator[Iterable[object]]:
    with _readable(name):
        yield from cells.iter_rows()


def _check_size(name: str, content: bytes) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would take all memory."""
    with explained(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise UnreadableFile(f"{name} is too large for a workbook. Save its sheets as CSV UTF-8.")
        cells = 0
        for member in archive.namelist():
            if "worksheets/" in member:
                with archive.open(member) as stream:
                    cells += _rectangle(iter(partial(stream.read, 1 << 22), b""))
    if cells > limits.MAX_WORKBOOK_CELLS:
        raise UnreadableFile(
            f"{name} spans over {limits.MAX_WORKBOOK_CELLS:,} cells. Clear stray cells far from the table, "
            "or save its sheets as CSV UTF-8."
        )


def _rectangle(chunks: Iterable[bytes]) -> int:
    widest, rows, tail = b"", 0, b""
    for chunk in chunks:
        if found := _FILLED_CELL.findall(tail + chunk):
            letters, numbers = map(set, zip(*found, strict=True))
            widest = max(widest, *letters, key=lambda column: (len(column), column))
            rows = max(rows, *(int(number[:12]) for number in numbers))
        tail = chunk[-200:]
    return rows * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest[:9])))


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (TangoError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    # The reader is in Rust, and its panics are not `Exception`s.
    except BaseException as error:
        if "password" in type(error).__name__.lower():
            raise UnreadableFile(f"{name} has a password. Save a copy without one.") from None
        raise UnreadableFile(
            f"{name} is damaged, or is not the workbook that its name says. Download it again, or open it "
            "and save it as CSV UTF-8."
        ) from None
