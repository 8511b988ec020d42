"""The orders' lines as a table."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, cast

import numpy as np
from sqlalchemy import ColumnElement, func, select

from tango_core.domain.money import MICROS, spread
from tango_core.store.ledger.columns import Numbers
from tango_core.store.tables import order_lines, refund_lines
from tango_core.workspace.filters.orders import LINE_SALES, OF_LINES, Dated, Orders, parts_of
from tango_core.workspace.filters.products import Products
from tango_core.workspace.filters.shop_table import not_goods_notes, typed
from tango_core.workspace.filters.table import Column, Use, number_column

_OF_PRODUCT = ("product_id", "sku", "name", "category", "vendor", "kind")
# A line's key is its order's id, then its position in this many bits.
_POSITION_BITS = 24


class OrderLines(Dated):
    name = "order_lines"
    description = "The lines of those documents. `quantity` is as written, and `units` is net of returns."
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
        return self._snapshot.extent.lines

    @cached_property
    def keys(self) -> Numbers:
        return np.fromiter(
            self._stored(order_lines.c.order_id * 2**_POSITION_BITS + order_lines.c.position), int
        )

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
    def _item(self) -> Numbers:
        return np.fromiter(self._stored(order_lines.c.item_id), np.int64)

    def _load(self, field: str) -> Column:
        if field in _OF_PRODUCT:
            product = self._snapshot.products.product_of_item.take(self._item)
            return self._products.column(field).take(np.searchsorted(self._products.keys, product))
        if field in OF_LINES:
            (_, sold), *returned = parts_of(field)
            sums = np.fromiter(self._stored(sold), float) + sum(
                self._returned(part, field) for _, part in returned
            )
            return self._as_sales(field, sums).only(self._orders.in_sums(field)[self._order])
        if field == "quantity":
            return number_column("number", self._stored(order_lines.c.quantity))
        if field == "unit_price":
            prices = number_column("money", self._stored(order_lines.c.unit_price), MICROS)
            return prices.only(self._orders.in_currency[self._order])
        return self._orders.column(field).take(self._order)

    def order_notes(self, use: Use) -> Iterator[str]:
        yield from self._orders.order_notes(use._replace(rows=np.unique(self._order[use.rows])))
        if use.fields.isdisjoint(OF_LINES):
            return
        if use.fields & {"product_id", "sku", "name"}:
            yield from not_goods_notes(self, use)
        if np.isin(
            [row for rows in self._refunded.values() if len(rows) > 1 for row in rows], use.rows
        ).any():
            yield "A refund of an item that is on several lines of an order is shared between them pro rata."

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        return self.cells(select(value).order_by(*order_lines.primary_key), order_lines.c.order_id)

    def _returned(self, value: ColumnElement[Any], field: str) -> Any:
        sums = np.zeros(len(self.keys))
        worth = order_lines.c.units if field == "units" else order_lines.c.gross - order_lines.c.discounts
        weights = cache(lambda: np.maximum(np.fromiter(self._stored(worth), np.int64), 0))
        for order_id, item, amount in self._of_refunds(func.sum(value)).tolist():
            if len(rows := self._refunded[order_id, item]) == 1:
                sums[rows[0]] = amount
            else:
                sums[rows] = spread(amount, weights()[rows].tolist())
        return sums

    def _of_refunds(self, *sums: ColumnElement[Any]) -> Numbers:
        pair = refund_lines.c.order_id, refund_lines.c.item_id
        cells = self.cells(select(*pair, *sums).group_by(*pair), refund_lines.c.order_id)
        return np.fromiter(cells, np.int64).reshape(-1, len(pair) + len(sums))

    @cached_property
    def _refunded(self) -> dict[tuple[int, int], list[int]]:
        """A refund names an order and an item, and not a line. These are the rows of each such pair."""
        pairs, order_ids = self._of_refunds(), self.keys >> _POSITION_BITS
        rows: dict[tuple[int, int], list[int]] = {(order_id, item): [] for order_id, item in pairs.tolist()}
        for row in np.flatnonzero(np.isin(order_ids, pairs[:, 0])).tolist():
            rows.get((int(order_ids[row]), int(self._item[row])), []).append(row)
        return rows
