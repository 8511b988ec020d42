"""Numbers as people write them. Where `1.234` could be either, the rest of the file decides.

`1,234.50`, `1.234,50`, `1 234,50 €` and `(1.60)` are all numbers.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property, lru_cache

from tango_core.domain.advice import option
from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.quantities import DECIMALS, Quantity
from tango_core.sources.files import limits
from tango_core.sources.files.cells import CACHED, SIGNS, BadCell, Undecided, is_blank, is_mangled
from tango_core.sources.files.options import DecimalMark

_LONGEST = 60
_PLAIN = re.compile(r"-?\d+(\.\d\d?)?|-?\d(\.\d+)?[eE]-\d\d?", re.ASCII)
_USUAL = re.compile(r"-?\d{1,9}(\.\d\d?)?", re.ASCII)
_POWER = re.compile(r"-?\d\.(\d+)[eE]\+(\d\d?)", re.ASCII)
_PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]-|\.)?(?P<after>\D*)", re.ASCII
)
_READINGS: dict[DecimalMark, re.Pattern[str]] = {
    # Groups of two are India's: 1,23,456.
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d+))?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}
_NOT_FIGURES = re.compile(r"[^-\d., ]")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_LOCAL_SIGNS = {"kr", "kr.", "Fr.", "R", "Rs", "Rs.", "Rp", "RM", "TL", "Ft", "lei", "円", "元", "C$", "S$"}


class Numbers:
    def __init__(
        self,
        mark: DecimalMark | None,
        all_cells: Callable[[], Iterable[str]],
        usual: DecimalMark | None = None,
        left_open: Callable[[], None] = lambda: None,
    ) -> None:
        """`left_open` is called when `usual` decides a cell."""
        self._given, self._usual, self._left_open = mark, usual, left_open
        self._all_cells = all_cells
        self.amount = lru_cache(CACHED)(self._amount)
        self.quantity = lru_cache(CACHED)(self._quantity)
        self.whole = lru_cache(CACHED)(self._whole)

    def _amount(self, cell: str) -> Decimal | None:
        if not self._given and _USUAL.fullmatch(cell):
            return Decimal(cell)
        if is_blank(cell):
            return None
        readings = readings_of(cell)
        if not readings and is_mangled(cell.strip()):
            raise BadCell(cell, "was rounded by a spreadsheet. Format the column as a number and save again.")
        if not readings:
            raise BadCell(cell, "is not a number. Correct it.")
        if self._given and self._given not in readings:
            raise Undecided(
                cell, f"does not fit {option('decimal', self._given)}. Correct the cell or the option."
            )
        if len(set(readings.values())) == 1:
            value = next(iter(readings.values()))
        elif mark := self._given or self._usual_mark:
            value = readings[mark]
            if not (self._given or self._marks_shown):
                self._left_open()
        elif self._marks_shown:
            raise Undecided(
                cell,
                f"is {readings['point']} or {readings['comma']}, and the file has both decimal marks. Write "
                "every number with the same one.",
            )
        else:
            raise Undecided(
                cell,
                f"is {readings['point']} with {option('decimal', 'point')} and {readings['comma']} with "
                f"{option('decimal', 'comma')}, and the file does not settle which. Add the right option.",
                "decimal",
                list(readings),
            )
        if abs(value) >= MAX_AMOUNT:
            raise BadCell(cell, f"is not below {MAX_AMOUNT:,}. Correct it.")
        return value

    def _quantity(self, cell: str) -> Quantity | None:
        """A count, or a weight or length. It is an `int` where it is whole."""
        value = self.amount(cell)
        if value is None:
            return None
        if sign_in(cell):
            raise BadCell(cell, "is money, and not a quantity. Correct it, or check the column.")
        if abs(value) > limits.MAX_QUANTITY:
            raise BadCell(cell, f"is over {limits.MAX_QUANTITY:,}. Correct it.")
        # A spreadsheet's 0.1 + 0.2 is 0.30000000000000004.
        rounded = round(value, DECIMALS)
        if value and not rounded:
            raise BadCell(cell, f"has no figure in its first {DECIMALS} decimals. Count in a smaller unit.")
        return int(rounded) if rounded == int(rounded) else rounded.normalize()

    def _whole(self, cell: str) -> int | None:
        value = self.quantity(cell)
        if isinstance(value, Decimal):
            raise BadCell(cell, "is not a whole number. Correct it.")
        return value

    @property
    def _usual_mark(self) -> DecimalMark | None:
        marks = self._marks_shown
        return next(iter(marks)) if len(marks) == 1 else None if marks else self._usual

    @cached_property
    def _marks_shown(self) -> set[DecimalMark]:
        readings = map(readings_of, self._all_cells())
        return {mark for possible in readings if len(possible) == 1 for mark in possible}


def is_number(cell: str) -> bool:
    return bool(readings_of(cell))


def signs_in(column: Iterable[str]) -> set[str]:
    spellings = set(column)
    return set(map(sign_in, spellings)) - {""} if _NOT_FIGURES.search("".join(spellings)) else set()


def sign_in(cell: str) -> str:
    """The currency written beside a number: its code where the sign means only one."""
    parts = None if _PLAIN.fullmatch(cell) else _parts(cell)
    sign = (parts["before"] + " " + parts["after"]).strip("+-() '") if parts else ""
    return SIGNS.get(sign, sign)


def _parts(cell: str) -> re.Match[str] | None:
    if len(cell) > _LONGEST:
        return None
    spelling = unicodedata.normalize("NFKC", cell).translate(_SPELLINGS).strip()
    # The dot of `Rs.500` is not a decimal point.
    return _PARTS.fullmatch(re.sub(r"(?<=[a-z])\.(?=\d)", ". ", spelling))


def readings_of(cell: str) -> dict[DecimalMark, Decimal]:
    """What the cell means under each decimal mark that fits it."""
    if len(cell) <= _LONGEST and _PLAIN.fullmatch(cell):
        value = Decimal(cell)
        return {"point": value} if "." in cell else {"point": value, "comma": value}
    if len(cell) <= _LONGEST and (power := _POWER.fullmatch(cell)):
        # 1.23E+06 has lost its last digits; 1.250E+01 still has its cents.
        return {"point": Decimal(cell)} if len(power[1]) - int(power[2]) >= 2 else {}
    parts = _parts(cell)
    if not parts or not _is_currency(sign_in(cell)):
        return {}
    around = parts["before"] + parts["after"]
    if around.count("-") > 1 or around.count("(") != around.count(")"):
        return {}
    minus = "-" if "-" in around or "(" in around else ""
    return {
        mark: Decimal(minus + re.sub(r"\D", "", found[1]) + "." + (found[2] or ""))
        for mark, pattern in _READINGS.items()
        if (found := pattern.fullmatch(parts["digits"]))
    }


@lru_cache(maxsize=64)
def _is_currency(sign: str) -> bool:
    if not sign or sign in _LOCAL_SIGNS or (len(sign) == 1 and unicodedata.category(sign) == "Sc"):
        return sign != "¢"
    from babel.numbers import is_currency

    return is_currency(sign.upper())
