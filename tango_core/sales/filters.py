"""Turns a report's filters into a selection from the ledger."""

from collections.abc import Collection
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from tango_core.catalog.lookup import items_of, no_such, products_named, sharing_notes
from tango_core.domain.countries import country_code, country_name
from tango_core.domain.periods import Period
from tango_core.domain.text import fold
from tango_core.sales.dimensions import PRODUCT_COLUMNS
from tango_core.sales.models.report import SalesFilters, SalesQuery
from tango_core.store.bulk import fetch_rows
from tango_core.store.customers import customers_named
from tango_core.store.ledger.columns import LABELS
from tango_core.store.ledger.labels import labels_of
from tango_core.store.ledger.scanning import Selection
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

BY_LINE = (
    "Only the matching lines of each order count, with their share of its discount, shipping and tax. "
    "An order counts once in each group it has a line in."
)


class Filtered:
    def __init__(self, snapshot: Snapshot, query: SalesQuery) -> None:
        self._snapshot = snapshot
        self.notes: list[str] = []
        self.echo = SalesFilters(**query.model_dump(include=set(SalesFilters.model_fields)))
        given = {name: text for name, text in self.echo if text}
        masks = [self._items(name, given[name]) for name in ("product", *PRODUCT_COLUMNS) if name in given]
        self._chosen_items = reduce(np.logical_and, masks) if masks else None
        self._where = {name: self._labels(name, given[name]) for name in LABELS if name in given}
        if query.customer:
            self._where["customer"] = self._customers(query.customer)
        if masks:
            self.notes.append(BY_LINE)

    def during(self, period: Period) -> Selection:
        return Selection(period, self._chosen_items, self._where)

    def _items(self, name: str, text: str) -> NDArray[np.bool_]:
        if name == "product":
            found = products_named(self._snapshot, text)
            self.notes += sharing_notes(text, found)
            return items_of(self._snapshot, [row.id for row in found])
        texts: dict[int, str] = dict(
            fetch_rows(
                self._snapshot.connection,
                select(products.c.id, PRODUCT_COLUMNS[name]).order_by(products.c.id),
            )
        )
        return items_of(self._snapshot, self._matching(name, text, texts))

    def _labels(self, name: str, text: str) -> Collection[int]:
        texts = labels_of(self._snapshot.connection, name)
        if name == "country":
            texts = {number: country_name(code) for number, code in texts.items()}
            text = country_name(country_code(text)) or text
        return self._matching(name, text, texts)

    def _matching(self, name: str, text: str, texts: dict[int, str]) -> list[int]:
        known, wanted = set(texts.values()) - {""}, fold(text)
        alike = {spelling for spelling in known if fold(spelling) == wanted}
        if not alike:
            self.notes.append(no_such(name.replace("_", " "), text, sorted(known)))
        return [number for number, spelling in texts.items() if spelling in alike]

    def _customers(self, text: str) -> Collection[int]:
        found = customers_named(self._snapshot.connection, text)
        if not found:
            self.notes.append(
                "No customer has that id, email or whole name. `find_orders` takes part of a name."
            )
        elif len(found) > 1:
            self.notes.append(f"{len(found):,} customers have that name, and all count. An id picks one.")
        return found
