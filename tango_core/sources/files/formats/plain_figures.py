"""A plain table's columns of totals, tax and shipping, read into bills."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from tango_core.domain.records import VOID_STATUSES, ZERO, Item, Line
from tango_core.domain.statuses import Standing
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.formats.plain_bills import CENT, Bill, Figures, bills_in, varied_sample
from tango_core.sources.files.formats.plain_charges import SHIPPING, TAXES
from tango_core.sources.files.formats.plain_columns import NO_LINES
from tango_core.sources.files.formats.plain_discounts import Discounts
from tango_core.sources.files.formats.plain_totals import TOTALS
from tango_core.sources.files.numerals import Numbers, is_number
from tango_core.sources.files.row_groups import grouped_ahead
from tango_core.sources.files.table import InputTable

BESIDE_THE_PRICE = (*TOTALS, *TAXES, *SHIPPING, "order_discount", "refund")
# How far a reading is tried. Every later order is still checked against its total.
_FIRST_ORDERS = 20_000

Spans = Sequence[tuple[int, int]]
Standings = Callable[[Batch], Sequence[Standing]]


class FigureColumns:
    def __init__(
        self, table: InputTable, numbers: Numbers, discounts: Discounts, standings_in: Standings
    ) -> None:
        self._table, self._numbers, self._discounts = table, numbers, discounts
        self._standings_in = standings_in
        self._figure = lru_cache(cells.CACHED)(self._parse)
        self.fields = [
            field for field in BESIDE_THE_PRICE if field in table.filled and self._has_figures(field)
        ]

    def bills(self, batch: Batch, spans: Spans, lines: Sequence[Line]) -> Iterator[Bill]:
        figures: Figures = {field: batch.read(self._figure, field) for field in self.fields}
        if "discount" in self._table.filled:
            figures["discount"] = batch.read(self._discounts.size, "discount")
        states = self._standings_in(batch)
        are_refunded = [state.payment == "refunded" for state in states]
        for field in figures.keys() & set(TOTALS):
            # Some shops empty the total of an order that they refund.
            totals = zip(figures[field], are_refunded, strict=True)
            figures[field] = [total or None if is_refunded else total for total, is_refunded in totals]
        pairs = zip(states, batch.cells(NO_LINES), strict=True)
        are_void = [state.status in VOID_STATUSES or bool(is_bare) for state, is_bare in pairs]
        for span in spans:
            yield from bills_in(batch, span, lines, figures, are_void, are_refunded)

    def sample(self, lines_in: Callable[[Batch], Sequence[Line]]) -> list[Bill]:
        groups = grouped_ahead(self._table, Batch.required_identifiers, "order_id")
        bills = (bill for batch, _, spans in groups for bill in self.bills(batch, spans, lines_in(batch)))
        return varied_sample(islice(bills, _FIRST_ORDERS))

    def total_of_lines(self) -> str:
        """For a table without prices. An order's total does not say what each of its lines was worth."""
        candidates = [field for field in TOTALS if field in self.fields]
        if not candidates or "line_total" in candidates:
            return "line_total" if candidates else ""
        sample = self.sample(lambda batch: [Line(Item(), 1, CENT)] * len(batch))
        shared = [bill for bill in sample if len(bill.lines) > 1]
        for field in candidates:
            is_on_every_row = all(None not in bill.each(field) for bill in sample)
            if is_on_every_row and (not shared or any(bill.varies(field) for bill in shared)):
                return field
        return ""

    def _has_figures(self, field: str) -> bool:
        """A column named Shipping may as well hold the method, such as `2-day`."""
        with_digits = (cell.strip() for cell in self._table.distinct(field) if any(map(str.isdigit, cell)))
        are_numbers = (is_number(cell.removesuffix("%")) for cell in with_digits)
        return any(are_numbers) if field in TOTALS else set(are_numbers) == {True}

    def _parse(self, cell: str) -> Decimal | None:
        """Without its sign. A word, such as `Free`, states no amount."""
        if not any(map(str.isdigit, cell)):
            return None
        return abs(self._numbers.amount(cell.strip().removesuffix("%").strip()) or ZERO)
