"""The orders as a table. Summed whole, its sales fields give `sales_report`'s figures."""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from sqlalchemy import ColumnElement, func, select
from sqlalchemy import Table as Stored

from tango_core.domain.identity import customer_label
from tango_core.domain.money import is_in_currency
from tango_core.domain.periods import Period, day_number
from tango_core.domain.records import COUNTED_STATUSES, VOID_STATUSES
from tango_core.domain.text import counted
from tango_core.sales.caveats import left_out_notes, refund_notes
from tango_core.sales.query import rows_of
from tango_core.store.arrays import Numbers
from tango_core.store.tables import customers, order_lines, orders, refunds
from tango_core.workspace.filters.shop_table import ShopTable, country_names, quantities, typed
from tango_core.workspace.filters.table import Column, Flags, Use, id_column, number_column, text_column
from tango_core.workspace.models.filters import FieldType

SPREAD = ("shipping", "tax", "adjustments")
# Each sales field, and the ledger's name for it.
OF_LINES = {
    "units": "units",
    "gross_sales": "gross_sales",
    "discounts": "discounts",
    "returns": "returns",
    "net_sales": "net_sales",
    "gift_card_sales": "gift_card_sales",
}
_SALES = frozenset((*OF_LINES, *SPREAD, "total_sales"))
LINE_SALES: dict[str, FieldType] = {name: "number" if name == "units" else "money" for name in OF_LINES}
_TELL_CREDIT_NOTES_APART = _SALES | {
    "counted",
    "status",
    "payment_status",
    "order_total",
    "quantity",
    "unit_price",
}


class Dated(ShopTable):
    """Orders, or parts of them."""

    newest_by = "date"
    identities = MappingProxyType({"customer": "customer_id"})

    def during(self, period: Period) -> Self:
        """Ids mostly follow the days, and a range of them is the quickest to read."""
        if period == Period():
            return self
        within = orders.c.day.between(day_number(period.start), day_number(period.end) - 1)
        ids = select(func.min(orders.c.id), func.max(orders.c.id)).where(within)
        first, last = self._snapshot.connection.execute(ids).one()
        return type(self)(self._snapshot, range(first or 1, (last or 0) + 1))

    def notes(self, use: Use) -> Iterator[str]:
        yield from self.order_notes(use)
        if use.fields & _SALES and use.tested & _TELL_CREDIT_NOTES_APART:
            yield from self._credit_notes(use)

    def _as_sales(self, field: str, sums: Any) -> Column:
        return quantities(sums) if field == "units" else self.money(sums)

    @abstractmethod
    def order_notes(self, use: Use) -> Iterator[str]: ...

    def _credit_notes(self, use: Use) -> Iterator[str]:
        """A condition on size or status parts a sale from the credit note that holds its return."""
        is_credit = self.column("status").having("credit_note".__eq__)
        if not is_credit.any():
            return
        returns, priced = self.column("returns"), self._snapshot.priced
        dropped = np.setdiff1d(use.rows_without(_TELL_CREDIT_NOTES_APART), use.rows, assume_unique=True)
        lost, kept = (int(np.nansum(returns.values[rows][is_credit[rows]])) for rows in (dropped, use.rows))
        advice = "For net figures, filter only by date, product, customer or country."
        if lost:
            yield f"The conditions leave out credit notes with returns of {priced(lost)}. {advice}"
        if kept and not is_credit[use.rows].all() and (returns.known() & ~is_credit)[dropped].any():
            yield (
                f"The matches include credit notes with returns of {priced(kept)}, which may be "
                f"for sales that the conditions leave out. {advice}"
            )


class Orders(Dated):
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
        | LINE_SALES
        | typed("money", "shipping tax adjustments total_sales order_total")
    )
    usual_columns = ("order_id", "date", "status", "customer", "country", "units", "net_sales", "total_sales")

    @property
    def size(self) -> int:
        return self._snapshot.extent.documents

    @cached_property
    def keys(self) -> Numbers:
        return np.fromiter(self._stored(orders.c.id), np.int64)

    @cached_property
    def in_currency(self) -> Flags:
        return self.column("currency").having(lambda code: is_in_currency(code, self._snapshot.currency))

    @cached_property
    def priced(self) -> Flags:
        return np.fromiter(self._stored(orders.c.priced), bool)

    def in_sums(self, field: str) -> Flags:
        live = self.in_currency & ~self._has_status(VOID_STATUSES)
        return live if field == "units" else live & self.priced

    def _load(self, field: str) -> Column:
        if field in _SALES:
            return self._as_sales(field, self._sales(field)).only(self.in_sums(field))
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
                return Column("number", self._count_of(order_lines))
            case "order_total":
                total = self.money(np.fromiter(self._stored(orders.c.total), np.float64))
                return total.only(self.in_currency & self.priced)
        return text_column(self._stored(orders.c[field]))

    def order_notes(self, use: Use) -> Iterator[str]:
        rows, is_counted = use.rows, self._has_status(COUNTED_STATUSES)
        if others := int(np.count_nonzero(~is_counted[rows])):
            yield (
                f"The matches include {counted(others, 'document')} that no report counts as an order, such "
                "as a cancelled or test order or a credit note. Orders are those where `counted` is true."
            )
        if _SALES.isdisjoint(use.fields):
            return
        standing = ~self._has_status(VOID_STATUSES)[rows]
        foreign = int(np.count_nonzero(standing & ~self.in_currency[rows]))
        unpriced = int(np.count_nonzero((self.in_currency & ~self.priced & is_counted)[rows]))
        yield from left_out_notes(self._snapshot, foreign, unpriced)
        if not standing.all():
            yield "Cancelled, test, duplicate and never paid orders have null sales, and are in no sum."
        in_period = refunds.c.day.between(day_number(use.period.start), day_number(use.period.last_day))
        is_reported = self._snapshot.connection.scalar(select(refunds.c.day).where(in_period).limit(1))
        if is_reported or self._count_of(refunds)[rows].any():
            yield "A refund counts on its order here, and on its own day in `sales_report`."
            yield from refund_notes(self._snapshot)

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        query = select(value).select_from(orders).order_by(orders.c.id)
        if value is customers.c.key:
            query = query.outerjoin(customers, customers.c.id == orders.c.customer_id)
        return self.cells(query, orders.c.id)

    def _has_status(self, statuses: Collection[str]) -> Flags:
        return self.column("status").having(statuses.__contains__)

    def _sales(self, field: str) -> Any:
        names = ["net_sales", *SPREAD] if field == "total_sales" else [OF_LINES.get(field, field)]
        entries = rows_of(self._snapshot, self.keys, names, by_line=False)
        order = np.searchsorted(self.keys, entries["order_id"])
        return np.bincount(order, sum(entries[name] for name in names), len(self.keys))

    def _count_of(self, table: Stored) -> Any:
        query = select(table.c.order_id, func.count()).group_by(table.c.order_id)
        ids, counts = np.fromiter(self.cells(query, table.c.order_id), np.int64).reshape(-1, 2).T
        return np.bincount(np.searchsorted(self.keys, ids), counts, len(self.keys)).astype(float)
