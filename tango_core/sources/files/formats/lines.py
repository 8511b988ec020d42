"""What the formats that list sales share."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import cast

from tango_core.domain.quantities import Quantity
from tango_core.domain.records import ZERO, Item, Line, Order
from tango_core.sources.files.batch import Batch, Row, Value
from tango_core.sources.files.cells import SIGNS
from tango_core.sources.files.header import Header, currency_in
from tango_core.sources.files.numerals import Numbers, signs_in
from tango_core.sources.files.table import InputTable, Unsuitable


def read_lines(table: InputTable, batch: Batch, items: Sequence[Item], numbers: Numbers) -> list[Line]:
    """Lines are unpriced only if the whole file is: one gap would hide what its order was worth."""
    # Only a table of order items gets here without quantities, and has a row for each unit.
    counted = "quantity" in table.places.columns
    quantities = batch.read(numbers.quantity if counted else lambda _: 1, "quantity")
    prices = batch.read(numbers.amount, "price")
    if None in quantities:
        raise Row(batch, quantities.index(None)).refusal("quantity", "the quantity is missing. Fill it in.")
    if "price" in table.filled and not all(prices):
        for position, price in enumerate(prices):
            if price is None:
                raise Row(batch, position).refusal(
                    "price", "the price is missing. Fill it in, with 0 if free."
                )
    lines = list(map(Line, items, cast("list[Quantity]", quantities), prices))
    if min(cast("list[Quantity]", quantities)) < 0:
        for position, line in enumerate(lines):
            if line.quantity < 0 and (line.unit_price or ZERO) < 0:
                raise Row(batch, position).refusal(
                    "price",
                    "both the quantity and the price are negative. For a return, keep one minus sign.",
                )
    return lines


def marked_currency(table: InputTable, field: str) -> str:
    """From a sign on the amounts or in their column's name."""
    name = table.places.columns.get(field, "")
    signs = {sign.upper() for sign in signs_in(table.distinct(field))}
    if signs == {"$"} and currency_in(name):
        return currency_in(name)
    signs = signs or {currency_in(name)} | {SIGNS[sign] for sign in name if sign in SIGNS}
    signs.discard("")
    if len(signs) > 1:
        raise Unsuitable(
            f"has prices in {' and '.join(sorted(signs)[:3])}. Add a currency column, so that they are "
            "not added together."
        )
    sign = next(iter(signs), "")
    return sign if sign and currency_in(f"({sign})") else ""


def needing(header: Header, export: str, *names: str) -> None:
    """Refuses a platform's export that has lost a column it cannot do without."""
    for name in names:
        if not header.has(name):
            raise Unsuitable(f"is {export} without its '{name.partition(',')[0]}' column. Export it again.")


def required(batch: Batch, parse: Callable[..., Value | None], *fields: str) -> list[Value]:
    values = batch.read(parse, *fields)
    if None in values:
        raise Row(batch, values.index(None)).refusal(fields[0], "the cell is empty. Fill it in.")
    return cast("list[Value]", values)


def worth(lines: Iterable[Line]) -> Decimal:
    """Before discounts."""
    return sum([line.quantity * (line.unit_price or ZERO) for line in lines], ZERO)


def place_tax(order: Order) -> None:
    """Inside the prices, if the order's total adds up better that way."""
    left_over = (order.total or ZERO) - worth(order.lines) + order.discount - order.shipping
    if order.total is not None and abs(left_over) < abs(left_over - order.tax):
        order.tax_in_prices = order.tax
