"""Works out whether a file's column holds numbers, dates, flags or text.

It has a type if all its cells do. It stays text if it is named like an id or code, has leading zeros, or is
ambiguous. Percentages are read as written, so 5% is 5.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import chain

import numpy as np

from tango_core.domain.periods import day_number
from tango_core.domain.text import some_of
from tango_core.sources.files.cells import BadCell, Undecided, flag, is_blank
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.numerals import Numbers, signs_in
from tango_core.sources.files.options import DateOrder, DecimalMark
from tango_core.workspace.filters.table import Column
from tango_core.workspace.models.filters import FieldType

# Figures under such a name, or with a leading zero, name something and are not amounts.
_CODE_NAME = re.compile(
    r"(.*_)?(id|sku|code|barcode|ean|upc|gtin|isbn|zip|postcode|phone|no|number|ref|country)"
)
_DATE_NAME = re.compile(r"(.*_)?(date|day|datum|at|on)")
_LEADING_ZERO = re.compile(r"0\d+")
_MOST_DECIMALS = 9
_SAMPLE = 50


class Typing:
    """What one column leaves open, such as 1.234 or 01/02/2024, the others may settle."""

    def __init__(
        self, texts: Mapping[str, Column], decimal: DecimalMark | None, order: DateOrder | None
    ) -> None:
        self._texts = texts
        self._numbers = Numbers(
            decimal, lambda: chain(*(texts[name].labels for name in texts if not self._is_code(name)))
        )
        self._dates = Dates(order, lambda: chain(*(column.labels for column in texts.values())))
        # Why a column that holds numbers or dates stayed text.
        self.faults: dict[str, str] = {}

    def guessed(self, name: str) -> Column:
        filled = [cell for cell in self._texts[name].labels if not is_blank(cell)]
        if not filled or self._is_code(name):
            return self._texts[name]
        # A spreadsheet's dates can be saved as their serial numbers.
        kinds: list[FieldType] = ["date", "number"] if _DATE_NAME.fullmatch(name) else ["number", "date"]
        if not any(map(str.isdigit, filled)):
            kinds.insert(0, "boolean")
        faults: dict[str, str] = {}
        for kind in kinds:
            try:
                return self.typed(name, kind)
            except BadCell as fault:
                faults[kind] = str(fault)
        sample = filled[:_SAMPLE]
        for kind, read in (("number", self._numbers.amount), ("date", self._dates.moment)):
            if 2 * sum(_resembles(read, cell) for cell in sample) >= len(sample):
                self.faults.setdefault(name, faults[kind])
        return self._texts[name]

    def typed(self, name: str, kind: FieldType) -> Column:
        """Raises `BadCell`."""
        text, scale = self._texts[name], 1
        values: Sequence[Decimal | int | None]
        match kind:
            case "boolean":
                values = [_flag(cell) for cell in text.labels]
            case "date":
                values = [
                    day_number(moment) if moment else None for moment in map(self._dates.moment, text.labels)
                ]
            case "number":
                is_percent = all(cell.endswith("%") for cell in text.labels if cell)
                amounts = [
                    self._numbers.amount(cell.rstrip("%") if is_percent else cell) for cell in text.labels
                ]
                if len(signs := signs_in(cell.rstrip("%") for cell in text.labels if cell)) > 1:
                    raise BadCell(name, f"mixes currencies: {some_of(sorted(signs))}.")
                decimals = max((-int(each.as_tuple().exponent) for each in amounts if each), default=0)
                scale = 10 ** min(max(decimals, 0), _MOST_DECIMALS)
                values = [each and each * scale for each in amounts]
            case _:
                return text
        return Column(kind, np.array(values, np.float64).take(text.values), scale=scale)

    def _is_code(self, name: str) -> bool:
        return bool(_CODE_NAME.fullmatch(name)) or any(map(_LEADING_ZERO.fullmatch, self._texts[name].labels))


def _flag(cell: str) -> bool | None:
    if not is_blank(cell) and flag(cell) is None:
        raise BadCell(cell, "is not true, false, yes or no.")
    return flag(cell)


def _resembles(read: Callable[[str], object], cell: str) -> bool:
    """Also if an option would settle it."""
    try:
        read(cell)
    except BadCell as fault:
        return isinstance(fault, Undecided)
    return True
