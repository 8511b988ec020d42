"""A plain table's money: each line's price and discount, each order's charges, and their currency."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from tango_core.domain.records import VOID_STATUSES, ZERO, Item, Line
from tango_core.domain.statuses import Standing
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.formats.lines import marked_currency, read_lines
from tango_core.sources.files.formats.plain_bills import (
    CENT,
    Bill,
    Figures,
    bills_in,
    is_a_return,
    value_of,
    varied_sample,
)
from tango_core.sources.files.formats.plain_charges import SHIPPING, TAXES, Charges
from tango_core.sources.files.formats.plain_columns import NO_LINES
from tango_core.sources.files.formats.plain_discounts import Discounts
from tango_core.sources.files.formats.plain_prices import NetPrices, PricedBy, per_unit, priced_by
from tango_core.sources.files.formats.plain_reading import Examiner, Reading
from tango_core.sources.files.formats.plain_totals import FINAL, TOTALS, Total
from tango_core.sources.files.grouping import grouped_ahead
from tango_core.sources.files.numerals import is_number
from tango_core.sources.files.table import Table

_BESIDE_THE_PRICE = (*TOTALS, *TAXES, *SHIPPING, "order_discount")
# How far the reading is examined. Every later order is still checked against its total.
_FIRST_BATCHES, _FIRST_ORDERS = 10, 20_000
Spans = Sequence[tuple[int, int]]


class Amounts:
    def __init__(
        self,
        table: Table,
        items_in: Callable[[Batch], Sequence[Item]],
        standings_in: Callable[[Batch], Sequence[Standing]],
    ) -> None:
        self._table, self._items_in, self._standings_in = table, items_in, standings_in
        self._numbers = table.numbers("quantity", "price", "discount", "net_price", *_BESIDE_THE_PRICE)
        self._figure = lru_cache(cells.CACHED)(self._parse_figure)
        self._discounts = Discounts(table, self._numbers)
        self._fields = [
            field for field in _BESIDE_THE_PRICE if field in table.filled and self._has_figures(field)
        ]
        # The column that says what a line is worth.
        self._source = "price" if "price" in table.filled else self._total_of_lines()
        self._net_prices = NetPrices(table, self._numbers, self._discounts)
        self._prices = self._priced_by() if self._source else None
        # A column such as Amount may turn out to hold the price of one.
        is_vague = self._source in ("subtotal", "total")
        self._is_by_total = self._source not in ("price", "") and not (is_vague and self._prices == "unit")
        self._reading = self._examined() if self._source else Reading()
        self._totals = [(Total(table, way), is_discounted) for way, is_discounted in self._reading.sums]
        # Of orders that have no currency cell.
        self.currency = "" if "currency" in table.filled else marked_currency(table, self._source or "price")
        self._note_the_reading()

    def lines(self, batch: Batch) -> list[Line]:
        lines = self._at_their_price(batch)
        if self._reading.price_is_line_total:
            for line in lines:
                per_unit(line)
        if self._net_prices.are_paid:
            self._net_prices.take(batch, lines)
        return lines

    def settle(self, batch: Batch, spans: Spans, lines: Sequence[Line]) -> list[Charges | None]:
        """Takes off the discounts and follows the totals. A bill's charges, if any, are at its first row."""
        charges: list[Charges | None] = [None] * len(batch)
        reading = self._reading
        is_by_bill = self._has_more_than_prices or reading.discount == "order"
        bills = list(self._bills(batch, spans, lines)) if self._source and is_by_bill else []
        excesses = [self._follow(bill, is_discounted=False) for bill in bills]
        if reading.discount:
            self._discounts.take_off_lines(batch, lines, reading.discount)
        for bill, excess in zip(bills, excesses, strict=True):
            self._take_off_the_order(bill)
            later = self._follow(bill, is_discounted=True)
            charges[bill.positions[0]] = self._charges(bill, excess if later is None else later)
        return charges if bills else []

    def conclude(self) -> None:
        """After the last row."""
        for total, _ in self._totals:
            total.conclude()

    def _has_figures(self, field: str) -> bool:
        """A column named Shipping may as well hold the method."""
        return any(is_number(cell.strip().removesuffix("%")) for cell in self._table.distinct(field))

    def _parse_figure(self, cell: str) -> Decimal | None:
        """Without its sign. A word, such as `Free`, states no amount."""
        if not any(map(str.isdigit, cell)):
            return None
        return abs(self._numbers.amount(cell.strip().removesuffix("%").strip()) or ZERO)

    def _total_of_lines(self) -> str:
        """For a table without prices. An order's total does not say what each of its lines was worth."""
        candidates = [field for field in TOTALS if field in self._fields]
        if not candidates or "line_total" in candidates:
            return "line_total" if candidates else ""
        sample = list(self._sample(""))
        for field in candidates:
            is_on_every_row = all(None not in bill.each(field) for bill in sample)
            shared = [bill for bill in sample if len(bill.lines) > 1]
            if is_on_every_row and (not shared or any(bill.varies(field) for bill in shared)):
                return field
        return ""

    def _priced_by(self) -> PricedBy | None:
        batches = islice(self._table.batches(), _FIRST_BATCHES)
        return priced_by(
            sale
            for batch in batches
            for sale in zip(
                self._items_in(batch),
                batch.read(self._numbers.quantity, "quantity"),
                batch.read(self._numbers.amount, self._source),
                strict=True,
            )
        )

    def _examined(self) -> Reading:
        has_discounts = "discount" in self._table.filled and not self._net_prices.are_paid
        sample = self._sample(self._source) if has_discounts or self._has_more_than_prices else []
        examiner = Examiner(self._table, sample, self._discounts, has_discounts, self._prices)
        totals = [field for field in TOTALS if field in self._fields and field != self._source]
        return examiner.reading(totals, self._source)

    @property
    def _has_more_than_prices(self) -> bool:
        return self._fields not in ([], [self._source])

    def _sample(self, source: str) -> list[Bill]:
        def bills() -> Iterator[Bill]:
            for batch, _, spans in grouped_ahead(self._table, Batch.required_identifiers, "order_id"):
                if source:
                    lines = self._at_their_price(batch)
                else:
                    lines = [Line(Item(), 1, CENT) for _ in batch.numbers]
                if source and self._net_prices.are_paid:
                    self._net_prices.take(batch, lines)
                yield from self._bills(batch, spans, lines)

        return varied_sample(islice(bills(), _FIRST_ORDERS))

    def _at_their_price(self, batch: Batch) -> list[Line]:
        # The row that stands in for an order without items must pass for a line.
        if NO_LINES in batch.columns and self._source:
            pairs = zip(batch.cells(NO_LINES), batch.cells(self._source), strict=True)
            batch.columns[self._source] = ["0" if is_bare else cell for is_bare, cell in pairs]
        lines = read_lines(self._table, batch, self._items_in(batch), self._numbers)
        if self._source not in ("price", ""):
            for row, line in zip(batch.rows(0, len(lines)), lines, strict=True):
                total, quantity = row.read(self._numbers.amount, self._source), line.quantity
                if total is None and not quantity:
                    total = ZERO
                if total is None or (total and not quantity):
                    raise row.refusal(self._source, "a line needs both a quantity and a total. Fill them in.")
                price = total / (quantity or 1) if self._is_by_total else total
                # A return's total may be written with or without its minus sign.
                line.unit_price = abs(price) if quantity < 0 else price
        return lines

    def _bills(self, batch: Batch, spans: Spans, lines: Sequence[Line]) -> Iterator[Bill]:
        figures: Figures = {field: batch.read(self._figure, field) for field in self._fields}
        if "discount" in self._table.filled:
            figures["discount"] = batch.read(self._discounts.size, "discount")
        states = self._standings_in(batch)
        for field in figures.keys() & set(TOTALS):
            # Some shops empty the total of an order that they refund.
            totals = zip(figures[field], states, strict=True)
            figures[field] = [
                total or None if state.payment == "refunded" else total for total, state in totals
            ]
        pairs = zip(states, batch.cells(NO_LINES), strict=True)
        are_void = [state.status in VOID_STATUSES or bool(is_bare) for state, is_bare in pairs]
        for span in spans:
            yield from bills_in(batch, span, lines, figures, are_void)

    def _follow(self, bill: Bill, is_discounted: bool) -> Decimal | None:
        """What the last of these totals has over its parts."""
        excesses = [total.follow(bill) for total, is_after in self._totals if is_after == is_discounted]
        return excesses[-1] if excesses else None

    def _take_off_the_order(self, bill: Bill) -> None:
        if self._reading.discount == "order":
            bill.discount += (size := self._discounts.of_the_order(bill))
            if bill.net < 0 and bill.is_whole and not bill.is_a_return:
                raise self._discounts.too_large(bill.row, size, "order")
        if self._reading.takes_order_discount:
            bill.discount += bill.amount("order_discount", "order")

    def _charges(self, bill: Bill, excess: Decimal | None) -> Charges:
        reading = self._reading
        shipping, tax = (each.signed(bill) if each else ZERO for each in (reading.shipping, reading.tax))
        if self._source in FINAL and reading.shipping:
            bill.lower_prices(abs(shipping))
        inside = ZERO
        if reading.tax and reading.tax_is_in_prices:
            if reading.tax.is_rate and bill.net:
                tax /= 1 + abs(tax) / bill.net
            inside = _tax_inside(bill, tax)
        if bill.is_a_return:
            bill.lower_prices(bill.discount)
            return Charges(ZERO, shipping, tax)
        charges = Charges(bill.discount, shipping, tax, inside)
        if excess and bill.is_whole:
            charges.total, charges.unexplained = bill.net + shipping + tax - inside + excess, excess
        return charges

    def _note_the_reading(self) -> None:
        table, reading, names = self._table, self._reading, self._table.places.columns
        if not self._source:
            table.log.notes.append(
                "The file has no prices, so units are known and revenue is not. If a column holds them, "
                "name it with `--map unit_price=NAME` or `--map line_total=NAME`."
            )
        elif self._source != "price":
            table.log.notes.append(f"Prices were worked out from '{names[self._source]}'.")
        elif reading.price_is_line_total:
            shown_by = f"'{names[reading.sums[0][0].field]}' shows" if reading.sums else "The quantities show"
            table.log.notes.append(f"{shown_by} that '{names['price']}' is the whole line's price.")
        if reading.tax and reading.tax_is_in_prices:
            table.log.notes.append(f"The prices hold '{names[reading.tax.field]}', which was taken out.")
        read = {self._source, "order_discount", *(way.field for way, _ in reading.sums)}
        read.update(charge.field for charge in (reading.tax, reading.shipping) if charge)
        unread = [names[field] for field in _BESIDE_THE_PRICE if field in table.filled - read]
        table.unused = [*table.unused, *unread]


def _tax_inside(bill: Bill, tax: Decimal) -> Decimal:
    """An order's `tax_in_prices` is only for what it sold, so the prices of returns are lowered instead."""
    if not any(map(is_a_return, bill.lines)):
        return tax
    balance = sum((value_of(line) - line.discount) * (-1 if is_a_return(line) else 1) for line in bill.lines)
    if balance:
        bill.lower_prices((bill.net + bill.discount) * tax / balance)
    return ZERO
