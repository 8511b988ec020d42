"""A plain table's prices and discounts: what the columns mean, and which currency they are in."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from tango_core.domain.records import ZERO, Item, Line
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.formats.lines import marked_currency, read_lines
from tango_core.sources.files.numerals import signs_in
from tango_core.sources.files.options import DiscountUnit
from tango_core.sources.files.table import Table, Unsuitable

_PER_HUNDRED = re.compile("%|percent|pct|rate", re.IGNORECASE)
_WITH_CENTS = re.compile(r"[.,]\d\d\s*$")
_CENT, _MOSTLY = Decimal("0.01"), 0.9
_WHOLE = {"percent": 100, "fraction": 1}
_MEANINGS = {
    "amount": "money off the whole line",
    "percent": "a percentage (15 is 15%)",
    "fraction": "a fraction (0.15 is 15%)",
}


class Amounts:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._numbers = table.numbers(
            "quantity",
            "price",
            "line_total",
            "discount",
            "net_price",
            "line_shipping",
            "order_shipping",
            "order_discount",
        )
        self._discount = lru_cache(cells.CACHED)(self._parse_discount)
        self._by_total = "price" not in table.filled and "line_total" in table.filled
        has_discounts = {"price", "discount"} <= table.filled
        self._by_net_price = (
            has_discounts
            and "net_price" in table.filled
            and not table.options.discount
            and self._net_prices_explain_discounts()
        )
        self._unit = self._discount_unit() if has_discounts and not self._by_net_price else None
        # Of orders that have no currency cell.
        self.currency = (
            ""
            if "currency" in table.filled
            else marked_currency(table, "line_total" if self._by_total else "price")
        )
        if self._by_total:
            table.log.notes.append(
                "Prices were worked out from the line totals, taken as after any discount."
            )
        elif "price" not in table.filled:
            table.log.notes.append(
                "The file has no prices, so units are known and revenue is not. If a column holds them, "
                "name it with `--map unit_price=NAME` or `--map line_total=NAME`."
            )
        elif "line_total" in table.filled:
            table.log.notes.append(
                f"'{table.places.columns['line_total']}' was not read: a line is worth its quantity times "
                "its price, less its discount."
            )

    def lines(self, batch: Batch, items: Sequence[Item]) -> list[Line]:
        lines = read_lines(self._table, batch, items, self._numbers)
        if self._by_total:
            for row, line in zip(batch.rows(0, len(lines)), lines, strict=True):
                line.unit_price = self._price_from_total(row, line.quantity)
        elif self._by_net_price:
            self._take_net_prices(batch, lines)
        elif self._unit:
            for position, (size, is_percent) in enumerate(batch.read(self._discount, "discount")):
                if size:
                    self._take_off(Row(batch, position), lines[position], size, is_percent)
        return lines

    def _price_from_total(self, row: Row, quantity: int) -> Decimal:
        total = row.read(self._numbers.amount, "line_total")
        if total is None or (total and not quantity):
            raise row.refusal("line_total", "a line needs both a quantity and a total. Fill them in.")
        # A return's total may be written with or without its minus sign.
        return abs(total / quantity) if quantity < 0 else total / (quantity or 1)

    def _take_off(self, row: Row, line: Line, size: Decimal, is_percent: bool) -> None:
        value = abs(line.quantity * (line.unit_price or ZERO))
        unit = "percent" if is_percent else self._unit or "amount"
        line.discount = size if unit == "amount" else value * size / _WHOLE[unit]
        if line.discount > value:
            raise row.refusal(
                "discount",
                f"{size}, read as {_MEANINGS[unit]}, is more than the line is worth. Correct it, or say what "
                "the column holds with `--discount amount`, `percent` or `fraction`.",
            )

    def _parse_discount(self, cell: str) -> tuple[Decimal, bool]:
        number = cell.strip().removesuffix("%")
        return abs(self._numbers.amount(number.strip()) or ZERO), number != cell.strip()

    def _discount_unit(self) -> DiscountUnit:
        """Cells with a percent sign speak for themselves; this is the unit of the others."""
        table = self._table
        name = table.places.columns["discount"]
        if table.options.discount or "amount" in name.lower():
            return table.options.discount or "amount"
        largest, has_sign, has_cents = ZERO, False, False
        for batch in table.batches("discount"):
            pairs = zip(batch.cells("discount"), batch.read(self._discount, "discount"), strict=True)
            sizes = {cell: size for cell, (size, is_percent) in pairs if size and not is_percent}
            largest = max([largest, *sizes.values()])
            has_sign = has_sign or bool(signs_in(sizes))
            # 0.07 may be a fraction, so only larger figures show that the column is money.
            has_cents = has_cents or any(
                size > 1 and _WITH_CENTS.search(cell) for cell, size in sizes.items()
            )
        if has_sign or not largest:
            return "amount"
        if largest > 1 and _PER_HUNDRED.search(name):
            return "percent"
        if largest > 100 or (largest > 1 and has_cents):
            table.log.notes.append(
                f"'{name}' was read as {_MEANINGS['amount']}. If it is a percentage, import the file again "
                "with `--discount percent`."
            )
            return "amount"
        raise Unsuitable(
            f"does not say whether {largest} in its column '{name}' is money or a share of the price. Add "
            "`--discount amount`, `--discount percent` (15 is 15%) or `--discount fraction` (0.15 is 15%). "
            "A workbook's cells that are formatted as percentages hold fractions."
        )

    def _net_prices_explain_discounts(self) -> bool:
        """A "net price" may also be one without tax, so it must agree with nearly every discount."""
        agreeing = discounted = 0
        for batch in self._table.batches("price", "net_price", "discount"):
            amounts = (batch.read(self._numbers.amount, field) for field in ("price", "net_price"))
            for price, net, (size, _) in zip(*amounts, batch.read(self._discount, "discount"), strict=True):
                if price and (size or net != price):
                    offs = price * size, price * size / 100, size
                    discounted += 1
                    agreeing += net is not None and any(abs(price - net - off) <= _CENT for off in offs)
        return agreeing > _MOSTLY * discounted

    def _take_net_prices(self, batch: Batch, lines: list[Line]) -> None:
        nets, sizes = batch.read(self._numbers.amount, "net_price"), batch.read(self._discount, "discount")
        for row, line, net, (size, _) in zip(batch.rows(0, len(lines)), lines, nets, sizes, strict=True):
            price = line.unit_price or ZERO
            if price and (net is None or not 0 <= net <= price):
                raise row.refusal("net_price", "it must be from 0 to the line's price. Correct it.")
            line.discount = abs(line.quantity) * (price - (net or ZERO))
            if size and not line.discount:
                self._table.remark(
                    "The net price shows no discount, and was believed, in rows {}.", str(row.number)
                )

    def shipping(self, batch: Batch) -> list[Decimal]:
        """Each line's own."""
        return [amount or ZERO for amount in batch.read(self._numbers.amount, "line_shipping")]

    def of_the_order(self, batch: Batch, field: str) -> list[Decimal]:
        return [abs(amount or ZERO) for amount in batch.read(self._numbers.amount, field)]
