"""The built-in log: a count of each product, in one place or in several.

Deliveries since a count are added to it. A product is left alone if the shop has a newer count of it, or if a
delivery came between its first entry and its last entry or amendment. `counted_now` overrules both.
"""

import sys
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, one_product, plainest_name
from tango_core.changes.models import ProductUpdate, UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.replies import Reply
from tango_core.domain.stock import Dated, Sale, local_time, stock_from
from tango_core.domain.text import caseless, clip, counted, one_line, some_of
from tango_core.store.journal import Begin
from tango_core.store.purchases import deliveries_by_product
from tango_core.store.snapshot import Snapshot
from tango_core.store.sold_items import sales_around
from tango_core.store.tables import products
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.draft_changes import Applier, Plan, as_query

NAME = "stock_count"
KEY_FIELDS = ["sku", "location"]
NOT_APPLIED = "Nothing was changed. "
_MOST_MOVES = 5
_WHOLE_STOCK = "Stock becomes the sum of a product's locations here, plus deliveries and less sales since."


def with_product(call: CallContext, data: dict[str, Any]) -> dict[str, Any]:
    """One spelling for each product, so that two people's counts of it meet in a merge."""
    row = one_product(call.snapshot, call.words.meant("product", data["sku"].strip()))
    return data | {
        "sku": plainest_name(call.snapshot, row),
        "name": row.name,
        "quantity": exact(data["quantity"]),
    }


class _Count:
    """Of one product, in all its locations. Times are local text, as the shop's own are."""

    def __init__(self, product: ProductRow, entries: list[dict[str, Any]], deliveries: list[Dated]) -> None:
        self.product, self.total = product, _total(product, [each["data"] for each in entries])
        self.at = max(_local(each["at"]) for each in entries)
        # An amendment may correct a slip or be a second count, so the count may be from then too.
        first = min(_local(each["at"]) for each in entries)
        last = max(_local(each.get("amended_at", each["at"])) for each in entries)
        self.is_overtaken = (product.stock_at or "") > first or any(
            first < each.at <= last for each in deliveries
        )
        self._deliveries = deliveries
        self.sales: list[Sale] = []

    @property
    def stock(self) -> float:
        # The count will be recorded after every delivery so far.
        return stock_from(Dated(self.at, sys.maxsize, self.total), self._deliveries, self.sales).units

    def __str__(self) -> str:
        before = "unknown" if self.product.stock is None else quantity_text(self.product.stock)
        text = f"{clip(self.product.name, 60)} from {before} to {quantity_text(self.stock)}"
        if self.stock == self.total:
            return text
        since = "delivered" if self.stock > self.total else "sold"
        return f"{text} ({quantity_text(self.total)} counted, the rest {since} since)"


def _plan(snapshot: Snapshot, entries: Iterable[dict[str, Any]]) -> Plan:
    every = _by_product(snapshot, entries)
    counts, notes = [each for each in every if not each.is_overtaken], []
    if overtaken := [each.product.name for each in every if each.is_overtaken]:
        notes.append(
            "Left as it is, since the shop has a newer count, or had a delivery while it was being counted "
            f"or amended: {some_of(overtaken)}. Applying with `counted_now`, in place of this, sets it too."
        )
    if not counts:
        raise BadRequest(NOT_APPLIED + (notes[0] if notes else "The count is empty."))
    updates = [as_query(ProductUpdate, {"sku": each.product.key, "stock": each.total}) for each in counts]

    def make(begin: Begin) -> Reply:
        times = {each.product.key: datetime.fromisoformat(each.at) for each in counts}
        with begin() as change:
            # A count may be longer than one call of `update_products` is.
            reply = update_products(snapshot, change, UpdateQuery.model_construct(products=updates), times)
            change.summary = f"Applied a stock count of {counted(len(updates), 'product')}"
        return reply

    largest = sorted(counts, key=lambda each: -abs(each.stock - (each.product.stock or 0)))[:_MOST_MOVES]
    moves = "; ".join(map(str, largest))
    effect = f"Set the stock of {counted(len(updates), 'product')}. The largest changes: {moves}."
    return Plan(effect, make, [_WHOLE_STOCK, *notes])


def _by_product(snapshot: Snapshot, entries: Iterable[dict[str, Any]]) -> list[_Count]:
    found: dict[str, tuple[ProductRow, list[dict[str, Any]]]] = {}
    for entry in entries:
        row = one_product(snapshot, entry["data"]["sku"])
        found.setdefault(row.key, (row, []))[1].append(entry)
    identities = snapshot.connection.execute(select(*products.c["key", "sku", "name", "parts"])).all()
    delivered, _ = deliveries_by_product(snapshot.connection, snapshot.rates, identities)
    counts = {found[key][0].id: _Count(*found[key], delivered.get(key, [])) for key in sorted(found)}
    product_of_item = snapshot.products.product_of_item.tolist()
    of_item = {item: counts[product] for item, product in enumerate(product_of_item) if product in counts}
    counted_at = [(item, each.at) for item, each in of_item.items()]
    for item, sales in sales_around(snapshot.connection, counted_at).items():
        of_item[item].sales += [sale for sale in sales if not sale.is_from_amazon]
    return list(counts.values())


def _total(product: ProductRow, counts: list[dict[str, Any]]) -> float:
    places = {caseless(one_line(each.get("location", ""))) for each in counts}
    if len(places) < len(counts) or (len(counts) > 1 and "" in places):
        raise BadRequest(
            f"{NOT_APPLIED}{product.name} has counts that may overlap, such as one with no location "
            "beside one with a location. Retract one, or append it again with its location."
        )
    return exact(sum(each["quantity"] for each in counts))


def _local(at: str) -> str:
    return local_time(datetime.fromisoformat(at))


APPLIER = Applier("edit", _plan)
