"""A plain table's money: each line's price and discount, each order's charges, and their currency."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import islice

from tango_core.domain.advice import option
from tango_core.domain.records import ZERO, Item, Line
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.formats.lines import marked_currency, read_lines
from tango_core.sources.files.formats.plain_bills import Bill
from tango_core.sources.files.formats.plain_charges import Charges
from tango_core.sources.files.formats.plain_columns import NO_LINES
from tango_core.sources.files.formats.plain_discounts import Discounts
from tango_core.sources.files.formats.plain_examiner import Examiner
from tango_core.sources.files.formats.plain_figures import BESIDE_THE_PRICE, FigureColumns, Spans, Standings
from tango_core.sources.files.formats.plain_meanings import Reading
from tango_core.sources.files.formats.plain_prices import NetPrices, PricedBy, per_unit, priced_by
from tango_core.sources.files.formats.plain_totals import TOTALS, Total
from tango_core.sources.files.table import InputTable

# Enough rows to show whether a price is a unit's.
_FIRST_BATCHES = 10


class Amounts:
    def __init__(
        self, table: InputTable, items_in: Callable[[Batch], Sequence[Item]], standings_in: Standings
    ) -> None:
        self._table, self._items_in = table, items_in
        self._numbers = table.numbers("quantity", "price", "discount", "net_price", *BESIDE_THE_PRICE)
        self._discounts = Discounts(table, self._numbers)
        self._columns = FigureColumns(table, self._numbers, self._discounts, standings_in)
        # The column that says what a line is worth.
        self._source = "price" if "price" in table.filled else self._columns.total_of_lines()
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

    @property
    def fields(self) -> tuple[str, ...]:
        """Those that `lines` reads."""
        return "quantity", "price", "discount", "net_price", self._source or "price"

    @property
    def go_by_order(self) -> bool:
        return bool(self._source) and (self._has_more_than_prices or self._reading.discount == "order")

    @property
    def reading(self) -> object:
        """None where the totals have to be judged over the whole file."""
        if self._reading.totals_agree:
            return self._reading, self._source, self._is_by_total, self._net_prices, self.currency
        return None

    def lines(self, batch: Batch) -> list[Line]:
        lines = self._as_written(batch)
        if self._reading.price_is_line_total:
            for line in lines:
                per_unit(line)
        return lines

    def settle(self, batch: Batch, spans: Spans, lines: Sequence[Line]) -> list[Charges | None]:
        """Takes off the discounts and follows the totals. A bill's charges, if any, are at its first row."""
        charges: list[Charges | None] = [None] * len(batch)
        reading = self._reading
        bills = list(self._columns.bills(batch, spans, lines)) if self.go_by_order else []
        excesses = [self._follow(bill, is_discounted=False) for bill in bills]
        if reading.discount:
            self._discounts.take_off_lines(batch, lines, reading.discount)
        for bill, excess in zip(bills, excesses, strict=True):
            self._take_off_the_order(bill)
            later = self._follow(bill, is_discounted=True)
            charges[bill.positions[0]] = reading.charges_of(
                bill, (excess if later is None else later) or ZERO
            )
        return charges if bills else []

    def conclude(self) -> None:
        """After the last row."""
        for total, _ in self._totals:
            total.conclude()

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
        sample = self._columns.sample(self._as_written) if has_discounts or self._has_more_than_prices else []
        examiner = Examiner(self._table, sample, self._discounts, has_discounts, self._prices)
        totals = [field for field in TOTALS if field in self._columns.fields and field != self._source]
        return examiner.reading(totals, self._source)

    @property
    def _has_more_than_prices(self) -> bool:
        return self._columns.fields not in ([], [self._source])

    def _as_written(self, batch: Batch) -> list[Line]:
        lines = self._at_their_price(batch)
        if self._net_prices.are_paid:
            self._net_prices.take(batch, lines)
        return lines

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

    def _follow(self, bill: Bill, is_discounted: bool) -> Decimal | None:
        """What the last of these totals has over its parts."""
        excesses = [total.follow(bill) for total, is_after in self._totals if is_after == is_discounted]
        return excesses[-1] if excesses else None

    def _take_off_the_order(self, bill: Bill) -> None:
        if self._reading.discount == "order":
            size = self._discounts.of_the_order(bill)
            if size > bill.net and bill.is_whole and not bill.is_a_return:
                raise self._discounts.too_large(bill, size, "order")
            bill.discount += size
        if self._reading.takes_order_discount:
            bill.discount += bill.amount("order_discount", "order")

    def _note_the_reading(self) -> None:
        table, reading, names = self._table, self._reading, self._table.places.columns
        if not self._source:
            table.log.notes.append(
                "The file has no prices, so units are known and revenue is not. If a column holds them, "
                f"name it with {option('map', 'unit_price=NAME')} or {option('map', 'line_total=NAME')}."
            )
        elif self._source != "price":
            table.log.notes.append(f"Prices were worked out from '{names[self._source]}'.")
        elif reading.price_is_line_total:
            shown_by = f"'{names[reading.sums[0][0].field]}' shows" if reading.sums else "The quantities show"
            table.log.notes.append(f"{shown_by} that '{names['price']}' is the whole line's price.")
        if reading.tax and reading.tax_is_in_prices:
            table.log.notes.append(f"The prices hold '{names[reading.tax.field]}', which was taken out.")
        read = {self._source, "order_discount", "refund", *(way.field for way, _ in reading.sums)}
        read.update(charge.field for charge in (reading.tax, reading.shipping) if charge)
        unread = [names[field] for field in BESIDE_THE_PRICE if field in table.filled - read]
        table.unused = [*table.unused, *unread]
