"""The orders' lines as a table."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, func, select

from tango_core.accounts.coded import Numbers
from tango_core.domain.fields import MEASURES
from tango_core.domain.money import MICROS, spread
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.tables import order_lines
from tango_core.workspace.filters.sales_table import SALES, SalesTable, dimensions
from tango_core.workspace.filters.shop_table import quantities, typed
from tango_core.workspace.filters.table import Column, Use


class _Places(NamedTuple):
    """A refund names an item and no line, so it has a place for each of the order's rows of that item."""

    # Each one's line in the ledger, and the place of its row.
    lines: Numbers
    owners: Numbers
    # The places of each refunded item that has several.
    shared: list[slice]


class OrderLines(SalesTable):
    name = "order_lines"
    description = "The lines of those documents. `quantity` is as written, and `units` is goods less returns."
    fields = (
        typed("text", "order_id")
        | typed("date", "date")
        | typed("boolean", "counted")
        | typed("text", "status customer_id customer")
        | dimensions("order")
        | typed("text", "product_id sku name")
        | dimensions("item")
        | typed("number", "quantity")
        | typed("money", "unit_price")
        | SALES
    )
    usual_columns = ("order_id", "date", "status", "sku", "name", "quantity", "unit_price", "net_sales")
    by_line, all_rows, counted_rows = True, "line_rows", "counted_rows"

    @property
    def size(self) -> int:
        return self._snapshot.extent.line_rows

    def read(self, name: str) -> NDArray[Any]:
        return self._ledger(name).take(self._places.lines)

    def booked(self, name: str) -> NDArray[Any]:
        values, refunded = self.read(name).astype(np.int64), Counter[int]()
        is_quantity = MEASURES[name].type == "quantity"
        for places in self._places.shared:
            owners = self._owners[places]
            lines, before = self._places.lines[owners], refunded[owners[0]]
            worth = self._ledger("quantity")[lines] if is_quantity else self._paid[lines]
            # By the running total, so that two refunds of one unit each go to different rows.
            refunded[owners[0]] += values[places.start]
            values[places] = _shares(refunded[owners[0]], worth, is_quantity) - _shares(
                before, worth, is_quantity
            )
        return values

    def notes(self, use: Use) -> Iterator[str]:
        shared = [self._owners[places.start] for places in self._places.shared]
        if not use.fields.isdisjoint(SALES) and np.isin(use.rows, shared).any():
            yield "A refund of an item that is on several lines of an order is shared between them pro rata."

    def _load(self, field: str) -> Column:
        if field == "quantity":
            written = func.round(order_lines.c.quantity * MILLIONTHS)
            return quantities(self._as_written(written, self.read("quantity")))
        if field == "unit_price":
            prices = Column("money", self._as_written(order_lines.c.unit_price, np.nan), scale=MICROS)
            return prices.only(self._in_currency())
        return super()._load(field)

    def _as_written(self, value: ColumnElement[Any], later: Any) -> Any:
        """`later` is for the rows that an exchange or a return added."""
        values = np.full(len(self.keys), later, np.float64)
        written = self.cells(select(value).order_by(*order_lines.primary_key), order_lines.c.order_id)
        values[self.read("is_listed") > self.read("is_refund")] = np.fromiter(written, np.float64)
        return values.take(self._owners)

    @property
    def _owners(self) -> Numbers:
        return self._places.owners

    @cached_property
    def _paid(self) -> Any:
        return self._ledger("charged").astype(np.int64) - self._ledger("taken_off")

    @cached_property
    def _places(self) -> _Places:
        order, item = self._ledger("order_id"), self._ledger("item")
        is_later = (self._ledger("is_listed") == 0) & (item > 0)
        own, later = np.flatnonzero(~is_later), np.flatnonzero(is_later)

        def pairs(lines: Numbers) -> Any:
            return order[lines].astype(np.int64) << 32 | item[lines]

        rows = np.flatnonzero(np.isin(order[own], order[later], kind="table"))
        rows = rows[np.argsort(pairs(own[rows]), kind="stable")]
        first, end = (np.searchsorted(pairs(own[rows]), pairs(later), side) for side in ("left", "right"))
        times = end - first
        starts = np.cumsum(times) - times
        owners = rows[np.repeat(first - starts, times) + np.arange(times.sum())]
        shared = np.stack([starts, starts + times], 1)[times > 1] + len(own)
        return _Places(
            np.append(own, np.repeat(later, times)),
            np.append(np.arange(len(own)), owners),
            [slice(*each) for each in shared.tolist()],
        )


def _shares(amount: int, worth: NDArray[Any], is_quantity: bool) -> Numbers:
    # Whole units come back whole.
    step = MILLIONTHS if is_quantity and not amount % MILLIONTHS else 1
    return np.multiply(spread(int(amount) // step, np.maximum(worth, 0).tolist()), step)
