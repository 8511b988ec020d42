"""Finds the rows of a report that add up other rows, and would double every sum.

A row is one if it is labelled Total, or if its largest figure adds up the rows above it and it is unlabelled
or labelled like "Jan Total".
"""

import re
from collections.abc import Mapping
from itertools import chain

import numpy as np

from tango_core.domain.text import fold
from tango_core.sources.files.cells import BadCell
from tango_core.sources.files.data_rows import TOTALS
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.options import DecimalMark
from tango_core.workspace.filters.table import Column

_WORDS = "|".join(sorted({word.lower() for word in TOTALS if ":" not in word}))
_SURELY = re.compile(rf"({_WORDS}) ?(:.*)?")
# Such as "Jan Total" and "Total spend", but also the products "Colgate Total" and "Total Gym".
_ENDING, _STARTING = re.compile(rf".* ({_WORDS}):?"), re.compile(rf"({_WORDS}) .*")
_TOLERANCE = 0.011


def totals_rows(texts: Mapping[str, Column], decimal: DecimalMark | None) -> tuple[list[int], bool]:
    """Those rows, and whether the last row looks like one although its figures do not add up."""
    columns = list(texts.values())
    surely, ending, starting = (_labelled(columns[:2], each) for each in (_SURELY, _ENDING, _STARTING))
    perhaps = ending | starting
    # An unlabelled total leaves the first column empty, which hardly any data does.
    bare = np.flatnonzero(~columns[0].known()).tolist()
    suspects = surely | perhaps | set(bare if 2 * len(bare) < len(columns[0].values) else ())
    if not suspects:
        return [], False
    numbers = Numbers(decimal, lambda: chain(*(column.labels for column in columns)), "point")
    figures = np.stack(
        [np.array([_figure(numbers, each) for each in column.labels])[column.values] for column in columns], 1
    )
    figures, totals, doubtful = np.nan_to_num(figures), [], False
    # The sums and counts of all the data so far, and of that since the last total.
    sums, counts, start = np.zeros((2, len(columns))), np.zeros(2), 0
    for row in sorted(suspects):
        sums, counts, start = sums + figures[start:row].sum(0), counts + row - start, row
        fits = np.abs(sums - figures[row]) < _TOLERANCE
        # Rates in a totals row do not add up, and small numbers do by chance. So the largest decides.
        of_many = fits[counts > 1, np.abs(figures[row]).argmax()].any()
        of_one = row in ending and fits[counts == 1][:, figures[row] != 0].all(1).any()
        adds_up = (
            figures[row].any()
            and (of_many or of_one)
            and (row in perhaps or not _has_own_words(columns, row))
        )
        if adds_up or row in surely:
            totals.append(row)
            sums[1], counts[1], start = 0, 0, row + 1
        else:
            doubtful = row == len(figures) - 1 and (row in perhaps or not _has_own_words(columns, row))
    return totals, doubtful


def _labelled(columns: list[Column], pattern: re.Pattern[str]) -> set[int]:
    """By their first cell that is not empty."""
    rows: set[int] = set()
    is_first = np.ones(len(columns[0].values), bool)
    for column in columns:
        fits = column.having(lambda label: pattern.fullmatch(fold(label)))
        rows.update(np.flatnonzero(fits & is_first).tolist())
        is_first &= ~column.known()
    return rows


def _has_own_words(columns: list[Column], row: int) -> bool:
    """Not a figure such as 2%, nor a currency repeated from the row above."""
    cells = [each.labels[each.values[row]] for each in columns if each.values[row] != each.values[row - 1]]
    return any(cell and not cell.lstrip("-(")[:1].isdigit() and any(map(str.isalpha, cell)) for cell in cells)


def _figure(numbers: Numbers, cell: str) -> float:
    try:
        return float(numbers.amount(cell) or 0)
    except BadCell:
        return np.nan
