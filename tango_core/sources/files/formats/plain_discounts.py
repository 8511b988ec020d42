"""A plain table's discounts: whether a figure is money or a share, and what it comes off.

Without a total, the column decides. `15%` is a percentage, as are values above 1 under a name like `Discount
%`. `discount_amount`, `$5`, `4.99` and values above 100 are money off the line. Tango asks about any other,
and about an amount that is the same on every row of its order in three orders or more.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

from tango_core.domain.advice import option
from tango_core.domain.import_questions import ImportQuestion
from tango_core.domain.records import ZERO, Line
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.plain_bills import Bill, value_of
from tango_core.sources.files.numerals import Numbers, signs_in
from tango_core.sources.files.options import DISCOUNT_UNITS, DiscountUnit
from tango_core.sources.files.questions.amounts import discount_question
from tango_core.sources.files.table import InputTable, Unsuitable

MONEY: tuple[DiscountUnit, ...] = ("amount", "order", "unit")
SHARES: tuple[DiscountUnit, ...] = ("percent", "fraction")
_PER_HUNDRED = re.compile("%|percent|pct|rate", re.IGNORECASE)
_WITH_CENTS = re.compile(r"[.,]\d\d\s*$")
_HALF_PERCENTS = (Decimal("7.5"), Decimal("12.5"), Decimal("17.5"))
# Two lines may have the same discount by chance, but not in this many orders and never otherwise.
_NO_CHANCE = 3


class Discounts:
    def __init__(self, table: InputTable, numbers: Numbers) -> None:
        self._table, self._numbers = table, numbers
        self.name = table.places.columns.get("discount", "")
        self._parse = lru_cache(cells.CACHED)(self._size_and_percent_sign)

    def size(self, cell: str) -> Decimal:
        return self._parse(cell)[0]

    def take_off_lines(self, batch: Batch, lines: Sequence[Line], unit: DiscountUnit) -> None:
        for position, (size, is_percent) in enumerate(batch.read(self._parse, "discount")):
            if size:
                line = lines[position]
                off = _off(line, size, "percent" if is_percent else unit)
                if line.discount + off > value_of(line):
                    bill = Bill(batch, [position], [line], {})
                    raise self.too_large(bill, size, "percent" if is_percent else unit)
                line.discount += off

    def tried(self, bill: Bill, unit: DiscountUnit) -> Bill:
        """A copy with the discounts taken off, however large."""
        bill = bill.copy()
        for line, (size, is_percent) in zip(
            bill.lines, bill.batch.read(self._parse, "discount"), strict=True
        ):
            line.discount += _off(line, size, "percent" if is_percent else unit)
        if unit == "order":
            bill.discount += self.of_the_order(bill)
        return bill

    def of_the_order(self, bill: Bill) -> Decimal:
        sizes = (Row(bill.batch, position).read(self._parse, "discount") for position in bill.positions)
        return next((size for size, is_percent in sizes if size and not is_percent), ZERO)

    def too_large(self, bill: Bill, size: Decimal, unit: DiscountUnit) -> Exception:
        """`bill` is before the discount."""
        # The order's other lines may cover what this one does not.
        may_be_the_orders = "%" not in bill.row.text("discount")
        units = [
            each
            for each in DISCOUNT_UNITS
            if each != unit and (self._may_be(bill, each) or (each == "order" and may_be_the_orders))
        ]
        cause = (
            f"Read as {DISCOUNT_UNITS[unit]}, a discount in {self._table.places.file} is more than "
            "its goods are worth. If that row is a mistake, correct the file instead."
        )
        return bill.row.refusal(
            "discount",
            f"{size} is more than the goods are worth ({DISCOUNT_UNITS[unit]}). Correct it, or say what the "
            f"column holds with {option('discount', 'amount')}, `unit`, `order`, `percent` or `fraction`.",
            *([discount_question(self._table.places, cause, [bill], units, self.tried)] if units else []),
        )

    def _may_be(self, bill: Bill, unit: DiscountUnit) -> bool:
        return self.tried(bill, unit).net >= 0

    def question_beside(self, total: str, sample: Sequence[Bill]) -> ImportQuestion:
        """For a total that does not have the discounts taken off."""
        file, names, _ = self._table.places
        units = [unit for unit in DISCOUNT_UNITS if all(self._may_be(bill, unit) for bill in sample)]
        cause = f"In {file}, '{names[total]}' does not have it taken off."
        return discount_question(self._table.places, cause, sample, units, self.tried, total)

    def possible_units(self, sample: Sequence[Bill]) -> tuple[DiscountUnit, ...]:
        """For the totals to choose from, the likeliest first."""
        if given := self._table.options.discount:
            return (given,)
        is_of_lines = any(bill.varies("discount") for bill in sample)
        units = (*self._earlier(sample), *self._likely_units, *MONEY, *SHARES)
        return tuple(unit for unit in dict.fromkeys(units) if not (unit == "order" and is_of_lines))

    def unit_without_totals(self, sample: Sequence[Bill]) -> DiscountUnit:
        if given := self._table.options.discount:
            return given
        if earlier := self._earlier(sample):
            if self._survey[0]:
                self._table.recalled.use("discount")
            return earlier[0]
        units = self._likely_units
        if units == ("amount",) and "line" not in self.name.lower() and _is_repeated(sample):
            units = ("amount", "order")
        return units[0] if len(units) == 1 else self._ask(units, sample)

    def _earlier(self, sample: Sequence[Bill]) -> tuple[DiscountUnit, ...]:
        """The answer for earlier files, unless this one's figures cannot be of that kind."""
        unit, (largest, is_money, _) = self._table.earlier.discount, self._survey
        if not unit or (unit == "order" and any(bill.varies("discount") for bill in sample)):
            return ()
        if unit in SHARES and (is_money or largest > (100 if unit == "percent" else 1)):
            return ()
        # Percentages that are all below 1 are likelier a workbook's fractions.
        return () if unit == "percent" and 0 < largest < 1 else (unit,)

    def _ask(self, units: Sequence[DiscountUnit], sample: Sequence[Bill]) -> DiscountUnit:
        choices = [f"{option('discount', unit)} ({DISCOUNT_UNITS[unit]})" for unit in units]
        question = f"Add {', '.join(choices[:-1])} or {choices[-1]}."
        if "fraction" in units:
            question += " A workbook's cells that are formatted as percentages hold fractions."
        cause = f"does not show how its column '{self.name}' comes off the price."
        asked = discount_question(
            self._table.places, f"{self._table.places.file} {cause}", sample, units, self.tried
        )
        raise Unsuitable(f"{cause} {question}", asked)

    @cached_property
    def _survey(self) -> tuple[Decimal, bool, bool]:
        """The largest figure, whether one has a currency, and whether one has cents."""
        largest, is_money, has_cents = ZERO, False, False
        for batch in self._table.batches("discount"):
            pairs = zip(batch.cells("discount"), batch.read(self._parse, "discount"), strict=True)
            sizes = {cell: size for cell, (size, is_percent) in pairs if size and not is_percent}
            largest = max([largest, *sizes.values()])
            is_money = is_money or bool(signs_in(sizes))
            # 0.07 may be a fraction and 10.00 a percentage, but 4.99 and 2.50 are money.
            has_cents = has_cents or any(
                size > 1 and size % 1 and size not in _HALF_PERCENTS and _WITH_CENTS.search(cell)
                for cell, size in sizes.items()
            )
        return largest, is_money, has_cents

    @property
    def _likely_units(self) -> tuple[DiscountUnit, ...]:
        """By the column alone. Cells with a percent sign speak for themselves; this is for the others."""
        name, (largest, is_money, has_cents) = self.name.lower(), self._survey
        money: DiscountUnit = "unit" if "unit" in name else "amount"
        if is_money or "amount" in name or "promotion" in name or not largest:
            return (money,)
        if _PER_HUNDRED.search(name):
            return ("percent",) if largest > 1 else SHARES
        if largest > 100 or has_cents or self._is_written_as_money():
            return (money,)
        return (money, "percent") if largest > 1 else (money, *SHARES)

    def _is_written_as_money(self) -> bool:
        """As in `-10.00`. A percentage has no minus sign."""
        return any("-" in cell and _WITH_CENTS.search(cell) for cell in self._table.distinct("discount"))

    def _size_and_percent_sign(self, cell: str) -> tuple[Decimal, bool]:
        number = cell.strip().removesuffix("%")
        return abs(self._numbers.amount(number.strip()) or ZERO), number != cell.strip()


def _off(line: Line, size: Decimal, unit: DiscountUnit) -> Decimal:
    match unit:
        case "amount":
            return size
        case "unit":
            return size * abs(Decimal(line.quantity))
        case "order":
            return ZERO
    return (value_of(line) - line.discount) * size / (100 if unit == "percent" else 1)


def _is_repeated(sample: Sequence[Bill]) -> bool:
    shared = [bill for bill in sample if len(bill.lines) > 1 and any(bill.each("discount"))]
    in_money = [bill for bill in shared if "%" not in "".join(bill.batch.cells("discount"))]
    return len(in_money) >= _NO_CHANCE and all(bill.repeats("discount") for bill in in_money)
