"""Reads a stretch of CSV with Arrow, which is several times as fast as `csv` but names no fault."""

import re
from collections.abc import Collection
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv


def regular_rows(text: str, separator: str, width: int, positions: Collection[int]) -> Any:
    """A `pyarrow.RecordBatch` of those columns, named by position. None unless every row is well formed."""
    content = text.encode()
    # Arrow would take a stray quote for the start of a cell, and the rows after it for its text.
    if b'"' in content and not pc.match_substring_regex(pa.scalar(content), _grammar(separator)).as_py():
        return None
    wanted = list(map(str, positions))
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(
                use_threads=False, block_size=len(content) + 1, column_names=list(map(str, range(width)))
            ),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
            ),
        )
    except pa.ArrowInvalid:
        return None
    return next(iter(table.combine_chunks().to_batches()), None)


def _grammar(separator: str) -> str:
    end = re.escape(separator) + r"\r\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{end}][^{end}]*)?)'
    return rf"\A{cell}(?:[{end}]{cell})*\z"
