"""The built-in log: a count of each product, in one place or in several."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, one_product, plainest_name
from tango_core.changes.models import ProductUpdate, UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.replies import Reply
from tango_core.domain.text import caseless, clip, counted, one_line, some_of
from tango_core.store.journal import Begin
from tango_core.store.purchases import delivered_stock
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products
from tango_core.workspace.applying import Applier, Plan, as_query
from tango_core.workspace.desk import Desk

NAME = "stock_count"
KEY_FIELDS = ["sku", "location"]
NOT_APPLIED = "Nothing was changed. "
_MOST_MOVES = 5
_WHOLE_STOCK = "A counted product's stock becomes the sum of its locations here, plus any later delivery."


def with_product(desk: Desk, data: dict[str, Any]) -> dict[str, Any]:
    """One spelling for each product, so that two people's counts of it meet in a merge."""
    row = one_product(desk.snapshot, desk.words.meant("product", data["sku"].strip()))
    return data | {
        "sku": plainest_name(desk.snapshot, row),
        "name": row.name,
        "quantity": int(data["quantity"]),
    }


def _plan(snapshot: Snapshot, entries: Iterable[dict[str, Any]]) -> Plan:
    rows: dict[str, ProductRow] = {}
    by_product: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for entry in entries:
        row = one_product(snapshot, entry["data"]["sku"])
        rows[row.key] = row
        by_product[row.key].append(entry)
    totals = {key: _total(rows[key], [each["data"] for each in counts]) for key, counts in by_product.items()}
    times = {key: sorted(_local(each["at"]) for each in counts) for key, counts in by_product.items()}
    overtaken = _overtaken(snapshot, rows, times)
    updates = [
        as_query(ProductUpdate, {"sku": key, "stock": totals[key]})
        for key in sorted(totals)
        if key not in overtaken
    ]
    notes = [
        "Left as it is, since the shop has a newer count or had a delivery between its counts: "
        f"{some_of(rows[key].name for key in overtaken)}. Applying with `counted_now`, in place of this, "
        "sets it too."
    ] * bool(overtaken)
    if not updates:
        raise BadRequest(NOT_APPLIED + (notes[0] if notes else "The count is empty."))

    def make(begin: Begin) -> Reply:
        with begin() as change:
            # A count may be longer than one call of `update_products` is.
            query = UpdateQuery.model_construct(products=updates)
            reply = update_products(snapshot, change, query, {key: each[-1] for key, each in times.items()})
            change.summary = f"Applied a stock count of {counted(len(updates), 'product')}"
        return reply

    by_change = sorted(
        (each.sku for each in updates), key=lambda key: -abs(totals[key] - (rows[key].stock or 0))
    )
    moves = [_move(rows[key], totals[key]) for key in by_change[:_MOST_MOVES]]
    effect = f"Set the stock of {counted(len(updates), 'product')}. The largest changes: {'; '.join(moves)}."
    return Plan(effect, make, [_WHOLE_STOCK, *notes])


def _move(product: ProductRow, count: int) -> str:
    before = "unknown" if product.stock is None else f"{product.stock:,}"
    return f"{clip(product.name, 60)} from {before} to {count:,}"


def _overtaken(
    snapshot: Snapshot, rows: dict[str, ProductRow], times: dict[str, list[datetime]]
) -> list[str]:
    """The products whose stock may have moved in a way that their counts cannot be placed around."""
    every = select(products.c.key, products.c.sku, products.c.name)
    delivered = delivered_stock(snapshot.connection, snapshot.connection.execute(every).all())
    found = []
    for key, moments in times.items():
        first, last = (moment.isoformat("T", "seconds") for moment in (moments[0], moments[-1]))
        if (rows[key].stock_at or "") > first or any(
            first < each.at <= last for each in delivered.get(key, ())
        ):
            found.append(key)
    return found


def _total(product: ProductRow, counts: list[dict[str, Any]]) -> int:
    places = {caseless(one_line(each.get("location", ""))) for each in counts}
    if len(places) < len(counts) or (len(counts) > 1 and "" in places):
        raise BadRequest(
            f"{NOT_APPLIED}{product.name} has counts that may overlap, such as one with no location "
            "beside one with a location. Retract one, or append it again with its location."
        )
    return sum(each["quantity"] for each in counts)


def _local(at: str) -> datetime:
    return datetime.fromisoformat(at).astimezone().replace(tzinfo=None)


APPLIER = Applier("edit", _plan)
