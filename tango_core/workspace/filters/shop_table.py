"""What the shop's own tables share. Their SQL is fixed: conditions are tested on the arrays that it gives."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
from sqlalchemy import ColumnElement, Select, select, true

from tango_core.accounts.coded import Numbers
from tango_core.catalog.lookup import products_named
from tango_core.domain.advice import reply_field
from tango_core.domain.fields import MEASURES, Totals
from tango_core.domain.money import digits
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.caveats import NO_ORDERS, left_out_notes
from tango_core.store.bulk import CHUNK, fetch_rows
from tango_core.store.customers import customers_named, profiles, with_key
from tango_core.store.database import check_deadline
from tango_core.store.documents import lookup_form
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, orders, products
from tango_core.workspace.filters.table import Column, FilterTable
from tango_core.workspace.models.filters import FieldType

# The id field whose things a field's values name.
NAMING = {"product": "product_id", "customer": "customer_id"} | {
    field: field for field in ("customer_id", "order_id")
}
_IDS = {"product_id": products.c.key, "customer_id": customers.c.key, "order_id": orders.c.number}


class ShopTable(FilterTable):
    description: str

    def __init__(self, snapshot: Snapshot, ids: list[int] | range | None = None) -> None:
        """With `ids`, only those orders, customers or products."""
        super().__init__()
        self._snapshot, self._ids = snapshot, ids
        if snapshot.shown_email("@") is None:
            self.fields = {name: kind for name, kind in self.fields.items() if name != "email"}

    def narrowed(self, places: Numbers) -> tuple[Self, Numbers]:
        if len(places) > CHUNK:
            return self, places
        ids = np.unique(self.keys[places])
        kept = np.flatnonzero(np.isin(self.keys, ids, kind="table"))
        return type(self)(self._snapshot, ids.tolist()), np.searchsorted(kept, places)

    def ids(self, field: str, numbers: Numbers) -> Column:
        """`numbers` are the stored rows' own."""

        def lookup(wanted: list[int]) -> list[str]:
            number = _IDS[field].table.c.id
            among = number.in_(wanted) if len(wanted) <= CHUNK else number.between(wanted[0], wanted[-1])
            query = select(number, _IDS[field]).where(among)
            found = dict[int, str](fetch_rows(self._snapshot.connection, query))
            return [found.get(each, "") for each in wanted]

        return Column("text", numbers, is_id=True, lookup=lookup)

    def names_of(self, ids: Column) -> Column:
        def lookup(wanted: list[int]) -> list[str]:
            found = profiles(self._snapshot.connection, wanted)
            return [found[each].name if each in found else "" for each in wanted]

        return Column("text", ids.values, lookup=lookup)

    def numbers_named(self, field: str, text: str) -> Sequence[int]:
        """For a field of `NAMING`, looked up as the other tools do."""
        connection = self._snapshot.connection
        if field == "product":
            return [row.id for row in products_named(self._snapshot, text)]
        if field == "customer":
            return customers_named(connection, text)
        of_orders = select(orders.c.id).where(orders.c.lookup == lookup_form(text))
        return connection.scalars(of_orders if field == "order_id" else with_key(text)).all()

    def cells(self, query: Select[*tuple[Any, ...]], id_column: ColumnElement[int]) -> Iterator[Any]:
        """Row after row, without holding them all."""
        connection = self._snapshot.connection
        check_deadline(connection)
        with connection.execute(query.where(self._among_mine(id_column))) as result:
            batches = iter(lambda: result.cursor.fetchmany(CHUNK), [])
            yield from chain.from_iterable(chain.from_iterable(batches))

    def _among_mine(self, id_column: ColumnElement[int]) -> ColumnElement[bool]:
        if isinstance(self._ids, range):
            return id_column.between(self._ids.start, self._ids.stop - 1)
        return true() if self._ids is None else id_column.in_(self._ids)

    def money(self, minor: Any) -> Column:
        return Column("money", np.asarray(minor, np.float64), scale=10 ** digits(self._snapshot.currency))

    def figure(self, sums: Totals, name: str) -> Column:
        """A measure, unknown wherever a report's is."""
        measure = MEASURES[name]
        if measure.type == "money":
            return self.money(sums[name]).only(np.array(not measure.needs or sums[measure.needs]))
        if measure.type == "quantity":
            return quantities(np.rint(sums[name] * MILLIONTHS))
        return Column("number", sums[name].astype(float))

    def all_time(self, sums: Totals, name: str) -> Column:
        """From sums by id. Where no order at all has a price, an unsold row has no zero."""
        extent = self._snapshot.extent
        lacks_prices = MEASURES[name].type == "money" and 0 < extent.unpriced == extent.counted
        return (
            self.figure(sums, name).take(self.keys).only(np.array(extent.documents > 0 and not lacks_prices))
        )


def quantities(millionths: Any) -> Column:
    return Column("number", np.asarray(millionths, np.float64), scale=MILLIONTHS)


def typed(kind: FieldType, names: str) -> dict[str, FieldType]:
    return dict.fromkeys(names.split(), kind)


def all_time_notes(snapshot: Snapshot) -> Iterator[str]:
    yield "Sales figures here are for all time." if snapshot.order_days else NO_ORDERS
    yield from left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced)


def not_goods_note() -> str:
    kind = reply_field("kind")
    return f"Some matches, such as postage, are not goods. For best sellers, add {kind} equals goods."
