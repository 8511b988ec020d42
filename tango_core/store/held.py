"""What a shop holds from a platform, for a sync to set against what the platform has."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from sys import intern

from sqlalchemy import ColumnElement, Connection, func, literal, select

from tango_core.domain.links import Held, held_order
from tango_core.domain.money import micros_per_minor
from tango_core.domain.periods import day_from
from tango_core.domain.records import COUNTED_STATUSES, GIFT_CARDS
from tango_core.domain.sales_by_day import Sale
from tango_core.domain.superseded_exports import GONE, synced_origin
from tango_core.store.bulk import Row, chunks, fetch_rows
from tango_core.store.documents import read_documents
from tango_core.store.journal import SYNCS
from tango_core.store.tables import items, listings, order_lines, orders, refund_lines, refunds

IS_SYNCED = orders.c.change_id.in_(SYNCS)


def read_held(connection: Connection, platform: str, with_exported: bool) -> Held:
    """An export's orders may have been deleted since, or be another shop's."""
    listed = select(listings.c.key, listings.c.facts["parent_id"].as_string()).where(
        listings.c.origin == synced_origin(platform), listings.c.facts[GONE].as_string().is_(None)
    )
    held = Held(products={key: parent or "" for key, parent in connection.execute(listed)})
    chosen = (orders.c.platform == platform) & (orders.c.source_id != "")
    dated, cards = cache(day_from), _gift_cards(connection)
    for row_id, source_id, number, currency, status, moved in _as_stated(
        connection, chosen if with_exported else chosen & IS_SYNCED
    ):
        step, counts = micros_per_minor(currency), status in COUNTED_STATUSES
        amounts = ((dated(day), (minor - cards[row_id, at]) * step) for at, (day, minor) in enumerate(moved))
        held.orders[source_id] = held_order(dated(moved[0][0]), status, len(moved) - 1)
        held.sales[source_id] = Sale(number, intern(currency), tuple(amounts) if counts else ())
    return held


def _as_stated(connection: Connection, chosen: ColumnElement[bool]) -> Iterator[Row]:
    """Each order ends with the day and amount of its total, and of each refund."""
    paid_back = defaultdict(list)
    of_orders = select(refunds.c.order_id, refunds.c.day, -refunds.c.amount).join(orders).where(chosen)
    for order_id, *moved in fetch_rows(connection, of_orders.order_by(*refunds.primary_key)):
        paid_back[order_id].append(moved)
    names = "id", "source_id", "number", "currency"
    status = func.coalesce(orders.c.stated_status, orders.c.status)
    own = select(*(orders.c[name] for name in names), status, orders.c.day, orders.c.total)
    for *row, day, total in connection.execute(own.where(chosen, orders.c.as_stated.is_(None))):
        yield *row, [(day, total), *paid_back.get(row[0], ())]
    added_to = connection.scalars(select(orders.c.id).where(chosen, orders.c.as_stated.is_not(None))).all()
    for chunk in chunks(added_to):
        for document in read_documents(connection, chunk).values():
            [order], _, refunded, *_ = document.as_stated().by_name()
            moved = [(order["day"], order["total"]), *((each["day"], -each["amount"]) for each in refunded)]
            yield *(order[name] for name in (*names, "status")), moved


def _gift_cards(connection: Connection) -> Counter[tuple[int, int]]:
    """Which are no sales. By order, and then 0 for the order itself, or its refund's turn from 1."""
    cards, sold, back = (
        select(items.c.id).where(items.c.category == GIFT_CARDS),
        order_lines.c,
        refund_lines.c,
    )
    found = Counter[tuple[int, int]]()
    if connection.scalar(cards.limit(1)):
        of_lines = select(sold.order_id, literal(0), sold.gross - sold.discounts).where(
            sold.item_id.in_(cards)
        )
        of_refunds = select(back.order_id, back.refund + 1, -back.returns).where(back.item_id.in_(cards))
        for order_id, turn, amount in connection.execute(of_lines.union_all(of_refunds)):
            found[order_id, turn] += amount
    return found
