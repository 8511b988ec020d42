"""The built-in log: a count of each product, in one place or in several."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tango_core.catalog.lookup import ProductRow, one_product, plainest_name
from tango_core.changes.models import ProductUpdate, UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.replies import Reply
from tango_core.domain.text import caseless, counted, one_line, some_of
from tango_core.store.journal import Begin
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.applying import Applier, Plan, as_query
from tango_core.workspace.desk import Desk

NAME = "stock_count"
KEY_FIELDS = ["sku", "location"]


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
    times = {key: max(_local(each["at"]) for each in counts) for key, counts in by_product.items()}
    outdated = [key for key, at in times.items() if (rows[key].stock_at or "") > at.isoformat("T", "seconds")]
    updates = [
        as_query(ProductUpdate, {"sku": key, "stock": totals[key]}) for key in totals.keys() - outdated
    ]
    updates.sort(key=lambda each: each.sku)
    newer = (
        f"The shop has a newer count of {counted(len(outdated), 'product')}, left as it is: "
        f"{some_of(rows[key].name for key in outdated)}. With `counted_now`, this one takes its place."
    )
    if not updates:
        raise BadRequest(f"Nothing was changed. {newer if outdated else 'The count is empty.'}")

    def make(begin: Begin) -> Reply:
        with begin() as change:
            # A count may be longer than one call of `update_products` is.
            reply = update_products(snapshot, change, UpdateQuery.model_construct(products=updates), times)
            change.summary = f"Applied a stock count of {counted(len(updates), 'product')}"
        reply.notes.append(
            "A counted product's stock is now the sum of its locations here. The others are as they were."
        )
        reply.notes += [newer] * bool(outdated)
        return reply

    return Plan(f"Set the stock of {counted(len(updates), 'product')}.", make)


def _total(product: ProductRow, counts: list[dict[str, Any]]) -> int:
    places = {caseless(one_line(each.get("location", ""))) for each in counts}
    if len(places) < len(counts) or (len(counts) > 1 and "" in places):
        raise BadRequest(
            f"Nothing was changed: {product.name} has counts that may overlap, such as one with no location "
            "beside one with a location. Retract one, or append it again with its location."
        )
    return sum(each["quantity"] for each in counts)


def _local(at: str) -> datetime:
    return datetime.fromisoformat(at).astimezone().replace(tzinfo=None)


APPLIER = Applier("edit", _plan)
