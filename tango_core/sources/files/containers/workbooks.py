"""Excel and OpenDocument workbooks: a sheet for each that is not hidden."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from tango_core.domain.errors import TangoError, UnreadableFile
from tango_core.domain.text import one_line
from tango_core.sources.files.containers.extents import check_extent
from tango_core.sources.files.containers.files import File
from tango_core.sources.files.containers.sheet import RowSheet, Sheet


def sheets_in(file: File, _encoding: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = file.read_whole()
    with _readable(file.name):
        check_extent(file.name, content)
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
        yield from (() if row.count("") == len(row) else row for row in cells.iter_rows())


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
