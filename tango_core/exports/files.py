"""Writes an export, which appears whole or not at all and never replaces anything."""

import errno
import io
import json
import os
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from tango_core.accounts.coded import Coded
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.exported import COLUMNS
from tango_core.domain.spreadsheets import CSV_ENCODING, csv_cell, start_csv, write_columns
from tango_core.exports.models import Exported, ExportFormat
from tango_core.exports.tables import tables_of
from tango_core.store.scratch import scratch_folder
from tango_core.store.snapshot import Snapshot

_SHEET_ROWS = 1_048_576
_LEFT_OUT = (
    "Purchase orders, escalations and earlier stock counts are not in an export. A backup has everything."
)
Write = Callable[[Sequence[Coded[Any]]], object]
# Given a table's name, it starts that table.
Start = Callable[[str], Write]


def export_shop(snapshot: Snapshot, path: Path, format: ExportFormat) -> Exported:
    """`path` is a new workbook, or a new or empty folder."""
    path, counts = path.absolute(), Counter[str]()
    try:
        _refuse_if_taken(path, format)
        with scratch_folder(path.parent) as scratch:
            draft, writers = scratch / "draft", {}
            with ExitStack() as stack:
                start = (_workbook if format == "xlsx" else _csv if format == "csv" else _json_lines)(
                    draft, stack
                )
                for table, columns in tables_of(snapshot):
                    ordered = [columns[name] for name in COLUMNS[table]]
                    if not (rows := len(ordered[0])):
                        continue
                    if table not in writers:
                        writers[table] = start(table)
                    counts[table] += rows
                    if format == "xlsx" and counts[table] >= _SHEET_ROWS:
                        raise BadRequest(
                            f"A sheet holds {_SHEET_ROWS:,} rows, too few for {table}. Export as CSV."
                        )
                    writers[table](ordered)
            if not counts:
                raise BadRequest(f"'{snapshot.name}' holds nothing to export.")
            _refuse_if_taken(path, format)
            if path.is_dir():
                path.rmdir()
            draft.rename(path)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise NotAllowed(
                "The disk is full, so nothing was exported. Free some space, or choose another place."
            ) from None
        raise NotAllowed(f"Cannot write {path} ({error.strerror}). Choose another place.") from None
    return Exported(**snapshot.header([_LEFT_OUT]), path=path, format=format, rows=counts)


def _refuse_if_taken(path: Path, format: ExportFormat) -> None:
    if os.path.lexists(path) and (format == "xlsx" or not path.is_dir() or any(path.iterdir())):
        raise BadRequest(f"{path} exists already. Choose a new name.")


def _csv(folder: Path, stack: ExitStack) -> Start:
    def start(table: str) -> Write:
        file = stack.enter_context((folder / f"{table}.csv").open("w", encoding=CSV_ENCODING, newline=""))
        start_csv(file, COLUMNS[table])
        return lambda columns: write_columns(file, (each.map(_csv_text) for each in columns))

    folder.mkdir()
    return start


def _csv_text(cell: Any) -> Any:
    return str(cell).lower() if isinstance(cell, bool) else csv_cell(cell)


def _json_lines(folder: Path, stack: ExitStack) -> Start:
    def start(table: str) -> Write:
        file = stack.enter_context((folder / f"{table}.jsonl").open("w", encoding="utf-8", newline=""))
        line = "{" + ", ".join(f'"{name}": %s' for name in COLUMNS[table]) + "}\n"
        encode = json.JSONEncoder(default=float).encode
        return lambda columns: file.writelines(
            line % row for row in zip(*(each.map(encode) for each in columns), strict=True)
        )

    folder.mkdir()
    return start


def _workbook(path: Path, stack: ExitStack) -> Start:
    book = stack.enter_context(_book(path))

    def start(table: str) -> Write:
        sheet, rows = book.add_worksheet(table), iter(range(_SHEET_ROWS))

        def write(row: Sequence[Any]) -> None:
            at = next(rows)
            for column, value in enumerate(row):
                # `write` would take text that starts with "=" or "{=" for a formula.
                (sheet.write_string if isinstance(value, str) and value else sheet.write)(at, column, value)

        sheet.freeze_panes(1, 0)
        write(COLUMNS[table])
        return lambda columns: list(map(write, zip(*columns, strict=True)))

    return start


@contextmanager
def _book(path: Path) -> Iterator[Any]:
    """Packed only if all went well. A failure to write is an `OSError`."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    # After a failure XlsxWriter leaves its archive open. One on a full disk would print a traceback later.
    packed = io.BytesIO()
    book = Workbook(packed, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    try:
        yield book
        book.close()
    except FileCreateError as error:
        [cause] = error.args
        traceback.clear_frames(cause.__traceback__)
        raise cause from None
    finally:
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())
