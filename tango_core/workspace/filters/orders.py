"""Orders and their lines as tables. Summed whole, their sales fields give `sales_report`'s figures."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np
from sqlalchemy import ColumnElement, func, literal, select
from sqlalchemy import Table as Stored

from tango_core.domain.identity import customer_label
from tango_core.domain.money import MICROS, is_in_currency
from tango_core.domain.records import COUNTED_STATUSES, VOID_STATUSES
from tango_core.domain.text import counted
from tango_core.sales.caveats import left_out_notes
from tango_core.store.ledger.columns import Numbers
from tango_core.store.tables import customers, order_lines, orders, refund_lines, refunds
from tango_core.workspace.filters.products import Products
from tango_core.workspace.filters.shop_table import ShopTable, country_names, typed
from tango_core.workspace.filters.table import Column, Flags, id_column, number_column, text_column
from tango_core.workspace.models.filters import FieldType

# Each sales field of a line, as signed parts of the stored lines and refund lines.
_OF_LINES = {
    "units": {"units": 1},
    "gross_sales": {"gross": 1},
    "discounts": {"discounts": 1},
    "returns": {"returns": 1},
    "net_sales": {"gross": 1, "discounts": -1, "returns": -1},
}
_CHARGES = ("shipping", "tax", "adjustments")
_SALES = frozenset((*_OF_LINES, *_CHARGES, "total_sales"))
_LINE_SALES: dict[str, FieldType] = {name: "number" if name == "units" else "money" for name in _OF_LINES}
_OF_PRODUCT = ("product_id", "sku", "name", "category", "vendor", "kind")
# A line's key is its order's id, then its position in this many bits.
_POSITION_BITS = 24


class Orders(ShopTable):
    name = "orders"
    description = (
        "Every document, also cancelled and test orders and credit notes. `counted` is false for those."
    )
    fields = (
        typed("text", "order_id")
        | typed("date", "date")
        | typed("boolean", "counted")
        | typed("text", "status payment_status channel discount_code platform currency")
        | typed("text", "customer_id customer email city region country")
        | typed("number", "line_count")
        | _LINE_SALES
        | typed("money", "shipping tax adjustments total_sales order_total")
    )
    usual_columns = ("order_id", "date", "status", "customer", "country", "units", "net_sales", "total_sales")
    newest_by = "date"

    @cached_property
    def keys(self) -> Numbers:
        return np.fromiter(self._stored(orders.c.id), np.int64)

    @cached_property
    def in_currency(self) -> Flags:
        codes = self.column("currency")
        own = [is_in_currency(code, self._snapshot.currency) for code in codes.labels]
        return np.array(own, bool).take(codes.values)

    @cached_property
    def priced(self) -> Flags:
        return np.fromiter(self._stored(orders.c.priced), bool)

    def in_sums(self, field: str) -> Flags:
        live = self.in_currency & ~self._has_status(VOID_STATUSES)
        return live if field == "units" else live & self.priced

    def _load(self, field: str) -> Column:
        if field in _SALES:
            sums = self._sales(field)
            return (Column("number", sums) if field == "units" else self.money(sums)).only(
                self.in_sums(field)
            )
        match field:
            case "order_id":
                return id_column(list(self._stored(orders.c.number)))
            case "date":
                return number_column("date", self._stored(orders.c.day))
            case "counted":
                return Column(
                    "boolean", (self.in_currency & self._has_status(COUNTED_STATUSES)).astype(float)
                )
            case "customer_id":
                return text_column(key or "" for key in self._stored(customers.c.key))._replace(is_id=True)
            case "customer":
                ids, names = self.column("customer_id").cells(), self._stored(orders.c.buyer_name)
                return text_column(map(customer_label, names, ids))
            case "country":
                return country_names(text_column(self._stored(orders.c.country)))
            case "line_count":
                return Column("number", self._summed(order_lines, literal(1)))
            case "order_total":
                total = self.money(np.fromiter(self._stored(orders.c.total), np.float64))
                return total.only(self.in_currency & self.priced)
        return text_column(self._stored(orders.c[field]))

    def notes(self, rows: Numbers, fields: Collection[str]) -> Iterator[str]:
        if void := int(np.count_nonzero(~self._has_status(COUNTED_STATUSES)[rows])):
            yield (
                f"The matches include {counted(void, 'document')} that no report counts as an order, such "
                "as a cancelled or test order or a credit note. `counted` equals true leaves them out."
            )
        if _SALES.isdisjoint(fields):
            return
        standing = ~self._has_status(VOID_STATUSES)[rows]
        unpriced = self.in_currency & ~self.priced & self._has_status(COUNTED_STATUSES)
        foreign = int(np.count_nonzero(standing & ~self.in_currency[rows]))
        yield from left_out_notes(self._snapshot, foreign, int(np.count_nonzero(unpriced[rows])))
        if not standing.all():
            yield "Cancelled and test orders have null sales, so they are in no sum."
        if self._summed(refunds, literal(1))[rows].any():
            yield "A refund counts on its order here, and on its own day in `sales_report`."

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        query = select(value).select_from(orders).order_by(orders.c.id)
        if value is customers.c.key:
            query = query.outerjoin(customers, customers.c.id == orders.c.customer_id)
        return self.cells(query, orders.c.id)

    def _has_status(self, statuses: Collection[str]) -> Flags:
        status = self.column("status")
        return np.array([each in statuses for each in status.labels], bool).take(status.values)

    def _sales(self, field: str) -> Any:
        if field == "total_sales":
            return sum(map(self._sales, ("net_sales", *_CHARGES)))
        if field in _CHARGES:
            return np.fromiter(self._stored(orders.c[field]), float) + self._summed(refunds, refunds.c[field])
        return sum(self._summed(*part) for part in _parts(field))

    def _summed(self, table: Stored, value: ColumnElement[Any]) -> Any:
        query = select(table.c.order_id, func.sum(value)).group_by(table.c.order_id)
        ids, sums = np.fromiter(self.cells(query, table.c.order_id), np.int64).reshape(-1, 2).T
        return np.bincount(np.searchsorted(self.keys, ids), sums, len(self.keys)).astype(float)


class OrderLines(ShopTable):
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
        | _LINE_SALES
    )
    usual_columns = ("order_id", "date", "status", "sku", "name", "quantity", "unit_price", "net_sales")
    newest_by = "date"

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
        if field in _OF_LINES:
            (_, sold), *returned = _parts(field)
            sums = np.fromiter(self._stored(sold), float) + sum(self._returned(part) for _, part in returned)
            column = Column("number", sums) if field == "units" else self.money(sums)
            return column.only(self._orders.in_sums(field)[self._order])
        if field == "quantity":
            return number_column("number", self._stored(order_lines.c.quantity))
        if field == "unit_price":
            prices = number_column("money", self._stored(order_lines.c.unit_price), MICROS)
            return prices.only(self._orders.in_currency[self._order])
        return self._orders.column(field).take(self._order)

    def notes(self, rows: Numbers, fields: Collection[str]) -> Iterator[str]:
        return self._orders.notes(np.unique(self._order[rows]), fields)

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        return self.cells(select(value).order_by(*order_lines.primary_key), order_lines.c.order_id)

    def _returned(self, value: ColumnElement[Any]) -> Any:
        """A refund names an item, so it goes to the order's first line of that item."""
        query = select(refund_lines.c.order_id, refund_lines.c.item_id, value)
        order, item, amount = np.fromiter(self.cells(query, refund_lines.c.order_id), int).reshape(-1, 3).T
        rows = np.flatnonzero(np.isin(self.keys >> _POSITION_BITS, order))
        pairs, first = np.unique(
            self.keys[rows] >> _POSITION_BITS << 32 | self._item[rows], return_index=True
        )
        return np.bincount(rows[first[np.searchsorted(pairs, order << 32 | item)]], amount, len(self.keys))


def _parts(field: str) -> Iterator[tuple[Stored, ColumnElement[Any]]]:
    for table in (order_lines, refund_lines):
        if terms := [table.c[name] * sign for name, sign in _OF_LINES[field].items() if name in table.c]:
            yield table, sum(terms[1:], terms[0])
