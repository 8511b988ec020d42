"""The products as a table."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, select

from tango_core.accounts.coded import Numbers
from tango_core.catalog.lookup import ProductRow
from tango_core.domain.advice import reply_field, to_callers
from tango_core.domain.money import MICROS
from tango_core.domain.periods import day_number
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.text import counted
from tango_core.planning.purchases.lead_times import LeadTimes
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, Sums, add_up
from tango_core.store.suppliers import supplier_of
from tango_core.store.tables import products
from tango_core.workspace.filters.shop_table import (
    ShopTable,
    all_time_notes,
    not_goods_note,
    quantities,
    typed,
)
from tango_core.workspace.filters.table import Column, Use, number_column, text_column

_SALES = ("units", "net_sales")
_BUYING = products.c.supplier, products.c.vendor, products.c.lead_time_days


class Products(ShopTable):
    name = "products"
    description = (
        "Every variant, also those known only from orders. `units` and `net_sales` are for all time."
    )
    fields = (
        typed("text", "product_id sku name family category vendor supplier tags status kind")
        | typed("boolean", "in_catalogue price_is_last_sold")
        | typed("money", "price cost")
        | typed("number", "stock")
        | typed("date", "stock_date")
        | typed("number", "lead_time_days case_pack min_order units")
        | typed("money", "net_sales")
    )
    usual_columns = ("product_id", "sku", "name", "category", "price", "stock")

    @cached_property
    def keys(self) -> Numbers:
        return np.fromiter(self._stored(products.c.id), np.int64)

    def _load(self, field: str) -> Column:
        match field:
            case "product_id":
                return self.ids(field, self.keys)
            case "supplier":
                return text_column(map(supplier_of, self._rows(*_BUYING)))
            case "tags":
                return text_column(", ".join(row.tags) for row in self._rows(products.c.tags))
            case "in_catalogue":
                return number_column("boolean", self._stored(products.c.listed))
            case "stock_date":
                times = self._stored(products.c.stock_at)
                return number_column("date", (at and day_number(date.fromisoformat(at[:10])) for at in times))
            case "lead_time_days":
                return number_column("number", map(LeadTimes(self._snapshot).known, self._rows(*_BUYING)))
            case "stock":
                stock = np.array(list(self._stored(products.c.stock)), float)
                return quantities(np.rint(stock * MILLIONTHS))
        if field in _SALES:
            return self.all_time(self._sales, field)
        kind, cells = self.fields[field], self._stored(products.c[field])
        return (
            text_column(cells)
            if kind == "text"
            else number_column(kind, cells, MICROS if kind == "money" else 1)
        )

    def notes(self, use: Use) -> Iterator[str]:
        if not use.fields.isdisjoint(_SALES):
            yield from all_time_notes(self._snapshot)
            if "kind" not in use.tested and self.column("kind").having("goods".__ne__)[use.rows].any():
                yield not_goods_note()
        if "stock" in use.fields and (
            oversold := int(np.count_nonzero(self.column("stock").values[use.rows] < 0))
        ):
            yield (
                "Stock is below zero for "
                f"{counted(oversold, 'product')}.{to_callers(' `inventory_report` takes it as 0.')}"
            )
        unlisted = int(np.count_nonzero(self.column("in_catalogue").values[use.rows] == 0))
        if unlisted and self._snapshot.has_catalogue:
            yield (
                f"The matches include {counted(unlisted, 'product')} not in the catalogue. "
                f"{reply_field('in_catalogue')} equals true leaves them out."
            )

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        return self.cells(select(value).order_by(products.c.id), products.c.id)

    def _rows(self, *values: ColumnElement[Any]) -> Iterable[ProductRow]:
        chosen = select(*values).where(self._among_mine(products.c.id))
        return self._snapshot.connection.execute(chosen.order_by(products.c.id))

    @cached_property
    def _sales(self) -> Sums:
        by_product = groups_of(self._snapshot, "product").grouping
        return add_up(self._snapshot, Selection(), _SALES, by_product)
