"""Order lines, for any format with the fields `quantity` and `price`."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import cast

from tango_core.domain.records import ZERO, Item, Line
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import Table


def read_lines(table: Table, batch: Batch, items: Sequence[Item], numbers: Numbers) -> list[Line]:
    """Lines are unpriced only if the whole file is: one gap would hide what its order was worth."""
    quantities = batch.read(numbers.whole, "quantity")
    prices = batch.read(numbers.amount, "price")
    if None in quantities:
        raise Row(batch, quantities.index(None)).refusal("quantity", "the quantity is missing. Fill it in.")
    if "price" in table.filled and not all(prices):
        for position, price in enumerate(prices):
            if price is None:
                raise Row(batch, position).refusal(
                    "price", "the price is missing. Fill it in, with 0 if free."
                )
    lines = list(map(Line, items, cast("list[int]", quantities), prices))
    if min(cast("list[int]", quantities)) < 0:
        for position, line in enumerate(lines):
            if line.quantity < 0 and (line.unit_price or ZERO) < 0:
                raise Row(batch, position).refusal(
                    "price",
                    "both the quantity and the price are negative. For a return, keep one minus sign.",
                )
    return lines


def worth(lines: Iterable[Line]) -> Decimal:
    """Before discounts."""
    return sum([line.quantity * (line.unit_price or ZERO) for line in lines], ZERO)
