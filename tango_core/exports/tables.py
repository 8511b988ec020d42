"""A shop as the rows of `domain.exported.COLUMNS`. Amounts are in major units."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from tango_core.domain.money import UNKNOWN_CURRENCY, digits
from tango_core.domain.quantities import as_stated
from tango_core.domain.records import SIMULATED
from tango_core.store.bulk import chunks, fetch_rows
from tango_core.store.contacts import latest_contacts
from tango_core.store.documents import Document, read_documents
from tango_core.store.order_story import Event, Story
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import lead_times, supplier_names
from tango_core.store.tables import customers, items, orders, products

Cells = dict[str, Any]
_BUYER = {"customer": "buyer_name", **{name: name for name in ("email", "city", "region", "country")}}


def rows_of(snapshot: Snapshot) -> Iterator[tuple[str, Cells]]:
    """Each with its table's name."""
    connection = snapshot.connection
    keys = [""]
    for row in connection.execute(select(products).order_by(products.c.id)).mappings():
        keys.append(row["key"])
        yield "products", _product(row, snapshot.currency)
    product_of_item = snapshot.products.product_of_item.tolist()
    sold = {
        row["id"]: {**row, "ships": bool(row["ships"]), "product_id": keys[product_of_item[row["id"]]]}
        for row in connection.execute(select(items).where(items.c.id < len(product_of_item))).mappings()
    }
    for chunk in chunks(connection.scalars(select(orders.c.id).order_by(orders.c.day, orders.c.id)).all()):
        documents = read_documents(connection, chunk).values()
        buyers = select(customers.c.id, customers.c.key).where(
            customers.c.id.in_({each.value("customer_id") for each in documents})
        )
        buyer_keys: dict[int, str] = dict(fetch_rows(connection, buyers))
        for document in documents:
            yield from _order(document, sold, buyer_keys.get(document.value("customer_id"), ""))
    for contact in latest_contacts(connection):
        yield (
            "customers",
            {**contact._mapping, "customer_id": contact.key, "customer": contact.name, "as_of": contact.at},
        )
    names = supplier_names(connection)
    for key, days in lead_times(connection).items():
        yield "suppliers", {"supplier": names.get(key, key), "lead_time_days": days}


def _product(row: Mapping[Any, Any], currency: str) -> Cells:
    return {
        **row,
        "product_id": row["key"],
        "price": _from_micros(row["price"]),
        "cost": _from_micros(row["cost"]),
        "currency": _named(currency),
        "stock": None if row["stock"] is None else as_stated(row["stock"]),
        # Dated by its count, the stock would lose the later sales again when it is imported.
        "stock_date": row["stock_until"],
        "published": bool(row["published"]),
        "price_is_last_sold": bool(row["price_is_last_sold"]),
        "in_catalogue": bool(row["listed"]),
        "title": row["family"] if row["listed"] else row["name"],
        "options": "\n".join(row["options"]) if row["listed"] else "",
        "tags": ", ".join(row["tags"]),
    }


def _order(document: Document, sold: Mapping[int, Cells], buyer_key: str) -> Iterator[tuple[str, Cells]]:
    story = Story(document)
    [order], *_, payments, steps = document.by_name()

    def major(minor: int | None) -> Decimal | None:
        return None if minor is None else Decimal(minor).scaleb(-digits(order["currency"]))

    # Exported stock already allows for a simulated order, so it must not come back as one.
    platform = f"{SIMULATED}-order" if order["platform"] == SIMULATED else order["platform"]
    name = {"order_id": order["number"], "platform": platform}
    later = [event.with_figures() | {"returned_at": event.refund["at"]} for event in story.later_lines]
    lines = sorted([*story.lines, *later], key=lambda line: line["position"])
    for line in lines:
        amounts = {"gross_sales": line["gross"], "discounts": line["discounts"], "returns": line["returns"]}
        yield (
            "order_lines",
            {
                **sold[line["item_id"]],
                **name,
                **{column: major(amount) if order["priced"] else None for column, amount in amounts.items()},
                "date": order["placed_at"],
                "quantity": as_stated(line["quantity"]),
                "unit_price": _from_micros(line["unit_price"]),
                "compare_at": _from_micros(line["compare_at"]),
                "returned_at": line.get("returned_at"),
            },
        )
    events = [
        *(row for each in story.events if not each.line for row in _refund_events(each, lines)),
        *({**each, "event": "payment", "state": each["status"], "via": each["method"]} for each in payments),
        *({**each, "event": "fulfilment", "state": each["stage"], "via": each["carrier"]} for each in steps),
    ]
    for event in events:
        amounts = {column: major(event.get(column)) for column in ("amount", "shipping", "tax")}
        yield "order_events", {**event, **name, **amounts, "date": event["at"]}
    yield (
        "orders",
        {
            **order,
            **name,
            **{column: order[stored] for column, stored in _BUYER.items()},
            **{
                column: major(order[column]) if order["priced"] else None
                for column in ("shipping", "tax", "total")
            },
            "date": order["placed_at"],
            "currency": _named(order["currency"]),
            "refunded": major(story.refunded_later),
            "customer_id": buyer_key,
            "lines": len(lines),
            "events": len(events),
        },
    )


def _refund_events(happened: Event, lines: list[Cells]) -> Iterator[Cells]:
    refund = happened.refund
    event = {"event": "refund", "at": refund["at"], "amount": refund["amount"]}
    if not refund["itemised"]:
        yield event
        return
    yield event | {"state": "itemised", "shipping": -refund["shipping"], "tax": -refund["tax"]}
    numbers = {line["item_id"]: number for number, line in reversed(list(enumerate(lines, 1)))}
    for each in happened.moved:
        returned = {
            "line": numbers[each["item_id"]],
            "quantity": as_stated(-each["units"]),
            "amount": each["returns"],
        }
        yield event | returned | {"event": "refund_line"}


def _named(currency: str) -> str:
    return "" if currency == UNKNOWN_CURRENCY else currency


def _from_micros(micros: int | None) -> Decimal | None:
    return None if micros is None else Decimal(micros).scaleb(-6).normalize()
