"""The customers as a table."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, select

from tango_core.accounts.coded import Numbers
from tango_core.customers.history import SPENDING, History
from tango_core.domain.countries import country_name
from tango_core.store.customers import Profile, profiles
from tango_core.store.tables import customers
from tango_core.workspace.filters.shop_table import ShopTable, all_time_notes, typed
from tango_core.workspace.filters.table import Column, Use, text_column


class Customers(ShopTable):
    name = "customers"
    description = "Everyone but guests. `orders` and `net_sales` are for all time."
    fields = (
        typed("text", "customer_id name email city region country")
        | typed("number", "orders")
        | typed("money", "net_sales")
        | typed("date", "first_order_date last_order_date")
    )
    usual_columns = ("customer_id", "name", "country", "orders", "net_sales", "last_order_date")
    identities = MappingProxyType({"name": "customer_id"})

    @cached_property
    def keys(self) -> Numbers:
        return np.fromiter(self._stored(customers.c.id), np.int64)

    def _load(self, field: str) -> Column:
        if field == "customer_id":
            return self.ids(field, self.keys)
        if field == "country":
            codes = text_column(self._stored(customers.c.country))
            return codes._replace(labels=[code and country_name(code) for code in codes.labels])
        if self.fields[field] == "text":
            return text_column(getattr(self._profiles[key], field) for key in self.keys.tolist())
        if field in SPENDING:
            return self.all_time(self._history.spending, field)
        days = self._history.first_day if field == "first_order_date" else self._history.last_day
        return Column("date", days[self.keys].astype(float)).only(self.column("orders").values > 0)

    def notes(self, use: Use) -> Iterator[str]:
        if not use.fields.isdisjoint(SPENDING):
            yield from all_time_notes(self._snapshot)
            if self._history.spending["orders"][0]:
                yield "Guests' orders belong to no customer, so they are in no row."

    def _stored(self, value: ColumnElement[Any]) -> Iterator[Any]:
        # A null country marks one with no order or contact left.
        return self.cells(
            select(value).where(customers.c.country.is_not(None)).order_by(customers.c.id), customers.c.id
        )

    @cached_property
    def _profiles(self) -> dict[int, Profile]:
        return profiles(self._snapshot.connection, self.keys.tolist())

    @cached_property
    def _history(self) -> History:
        return History(self._snapshot, date.max)
