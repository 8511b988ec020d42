"""What the shop's own tables share. Their SQL is fixed: conditions are tested on the arrays that it gives."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Self, cast

import numpy as np
from sqlalchemy import ColumnElement, Select, true

from tango_core.domain.countries import country_name
from tango_core.domain.money import digits
from tango_core.domain.quantities import MILLIONTHS
from tango_core.sales.caveats import NO_ORDERS, left_out_notes
from tango_core.store.arrays import Numbers
from tango_core.store.bulk import CHUNK
from tango_core.store.database import check_deadline
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.filters.table import Column, Flags, Table, Use
from tango_core.workspace.models.filters import FieldType


class ShopTable(Table):
    description: str

    def __init__(self, snapshot: Snapshot, ids: list[int] | range | None = None) -> None:
        """With `ids`, only those orders, customers or products."""
        super().__init__()
        self._snapshot, self._ids = snapshot, ids
        if snapshot.shown_email("@") is None:
            self.fields = {name: kind for name, kind in self.fields.items() if name != "email"}

    def narrowed(self, keys: Numbers) -> Self:
        return self if len(keys) > CHUNK else type(self)(self._snapshot, self._ids_in(keys))

    def _ids_in(self, keys: Numbers) -> list[int]:
        return cast(list[int], keys.tolist())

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


def quantities(millionths: Any) -> Column:
    return Column("number", np.asarray(millionths, np.float64), scale=MILLIONTHS)


def country_names(codes: Column) -> Column:
    return codes._replace(labels=[code and country_name(code) for code in codes.labels])


def typed(kind: FieldType, names: str) -> dict[str, FieldType]:
    return dict.fromkeys(names.split(), kind)


def all_time_notes(snapshot: Snapshot) -> Iterator[str]:
    yield "Sales figures here are for all time." if snapshot.order_days else NO_ORDERS
    yield from left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced)


def has_prices(snapshot: Snapshot, orders: Numbers, unpriced: Numbers) -> Flags:
    """For rows with these counts of orders. Where no order at all has a price, an unsold row has no zero."""
    extent = snapshot.extent
    is_known = snapshot.order_days is not None and not 0 < extent.unpriced == extent.counted
    return np.where(is_known, (unpriced == 0) | (unpriced < orders), False)


def not_goods_notes(table: Table, use: Use) -> Iterator[str]:
    if "kind" not in use.tested and set(table.column("kind").among(use.rows)) - {"goods"}:
        yield "Some matches, such as postage, are not goods. For best sellers, add `kind` equals goods."
