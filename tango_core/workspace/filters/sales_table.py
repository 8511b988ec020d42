"""What the tables of orders and of their lines share. Their places are the ledger's entries or lines.

So a refund has a place of its own: it has its own day and amounts, and its row's other fields.

A row is dated when it was placed and shows its figures after all its refunds. Conditions on amounts, `avg`,
`min` and `max` go by those. `order_total` and `unit_price` are null in another currency.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, select

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.fields import DIMENSIONS, MEASURES, PUBLIC_MEASURES, Totals
from tango_core.domain.identity import customer_label
from tango_core.domain.money import is_in_currency
from tango_core.domain.periods import Period
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, constants_of, rows_in
from tango_core.store.bulk import next_id
from tango_core.store.sales_facts import STATUSES
from tango_core.store.tables import customers, orders, products
from tango_core.workspace.filters.aggregate import count_distinct
from tango_core.workspace.filters.shop_table import ShopTable
from tango_core.workspace.filters.table import Column, text_column
from tango_core.workspace.models.filters import FieldType

# The measures that add up.
SALES: dict[str, FieldType] = {
    name: "money" if each.type == "money" else "number"
    for name, each in PUBLIC_MEASURES.items()
    if each.of in ("line", "sum") or name == "total_sales"
}

_SOURCES = {"date": "day", "status": "status", "customer_id": "customer"}
_SOURCES |= dict.fromkeys(("product_id", "sku", "name"), "item")


def dimensions(of: str) -> dict[str, FieldType]:
    return {name: "text" for name, each in DIMENSIONS.items() if each.of == of and not each.many}


class _Figures(Totals):
    add: Callable[[str], Any]

    def __missing__(self, name: str) -> Any:
        if MEASURES[name].of == "group":
            return super().__missing__(name)
        return self.setdefault(name, self.add(name))


class SalesTable(ShopTable):
    newest_by = "date"
    identities = MappingProxyType({"customer": "customer_id"})
    by_line: bool
    # The measures that count its rows: all, and those where `counted` is true.
    all_rows: str
    counted_rows: str

    @cached_property
    def keys(self) -> Numbers:
        return self.read("order_id").astype(np.int64)

    @property
    @abstractmethod
    def _owners(self) -> Numbers:
        """For each place, that of its row."""

    def rows_among(self, places: Numbers) -> Flags:
        return self.read(self.all_rows)[places] > 0

    def during(self, period: Period) -> Self:
        """With at least that period's orders and refunds. Ids mostly follow the days."""
        if period == Period():
            return self
        found = [rows["order_id"] for rows in rows_in(self._snapshot, Selection(period), ["order_id"], False)]
        ids = np.concatenate(found or [np.zeros(1, np.int64)])
        return type(self)(self._snapshot, range(int(ids.min()), int(ids.max()) + 1))

    def read(self, name: str) -> NDArray[Any]:
        """A column of the ledger, by place."""
        return self._ledger(name)

    def booked(self, name: str) -> NDArray[Any]:
        """What each place adds to a measure."""
        return self.read(name)

    def source(self, field: str) -> str:
        """The one column of the ledger that a field follows from. Blank if there is none."""
        of = DIMENSIONS[field].of if field in DIMENSIONS else ""
        return _SOURCES.get(field) or {"order": field, "item": "item"}.get(of, "")

    @cached_property
    def by_source(self) -> Callable[[str], Column]:
        """A field, for each value of its source."""
        return cache(self._by_source)

    def sums(self, places: Numbers, group: Numbers, count: int) -> Totals:
        """As `add_up` gives them, for places that no selection describes."""

        def add(name: str) -> Any:
            measure = MEASURES[name]
            if measure.of in ("line", "sum"):
                sums = np.bincount(group, self.booked(name)[places], count)
                return sums / MILLIONTHS if measure.type == "quantity" else sums
            flag, column = (name, "order_id") if measure.of == "order" else ("orders", measure.inputs[0])
            numbers = self.read(column)[places] * (self.read(flag)[places] > 0)
            return count_distinct(group[numbers > 0], numbers[numbers > 0], count)

        figures = _Figures(constants_of(self._snapshot))
        figures.add = add
        return figures

    def _load(self, field: str) -> Column:
        if source := self.source(field):
            return self.by_source(field).take(self.read(source))
        if field in SALES:
            of_rows = self.sums(np.arange(len(self.keys)), self._owners, len(self.keys))
            of_rows["has_prices"] = self.read("is_unpriced") == 0
            return self.figure(of_rows, field).only(self.read("is_live") > 0).take(self._owners)
        if field == "order_id":
            return self.ids(field, self.keys)
        if field == "counted":
            return Column("boolean", np.minimum(self._of_order(self.read("orders")), 1))
        if field == "customer":
            key = select(customers.c.key).where(customers.c.id == orders.c.customer_id).scalar_subquery()
            names = map(customer_label, self._stored(orders.c.buyer_name), self._stored(key))
            return text_column(names).take(self._order)
        return text_column(self._stored(orders.c[field])).take(self._order)

    def _by_source(self, field: str) -> Column:
        snapshot, connection = self._snapshot, self._snapshot.connection
        if field == "date":
            return Column("date", np.arange((snapshot.extent.last_day or 0) + 1.0))
        if field == "status":
            return text_column(STATUSES)
        if field == "customer_id":
            return self.ids(field, np.arange(next_id(connection, customers)))
        if field == "product_id":
            return self.ids(field, snapshot.products.product_of_item)
        if field in ("sku", "name"):
            texts = connection.scalars(select(products.c[field]).order_by(products.c.id)).all()
            return text_column(["", *texts]).take(snapshot.products.product_of_item)
        groups = groups_of(snapshot, field)
        labels = [each.label if each.key else "" for each in groups.describe(range(groups.grouping.size))]
        return Column("text", np.asarray(groups.grouping.groups), labels)

    @cached_property
    def _ledger(self) -> Callable[[str], NDArray[Any]]:
        selection = Selection()
        if self._ids is not None:
            ids = self._ids or [0]
            wanted = np.zeros(next_id(self._snapshot.connection, orders), bool)
            wanted[slice(ids[0], ids[-1] + 1) if isinstance(ids, range) else ids] = True
            selection = Selection(where={"order_id": wanted}, orders=range(ids[0], ids[-1] + 1))

        def read(name: str) -> NDArray[Any]:
            blocks = rows_in(self._snapshot, selection, [name], self.by_line)
            return np.concatenate([np.zeros(0, np.uint8), *(rows.narrow(name) for rows in blocks)])

        return cache(read)

    @cached_property
    def _order(self) -> Numbers:
        """For each place, its order's position in what `_stored` gives."""
        return np.cumsum(np.bincount(self.keys) > 0).take(self.keys) - 1

    def _of_order(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each place, their sum over its order."""
        return np.bincount(self.keys, values).take(self.keys).astype(float)

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        return self.cells(select(value).select_from(orders).order_by(orders.c.id), orders.c.id)

    def _in_currency(self) -> Flags:
        return self.column("currency").having(lambda code: is_in_currency(code, self._snapshot.currency))
