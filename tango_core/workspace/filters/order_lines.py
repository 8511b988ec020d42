"""The orders' lines as a table."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np
from sqlalchemy import ColumnElement, func, select

from tango_core.domain.money import MICROS, spread
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.query import rows_of
from tango_core.store.arrays import Columns, Numbers
from tango_core.store.tables import order_lines
from tango_core.workspace.filters.orders import LINE_SALES, OF_LINES, Dated, Orders
from tango_core.workspace.filters.products import Products
from tango_core.workspace.filters.shop_table import not_goods_notes, quantities, typed
from tango_core.workspace.filters.table import Column, Use

_OF_PRODUCT = ("product_id", "sku", "name", "category", "vendor", "kind")
# A line's key is its order's id, then its position in this many bits.
_POSITION_BITS = 24
_ITEM_BITS = 32


class OrderLines(Dated):
    name = "order_lines"
    description = "The lines of those documents. `quantity` is as written, and `units` is goods less returns."
    fields = (
        typed("text", "order_id")
        | typed("date", "date")
        | typed("boolean", "counted")
        | typed("text", "status channel discount_code customer_id customer country")
        | typed("text", " ".join(_OF_PRODUCT))
        | typed("number", "quantity")
        | typed("money", "unit_price")
        | LINE_SALES
    )
    usual_columns = ("order_id", "date", "status", "sku", "name", "quantity", "unit_price", "net_sales")

    @property
    def size(self) -> int:
        return self._snapshot.extent.line_rows

    @cached_property
    def keys(self) -> Numbers:
        order_ids = self._ledger["order_id"][self._listed]
        return order_ids << _POSITION_BITS | np.arange(len(order_ids)) - np.searchsorted(order_ids, order_ids)

    def _ids_in(self, keys: Numbers) -> list[int]:
        return cast(list[int], np.unique(keys >> _POSITION_BITS).tolist())

    @cached_property
    def _orders(self) -> Orders:
        return Orders(self._snapshot, self._ids)

    @cached_property
    def _products(self) -> Products:
        return Products(self._snapshot)

    @cached_property
    def _order(self) -> Numbers:
        return np.searchsorted(self._orders.keys, self.keys >> _POSITION_BITS)

    @cached_property
    def _ledger(self) -> Columns:
        return self._read("item", "is_refund", "is_listed")

    @cached_property
    def _listed(self) -> Numbers:
        """The ledger's line for each row. An order's own lines come before those that were added later."""
        listed = np.flatnonzero(self._ledger["is_listed"])
        return listed[np.argsort(self._ledger["order_id"][listed], kind="stable")]

    def _load(self, field: str) -> Column:
        if field in _OF_PRODUCT:
            product = self._snapshot.products.product_of_item.take(self._ledger["item"][self._listed])
            return self._products.column(field).take(np.searchsorted(self._products.keys, product))
        if field in OF_LINES:
            return self._as_sales(field, self._sales(field)).only(self._orders.in_sums(field)[self._order])
        if field == "quantity":
            later = self._read("net_quantity")["net_quantity"][self._listed]
            return quantities(self._as_written(func.round(order_lines.c.quantity * MILLIONTHS), later))
        if field == "unit_price":
            prices = Column("money", self._as_written(order_lines.c.unit_price, np.nan), scale=MICROS)
            return prices.only(self._orders.in_currency[self._order])
        return self._orders.column(field).take(self._order)

    def order_notes(self, use: Use) -> Iterator[str]:
        yield from self._orders.order_notes(use._replace(rows=np.unique(self._order[use.rows])))
        if use.fields.isdisjoint(OF_LINES):
            return
        if use.fields & {"product_id", "sku", "name"}:
            yield from not_goods_notes(self, use)
        _, starts, ends = self._refunded
        if np.isin(self._by_item[starts[ends - starts > 1]], use.rows).any():
            yield "A refund of an item that is on several lines of an order is shared between them pro rata."

    def _read(self, *names: str) -> Columns:
        return rows_of(self._snapshot, self._orders.keys, names, by_line=True)

    def _as_written(self, value: ColumnElement[Any], later: Any) -> Any:
        """`later` is for the rows that an exchange or a return added."""
        values = np.full(len(self.keys), later, np.float64)
        written = self.cells(select(value).order_by(*order_lines.primary_key), order_lines.c.order_id)
        values[self._ledger["is_refund"][self._listed] == 0] = np.fromiter(written, np.float64)
        return values

    def _sales(self, field: str) -> Numbers:
        name = OF_LINES[field]
        values = self._read(name)[name]
        sums, (lines, starts, ends) = values[self._listed], self._refunded
        starts, first, stretch = np.unique(starts, return_index=True, return_inverse=True)
        ends, refunded = ends[first], np.zeros_like(starts)
        np.add.at(refunded, stretch, values[lines])
        alone = ends - starts == 1
        sums[self._by_item[starts[alone]]] += refunded[alone]
        if not alone.all():
            weights = np.maximum(self._worth(field)[self._listed], 0)
            for start, end, amount in np.stack([starts, ends, refunded])[:, ~alone].T.tolist():
                rows = self._by_item[start:end]
                # Whole units come back whole.
                step = MILLIONTHS if field == "units" and not amount % MILLIONTHS else 1
                sums[rows] += np.multiply(spread(amount // step, weights[rows].tolist()), step)
        return sums

    def _worth(self, field: str) -> Numbers:
        if field == "units":
            return np.asarray(self._read("units_sold")["units_sold"])
        lines = self._read("gross_sales", "discounts", "gift_card_sales")
        return np.asarray(lines["gross_sales"] - lines["discounts"] + lines["gift_card_sales"])

    @cached_property
    def _pairs(self) -> Numbers:
        """A number for the order and item of each of the ledger's lines."""
        return np.asarray(self._ledger["order_id"] << _ITEM_BITS | self._ledger["item"])

    @cached_property
    def _by_item(self) -> Numbers:
        """The rows, with those of one order and item together."""
        return np.argsort(self._pairs[self._listed], kind="stable")

    @cached_property
    def _refunded(self) -> tuple[Numbers, Numbers, Numbers]:
        """A refund names an item and no line. Its ledger lines, each with its stretch of `_by_item`."""
        lines = np.flatnonzero((self._ledger["is_listed"] == 0) & (self._ledger["item"] > 0))
        listed, wanted = self._pairs[self._listed][self._by_item], self._pairs[lines]
        return lines, np.searchsorted(listed, wanted), np.searchsorted(listed, wanted, "right")
