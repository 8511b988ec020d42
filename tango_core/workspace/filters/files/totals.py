"""Finds the rows of a report that add up other rows, and would double every sum."""

import re
from collections.abc import Mapping
from itertools import chain

import numpy as np

from tango_core.domain.text import fold
from tango_core.sources.files.cells import BadCell
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.options import DecimalMark
from tango_core.sources.files.tidying import TOTALS
from tango_core.workspace.filters.table import Column

_WORDS = "|".join(sorted({word.lower() for word in TOTALS if ":" not in word}))
_SURELY = re.compile(rf"({_WORDS}) ?(:.*)?")
# Such as "Jan Total", but also the product "Total Gym".
_PERHAPS = re.compile(rf"({_WORDS}) .*|.* ({_WORDS}):?")
_TOLERANCE = 0.011


def totals_rows(texts: Mapping[str, Column], decimal: DecimalMark | None) -> tuple[list[int], int]:
    """Those rows, and how many more end in such a label although their figures do not add up."""
    columns = list(texts.values())
    surely, perhaps = (_labelled(columns[:2], pattern) for pattern in (_SURELY, _PERHAPS))
    # An unlabelled total leaves the first column empty, which hardly any data does.
    bare = np.flatnonzero(~columns[0].known()).tolist()
    suspects = surely | perhaps | set(bare if 2 * len(bare) < len(columns[0].values) else ())
    if not suspects:
        return [], 0
    numbers = Numbers(decimal, lambda: chain(*(column.labels for column in columns)), "point")
    figures = np.stack(
        [np.array([_figure(numbers, each) for each in column.labels])[column.values] for column in columns], 1
    )
    has_words = np.any([column.known() for column in columns] & np.isnan(figures.T), 0)
    figures, totals, doubtful = np.nan_to_num(figures), [], 0
    # The sums and counts of all the data so far, and of that since the last total.
    sums, counts, start = np.zeros((2, len(columns))), np.zeros(2), 0
    for row in sorted(suspects):
        sums, counts, start = sums + figures[start:row].sum(0), counts + row - start, row
        ends_in_label, is_figure = row in perhaps and _ends_in_label(columns[:2], row), figures[row] != 0
        runs = sums[counts >= (1 if ends_in_label else 2)]
        # Rates and averages in a totals row do not add up, so half of its figures are enough.
        fitting = (is_figure & (np.abs(runs - figures[row]) < _TOLERANCE)).sum(1).max(initial=0)
        adds_up = 2 * fitting >= max(is_figure.sum(), 1) and (row in perhaps or not has_words[row])
        if adds_up or row in surely:
            totals.append(row)
            sums[1], counts[1], start = 0, 0, row + 1
        doubtful += ends_in_label and not adds_up
    return totals, doubtful


def _labelled(columns: list[Column], pattern: re.Pattern[str]) -> set[int]:
    """By their first cell that is not empty."""
    rows: set[int] = set()
    is_first = np.ones(len(columns[0].values), bool)
    for column in columns:
        fits = np.array([bool(pattern.fullmatch(fold(label))) for label in column.labels], bool)
        rows.update(np.flatnonzero(fits[column.values] & is_first).tolist())
        is_first &= ~column.known()
    return rows


def _ends_in_label(columns: list[Column], row: int) -> bool:
    return any(re.search(rf" ({_WORDS}):?$", fold(column.labels[column.values[row]])) for column in columns)


def _figure(numbers: Numbers, cell: str) -> float:
    try:
        return float(numbers.amount(cell) or 0)
    except BadCell:
        return np.nan
