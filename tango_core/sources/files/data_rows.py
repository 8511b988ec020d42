"""Separates the rows of data from what people and spreadsheets put around them.

Empty rows, a repeated header, a row labelled `Total` and a remark below the table are skipped and reported. A
row with too many or too few cells is refused.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.text import counted, fold
from tango_core.sources.files import limits
from tango_core.sources.files.batch import BATCH_ROWS
from tango_core.sources.files.cells import is_blank
from tango_core.sources.files.containers.regular_rows import regular_rows
from tango_core.sources.files.containers.sheet import SEPARATORS, Candidate, Stretch, unwrapped

TOTALS = frozenset(
    spelling + colon
    for word in (
        "total", "totals", "grand total", "subtotal", "sub total", "sub-total", "sum", "summe", "gesamt",
        "gesamtsumme", "totale", "totaal", "somme", "suma", "total general",
    )
    for spelling in (word, word.upper(), word.title(), word.capitalize())
    for colon in ("", ":")
)  # fmt: skip
_EMPTY_ROW = "empty row"
_REMARK = "remark outside the table"
_LETTER = re.compile(r"[^\W\d_]")


class Tidier:
    def __init__(
        self,
        name: str,
        top: Candidate,
        anchors: Sequence[int],
        skipped: Counter[str],
        remarks: re.Pattern[str] | None = None,
    ) -> None:
        """`anchors` are the positions of two cells that a row of data fills and a totals row does not."""
        self._name = name
        self._top = top
        self._anchors = anchors
        self._skipped, self._remarks = skipped, remarks
        self._width = -1
        self._first_row = self._last_skipped = 0
        self._number = top.row
        # In an anchor's place, these call for a closer look at the row.
        self._suspect = {"", *(top.header.names[at] for at in anchors), *TOTALS}

    def columns(
        self, stretches: Iterable[Stretch], positions: Collection[int]
    ) -> Iterator[tuple[Sequence[int], dict[int, Any]]]:
        """Row numbers, and the cells at each of those positions, which include the anchors."""
        for text, rows in stretches:
            if cells := text and not self._remarks and self._regular(text, positions):
                first, self._number = self._number + 1, self._number + len(cells)
                self._width, self._first_row = self._likely_width, self._first_row or first
                yield range(first, self._number + 1), {at: cells[str(at)] for at in positions}
            else:
                for numbers, kept in self.batches(rows):
                    yield numbers, {at: [row[at] for row in kept] for at in positions}

    def _regular(self, text: str, positions: Collection[int]) -> Any:
        """Its cells, if it holds nothing but rows of data."""
        cells = regular_rows(text, self._top.separator, self._likely_width, positions)
        anchors = (pc.utf8_trim_whitespace(cells[str(at)]) for at in self._anchors) if cells else ()
        suspect = pa.array(self._suspect)
        return None if any(pc.any(pc.is_in(each, suspect)).as_py() for each in anchors) else cells

    @property
    def _likely_width(self) -> int:
        return len(self._top.header.names) if self._width < 0 else self._width

    def batches(self, rows: Iterable[list[str]]) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Row numbers, as a spreadsheet shows them, and their rows."""
        first, second = self._anchors
        suspect, number, numbers, kept = self._suspect, self._number, [], []
        try:
            for number, row in enumerate(rows, self._number + 1):
                if not any(row):
                    self._skipped[_EMPTY_ROW] += 1
                    self._last_skipped = number
                    continue
                if self._remarks and self._remarks.fullmatch(" ".join(filter(None, map(str.strip, row)))):
                    self._skipped[_REMARK] += 1
                    continue
                if len(row) != self._width or row[first].strip() in suspect or row[second].strip() in suspect:
                    row = self._examined(number, row)
                    if not row:
                        continue
                numbers.append(number)
                kept.append(row)
                if len(kept) == BATCH_ROWS:
                    yield numbers, kept
                    numbers, kept = [], []
        except csv.Error as error:
            raise self._refusal(number + 1, _csv_fault(error)) from None
        self._number = number
        if kept:
            yield numbers, kept

    def _examined(self, number: int, row: list[str]) -> list[str]:
        """The row's cells, or none if it is not data."""
        inner = unwrapped(row, self._top.separator)
        if inner and len(inner) >= self._named_width():
            row = inner
        if reason := self._reason_to_skip(number, row):
            self._skipped[reason] += 1
            self._last_skipped = number
            return []
        # Some programs end every row with a separator. If only one row has a cell more, it is shifted.
        width = len(self._top.header.names)
        if self._width < 0 and len(row) >= self._named_width() and not any(row[width:]):
            self._width, self._first_row = len(row), number
        if len(row) == width < self._width:
            raise self._refusal(self._first_row, _misfit(self._width, width))
        if len(row) != self._width:
            raise self._refusal(number, _misfit(len(row), self._likely_width))
        return row

    def _reason_to_skip(self, number: int, row: list[str]) -> str:
        filled = [cell for cell in map(str.strip, row) if cell]
        if not filled or filled == ["```"]:
            return _EMPTY_ROW
        if self._top.header.is_same_as(row):
            return "repeated header"
        words = [cell for cell in filled if _LETTER.search(cell)]
        anchored = len({at for at in self._anchors if at < len(row) and row[at].strip()}) == 2
        if not anchored and fold(filled[0]) in TOTALS and all(map(_is_figure, filled[1:])):
            return "totals row"
        set_apart = self._last_skipped == number - 1 or filled[0].startswith("# ")
        is_prose = len(filled) == 1 and " " in filled[0] and max(map(filled[0].count, SEPARATORS)) < 2
        return _REMARK if set_apart and words and is_prose else ""

    def _named_width(self) -> int:
        return max(position for position, name in enumerate(self._top.header.names, 1) if name)

    def _refusal(self, number: int, fault: str) -> UnreadableFile:
        return UnreadableFile(f"{self._name}, row {number}: {fault}")


def _is_figure(cell: str) -> bool:
    """Also `USD 120.00` or `12 items`."""
    return is_blank(cell) or any(map(str.isdigit, cell))


def _misfit(cells: int, width: int) -> str:
    fault = f"it has {counted(cells, 'cell')} where the table has {width}."
    if cells > width:
        return f"{fault} Put quotes around text or numbers that hold the separator."
    return f"{fault} If the file was cut short, export it again; otherwise complete or delete the row."


def _csv_fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than {limits.MAX_CELL_CHARACTERS:,} characters. Close its quote or shorten it."
        )
    if "end of data" in str(error):
        return (
            "a quote is never closed. If the file was cut short, export it again; otherwise close the quote."
        )
    return 'its quotes do not pair up. Put the whole cell in quotes, and write a quote inside it as "".'
