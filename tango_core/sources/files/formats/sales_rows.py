"""The rows of one order in a platform's file, read as amounts, times and names."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.identity import key_from_sku
from tango_core.domain.quantities import Quantity
from tango_core.domain.records import ZERO, Buyer, Item, Line, Order
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.order_rows import Read, from_records, orders_by_number
from tango_core.sources.files.row_groups import GroupedBlock
from tango_core.sources.files.table import InputTable


class Values:
    def __init__(self, numbers: Numbers, dates: Dates) -> None:
        self.numbers, self.dates = numbers, dates

    def stated(self, row: Row, field: str) -> Decimal | None:
        return row.read(self.numbers.amount, field)

    def amount(self, rows: Row | Sequence[Row], *fields: str) -> Decimal:
        """The sum of those cells. A blank is zero."""
        return sum(
            (self.stated(row, field) or ZERO for row in _listed(rows) for field in fields),
            ZERO,
        )

    def once(self, rows: Sequence[Row], field: str) -> Decimal | None:
        """An order's own amount, which one of its rows has, or all."""
        return next((found for row in rows if (found := self.stated(row, field)) is not None), None)

    def price(self, row: Row, field: str) -> Decimal:
        if (price := self.stated(row, field)) is None:
            raise row.refusal(field, "the price is missing. Fill it in, with 0 if free.")
        return price

    def quantity(self, row: Row, field: str) -> Quantity:
        if (quantity := row.read(self.numbers.quantity, field)) is None:
            raise row.refusal(field, "the quantity is missing. Fill it in.")
        return quantity

    def time(self, rows: Row | Sequence[Row], field: str) -> datetime | None:
        return next(filter(None, (row.read(self.dates.moment, field) for row in _listed(rows))), None)

    def needed_time(self, rows: Row | Sequence[Row], field: str) -> datetime:
        if (time := self.time(rows, field)) is None:
            raise _listed(rows)[0].refusal(field, "the date is missing. Fill it in.")
        return time


def each_order(
    table: InputTable, field: str, order_in: Callable[[str, list[Row]], Order | None]
) -> Iterator[OrderColumns]:
    """`order_in` gets each number in `field` with its rows, and gives None for what is no order."""

    def read(groups: GroupedBlock) -> Iterator[Read]:
        found = {
            number: order_in(number, list(batch.rows(*span)))
            for batch, numbers, spans in groups.batches(Batch.required_identifiers, field)
            for number, span in zip(numbers, spans, strict=True)
        }
        yield from_records(list(filter(None, found.values())), {key: at for at, key in enumerate(found)})

    return orders_by_number(table, field, read, reading=())


def first_text(rows: Sequence[Row], *fields: str) -> str:
    return next(filter(None, (row.text(field) for field in fields for row in rows)), "")


def buyer_in(rows: Sequence[Row], key: str = "") -> Buyer:
    """From the fields that have `Buyer`'s names."""
    name, email, city, region, country = (first_text(rows, field) for field in Buyer._fields[1:6])
    return Buyer(key, name, email if "@" in email else "", city, region, cells.country(country))


def listed_item(sku: str, name: str) -> Item:
    """On a marketplace, where the SKU is the listing's id."""
    return Item(sku, name, sku and key_from_sku(sku, name))


def line_worth(item: Item, quantity: Quantity, gross: Decimal, discount: Decimal = ZERO) -> Line:
    """For a source that gives the line's total, which a unit price may not make exactly."""
    return Line(item, quantity, gross / quantity if quantity else ZERO, stated=(gross, discount, ZERO))


def _listed(rows: Row | Sequence[Row]) -> Sequence[Row]:
    return [rows] if isinstance(rows, Row) else rows
