"""The three tables of an export that hold the orders."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from sqlalchemy import select

from tango_core.accounts.coded import Coded, combined, distinct
from tango_core.domain.exported import COLUMNS
from tango_core.domain.money import is_in_currency
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import as_stated
from tango_core.domain.rates import Rates
from tango_core.domain.records import SIMULATED
from tango_core.exports.cells import Cells, Columns, from_micros, major, named
from tango_core.store.bulk import Row, chunks, fetch_rows
from tango_core.store.documents import Document, read_documents
from tango_core.store.expressions import among_ids
from tango_core.store.order_story import Event, Story
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, items, order_lines, orders, products

_AT_A_TIME = 10_000
_LINE = (*order_lines.c.keys(), "returned_at")
_EVENT = COLUMNS["order_events"][2:]
_FIGURES = {"gross_sales": "gross", "discounts": "discounts", "returns": "returns"}


def order_tables(snapshot: Snapshot) -> Iterator[tuple[str, Columns]]:
    connection, sold = snapshot.connection, _sold_items(snapshot)
    ids = connection.scalars(select(orders.c.id).order_by(orders.c.day, orders.c.id)).all()
    for chunk in chunks(ids, _AT_A_TIME):
        documents = list(read_documents(connection, chunk).values())
        order = _columns(orders.c.keys(), [each.orders[0] for each in documents])
        lines, events, refunded = zip(*map(_parts, documents), strict=True)
        order |= {
            "order_id": order["number"],
            # Exported stock already allows for a simulated order, so it must not come back as one.
            "platform": order["platform"].map(lambda name: f"{name}-order" if name == SIMULATED else name),
            "date": order["placed_at"],
            "refunded": combined(major, distinct(refunded), order["currency"]),
            "lines": distinct(map(len, lines)),
            "events": distinct(map(len, events)),
        }
        yield "order_lines", _lines(_with_orders(_LINE, lines, order), sold)
        yield "order_events", _events(_with_orders(_EVENT, events, order))
        yield "orders", _orders(snapshot, order)


def _columns(names: Sequence[str], rows: Sequence[Row]) -> dict[str, Coded[Any]]:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return dict(zip(names, map(distinct, columns), strict=True))


def _with_orders(names: Sequence[str], parts: Sequence[Sequence[Row]], order: Columns) -> Columns:
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    own = _columns(names, [row for rows in parts for row in rows])
    return own | {
        x: order[x].take(owners) for x in ("order_id", "platform", "placed_at", "currency", "priced")
    }


def _sold_items(snapshot: Snapshot) -> dict[int, Cells]:
    keys = ["", *snapshot.connection.scalars(select(products.c.key).order_by(products.c.id))]
    product_of_item = snapshot.products.product_of_item.tolist()
    rows = snapshot.connection.execute(select(items).where(items.c.id < len(product_of_item))).mappings()
    return {
        row["id"]: {**row, "ships": bool(row["ships"]), "product_id": keys[product_of_item[row["id"]]]}
        for row in rows
    }


def _orders(snapshot: Snapshot, order: Columns) -> Columns:
    buyers = select(customers.c.id, customers.c.key).where(
        among_ids(customers.c.id, order["customer_id"].values)
    )
    keys: dict[int, str] = dict(fetch_rows(snapshot.connection, buyers))
    rate = combined(
        lambda *stated: _rate(snapshot.rates, *stated), order["currency"], order["day"], order["rate"]
    )
    return {
        **order,
        **{
            x: combined(major, order[x], order["currency"], order["priced"])
            for x in ("shipping", "tax", "total")
        },
        "currency": order["currency"].map(named),
        "customer": order["buyer_name"],
        "customer_id": order["customer_id"].map(lambda number: keys.get(number, "")),
        "rate": rate,
        "rate_currency": rate.map(lambda found: found and snapshot.currency),
    }


def _rate(rates: Rates, currency: str, day: int, stated: str) -> float | None:
    """The one that its figures were converted at, whoever gave it."""
    return None if is_in_currency(currency, rates.currency) else rates.of(currency, day_from(day), stated)


def _lines(line: Columns, sold: dict[int, Cells]) -> Columns:
    item = line["item_id"].map(sold.__getitem__)
    return {
        **{name: item.map(itemgetter(name)) for name in (*items.c.keys(), "product_id")},
        **line,
        **{name: combined(major, line[x], line["currency"], line["priced"]) for name, x in _FIGURES.items()},
        **{name: line[name].map(from_micros) for name in ("unit_price", "compare_at")},
        "date": line["placed_at"],
        "quantity": line["quantity"].map(as_stated),
        "written_off": line["written_off"].map(lambda units: units and as_stated(units)),
    }


def _events(event: Columns) -> Columns:
    amounts = {
        name: combined(major, event[name], event["currency"]) for name in ("amount", "shipping", "tax")
    }
    return {**event, **amounts}


def _parts(document: Document) -> tuple[list[Row], list[Row], int]:
    """Its lines as `_LINE`, its events as `_EVENT`, and what has been refunded."""
    nothing = (None,) * 4
    events: list[Row] = [
        ("payment", at, amount, state, method, None, None, *nothing)
        for _, _, state, method, at, amount in document.payments
    ]
    events += [
        ("fulfilment", at, None, stage, *shipment, *nothing)
        for _, _, stage, at, *shipment in document.fulfilments
    ]
    if not document.refunds:
        return [(*line, None) for line in document.lines], events, 0
    story = Story(document)
    later = [event.with_figures() | {"returned_at": event.refund["at"]} for event in story.later_lines]
    lines = sorted([*story.lines, *later], key=itemgetter("position"))
    refunds = [row for each in story.events if not each.line for row in _refund_events(each, lines)]
    return (
        [tuple(map(line.get, _LINE)) for line in lines],
        [*(tuple(map(each.get, _EVENT)) for each in refunds), *events],
        story.refunded_later,
    )


def _refund_events(happened: Event, lines: list[Cells]) -> Iterator[Cells]:
    refund = happened.refund
    event = {"event": "refund", "date": refund["at"], "amount": refund["amount"]}
    if not refund["itemised"]:
        yield event
        return
    yield event | {"state": "itemised", "shipping": -refund["shipping"], "tax": -refund["tax"]}
    numbers = {line["item_id"]: number for number, line in reversed(list(enumerate(lines, 1)))}
    for each in happened.moved:
        returned = {"line": numbers[each["item_id"]], "quantity": as_stated(-each["units"])}
        yield event | returned | {"event": "refund_line", "amount": each["returns"]}
