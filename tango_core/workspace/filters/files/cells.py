"""A registered file's cells, as text."""

import glob
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median_low
from typing import Any

from tango_core.domain.errors import NotAllowed, UnreadableFile
from tango_core.sources.files.containers.delimited import TextSheet
from tango_core.sources.files.containers.files import file_at
from tango_core.sources.files.containers.sheet import Candidate
from tango_core.sources.files.data_rows import Tidier
from tango_core.workspace.filters.files.registration import DELIMITED, Registration

Batches = Iterable[Sequence[Sequence[str | None]]]
_BATCH_ROWS = 10_000
_PARQUET = "SELECT COLUMNS(*)::VARCHAR FROM read_parquet(?, hive_partitioning = false)"
# Any deeper, and DuckDB would guess which texts are dates, and in what order.
_JSON_LINES = """SELECT COLUMNS(*) ->> '$' FROM read_json(
    ?, format = 'newline_delimited', records = true, maximum_depth = 1, sample_size = -1,
    map_inference_threshold = -1, field_appearance_threshold = 0, hive_partitioning = false
)"""


def read_cells(registration: Registration, skipped: Counter[str]) -> tuple[list[str], Batches]:
    """The header's names, and the rows below it."""
    path = Path(registration.path)
    if path.suffix.lower() not in DELIMITED:
        batches = _through_duckdb(path)
        return next(batches), batches
    # The importer's reader knows titles and totals rows. DuckDB's can lose the rows after an open quote.
    sheet = TextSheet(file_at(path), registration.encoding)
    candidates = sheet.candidates()
    top = _header(sheet.name, candidates, registration.header_row)
    skipped["row above the header"] += sum(
        each.row < top.row for each in candidates if each.separator == top.separator
    )
    tidied = Tidier(sheet.name, top, (0, 0), skipped).batches(sheet.rows_below(top))
    return top.header.names, (rows for _, rows in tidied)


def confined_to(path: Path) -> Any:
    """A DuckDB connection that can reach no other file, and whose settings cannot be changed back."""
    try:
        import duckdb
    except ImportError:
        raise NotAllowed(
            "Parquet and JSON Lines need the `files` extra, which docs/installing.md shows how to add. "
            "A table saved as CSV needs nothing."
        ) from None
    nothing_fetched = dict.fromkeys(("autoinstall_known_extensions", "autoload_known_extensions"), False)
    connection = duckdb.connect(config={**nothing_fetched, "temp_directory": "", "memory_limit": "2GB"})
    connection.execute("SET allowed_paths = ?", [[str(path), glob.escape(str(path))]])
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    return connection


def _through_duckdb(path: Path) -> Iterator[Any]:
    """The names, then each batch."""
    with confined_to(path) as connection:
        import duckdb

        is_parquet = path.suffix.lower() == ".parquet"
        try:
            connection.execute(_PARQUET if is_parquet else _JSON_LINES, [glob.escape(str(path))])
            yield [column[0] for column in connection.description]
            yield from iter(lambda: connection.fetchmany(_BATCH_ROWS), [])
        except duckdb.Error as error:
            # Its own message holds the path.
            line = re.search(r" in (line \d+)", str(error))
            place = f" The fault is at or just before {line[1]}." if line else ""
            fault = "whole Parquet" if is_parquet else "UTF-8 with one JSON object on each line"
            raise UnreadableFile(f"{path.name} is not {fault}.{place}") from None


def _header(name: str, rows: list[Candidate], row: int | None) -> Candidate:
    """The separator gives most rows one width, and the header is the first that is over half as full."""
    candidates = [each for each in rows if each.row >= (row or 0)]
    if not candidates:
        raise UnreadableFile(f"{name} has no header row.")
    shapes = Counter((each.separator, len(each.header.names)) for each in candidates)
    separator, width = max(shapes, key=lambda shape: (shape[1] > 1, shapes[shape], shape[1]))
    readings = [
        (each, sum(map(bool, each.header.names))) for each in candidates if each.separator == separator
    ]
    # The later rows are data, whatever the earlier ones are.
    usual = min(width, median_low(filled for _, filled in readings[len(readings) // 2 :]))
    return next(each for each, filled in readings if row or filled > max(usual / 2, min(usual - 1, 1)))
