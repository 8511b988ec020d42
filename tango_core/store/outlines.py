"""Reads the outlines of stored documents, as their sources stated them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, func, select

from tango_core.domain.identity import stated_id
from tango_core.domain.outlines import Outline, Person, Sold
from tango_core.domain.periods import day_from
from tango_core.domain.records import RETURNS, TABLE, Item
from tango_core.store.bulk import chunks, fetch_rows
from tango_core.store.documents import Document, read_documents
from tango_core.store.expressions import among
from tango_core.store.order_story import is_later
from tango_core.store.tables import customers, items, order_lines, orders


def read_items(connection: Connection) -> dict[int, Item]:
    return {
        row[0]: Item._make((*row[1:6], bool(row[6]), *row[7:]))
        for row in fetch_rows(connection, select(items))
    }


def customer_keys(connection: Connection, documents: Iterable[Document]) -> dict[int, str]:
    wanted = among(customers.c.id, {each.value("customer_id") for each in documents})
    return dict(fetch_rows(connection, select(customers.c.id, customers.c.key).where(wanted)))


def read_outlines(
    connection: Connection, order_ids: Iterable[int], item_of: Mapping[int, Item]
) -> Iterator[tuple[Document, Outline]]:
    for chunk in chunks(order_ids):
        documents = [each.as_stated() for each in read_documents(connection, chunk).values()]
        keys = customer_keys(connection, documents)
        yield from ((x, outline_of(x, item_of, keys.get(x.value("customer_id"), ""))) for x in documents)


def outline_of(document: Document, item_of: Mapping[int, Item], customer_key: str) -> Outline:
    value: Any = document.value
    own = [
        Sold(item_of[item], -abs(quantity) if (price or 0) < 0 else quantity, price and abs(price))
        for _, _, item, quantity, price, units, *_ in document.lines
        if not is_later(quantity, price, units)
    ]
    return Outline(
        value("id"),
        value("platform"),
        value("number"),
        day_from(value("day")),
        Person(stated_id(customer_key), value("email"), value("buyer_name")),
        own,
        value("payment_status") == "refunded",
        value("currency"),
        value("total") if value("priced") else None,
        value("change_id"),
    )


def reuses_numbers(connection: Connection) -> bool:
    """Whether two sales of a table have one number."""
    returns = select(order_lines).where(order_lines.c.order_id == orders.c.id, order_lines.c.units < 0)
    sales = (
        select(orders.c.lookup)
        .where(orders.c.platform.startswith(TABLE), ~orders.c.platform.contains(RETURNS))
        .where(orders.c.payment_status != "refunded", ~returns.exists())
        .group_by(orders.c.lookup, orders.c.platform)
    )
    return connection.scalar(sales.having(func.count() > 1).limit(1)) is not None
