"""Finds the documents whose sale another order already counts, and makes them part of that order.

They are a return or exchange from a file of its own, a table's or an app's copy of a platform's order, a
Stripe payment, and a statement's rows. Each stays stored as stated, so the order of imports cannot matter
and an undo needs nothing more.

- A return or exchange that quotes an order is part of the latest one with that number and those goods, on its
  own day. Without prices, it is worth what the goods sold for.
- The same return in two files, or in a table and a platform's refund, is one. The refund of a cancelled order
  takes off nothing, and a full refund after a return takes the rest.
- A table's order is a platform's if it has its number and day, and its email, goods or total.
- A Stripe payment is part of the order with its payment id or number, or with its amount and its email or
  name within three days, or with its amount within ten minutes. The order gains any refund that only Stripe
  knows.
- An order in a marketplace's report and in its statements counts on the day it was placed, and the
  statements' refunds on theirs. One that only a statement has is dated when it was posted.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from tango_core.domain.order_numbers import as_written
from tango_core.domain.outlines import (
    Goods,
    Outline,
    comes_back_from,
    is_copy_of,
    is_table,
    repeats_as_refunded,
    same_person,
)
from tango_core.domain.payments import STRIPE
from tango_core.domain.records import (
    RETURNS,
    SIMULATED,
    TABLE,
    TABLE_RETURNS,
    VOID_STATUSES,
    Item,
    Lookalikes,
)
from tango_core.domain.reused_numbers import on_the_same_day
from tango_core.store.bulk import chunks, fetch_rows
from tango_core.store.cost_joins import join_costs
from tango_core.store.credit_notes import orders_credited
from tango_core.store.documents import Document, read_documents, rewrite_documents
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.later_events import add_refunds, add_returns
from tango_core.store.order_story import Story
from tango_core.store.outlines import read_items, read_outlines, reuses_numbers
from tango_core.store.paid_orders import paid_orders
from tango_core.store.people import join_people
from tango_core.store.relayed_orders import relayed_orders
from tango_core.store.statements import add_paid_back, add_posted, posted_to_orders, refunds_on_statements
from tango_core.store.tables import order_lines, orders, refunds

DUPLICATE = "duplicate"
_STATED_STATUS = func.coalesce(orders.c.stated_status, orders.c.status)
_HAS_RETURN = (
    select(order_lines).where(order_lines.c.order_id == orders.c.id, order_lines.c.units < 0).exists()
)


class _Parts(NamedTuple):
    """The order that each document is part of, by id."""

    returns: dict[int, int]
    copies: dict[int, int]
    payments: dict[int, int]
    posted: dict[int, int]


def join_duplicates(change: Change, answer: Lookalikes | None = None, may_ask: bool = False) -> None:
    """After orders have come or gone. With `may_ask`, what the data cannot decide stops the change."""
    connection = change.connection
    items = read_items(connection)
    parts = _Parts({}, {}, {}, dict(posted_to_orders(connection)))
    restarts = cache(lambda: reuses_numbers(connection))
    for group in _sharing_a_number(connection, items):
        _relate([each for each in group if each.id not in parts.posted], parts, restarts)
    parts.copies.update(relayed_orders(connection, {each for part in parts for each in part}))
    parts.payments.update(paid_orders(change, {*parts.returns, *parts.copies}, answer, may_ask))
    for note, credited in orders_credited(connection, items, {*parts.returns, *parts.copies}).items():
        order_id = parts.payments.get(credited) or parts.copies.get(credited, credited)
        if order_id not in parts.returns:
            parts.returns[note] = parts.payments.get(order_id, order_id)
    _mark(change, {each for part in parts for each in part})
    join_costs(change, {follower: order_id for part in parts for follower, order_id in part.items()})
    _add_to_orders(change, parts, items)
    join_people(change)


def _sharing_a_number(connection: Connection, items: Mapping[int, Item]) -> Iterator[list[Outline]]:
    """Those of a number that a table has used, oldest first."""
    shared = select(orders.c.lookup).group_by(orders.c.lookup).having(func.count() > 1)
    shared = shared.having(func.count().filter(orders.c.platform.startswith(TABLE)) > 0)
    goes_back = _HAS_RETURN | (orders.c.payment_status == "refunded")
    rows = select(orders.c.lookup, orders.c.id, orders.c.platform, orders.c.number, goes_back).where(
        orders.c.lookup.in_(shared),
        orders.c.platform.not_in([STRIPE, SIMULATED]),
        _STATED_STATUS != DUPLICATE,
    )
    rows = rows.order_by(
        orders.c.lookup, orders.c.day, orders.c.placed_at, orders.c.number, orders.c.platform
    )
    by_number = (list(group) for _, group in groupby(fetch_rows(connection, rows), lambda row: row[0]))
    # Sales of one table that only share their number have nothing to do with each other.
    wanted = (
        order_id
        for group in by_number
        if any(row[4] for row in group) or len({(row[2], as_written(row[3])) for row in group}) > 1
        for _, order_id, *_ in group
    )
    for _, group in groupby(read_outlines(connection, wanted, items), lambda each: each[0].value("lookup")):
        yield [outline for _, outline in group]


def _relate(group: list[Outline], parts: _Parts, restarts: Callable[[], bool]) -> None:
    of_platforms = [each for each in group if not is_table(each.platform) and RETURNS not in each.platform]
    # Of one day's documents, a sale comes before what goes back from it.
    sales = {each: Goods(line.item for line in each.lines if line.units > 0) for each in of_platforms}
    in_turn = sorted(group, key=lambda each: (each.day, bool(each.brought_back), not each.sells))
    tables = [each for each in in_turn if is_table(each.platform)]
    parts.copies.update(_spelt_twice(tables))
    for each in tables:
        if each.id in parts.copies:
            continue
        fitting = [
            sale
            for sale, held in (sales.items() if each.brought_back or each.is_refunded else ())
            if _may_belong(each, sale) and _goes_back(each, sale, held, restarts)
        ]
        if fitting:
            sale = max(fitting, key=lambda sale: (_channel(sale) == _channel(each), sale.day))
            parts.returns[each.id] = sale.id
            sales[sale].add(line.item for line in each.lines)
        elif each.platform == TABLE and (
            order := next((x for x in of_platforms if is_copy_of(each, x)), None)
        ):
            parts.copies[each.id] = order.id
        else:
            sales[each] = Goods(line.item for line in each.lines if line.units > 0)


def _spelt_twice(tables: list[Outline]) -> Iterator[tuple[int, int]]:
    """Earlier formats stored an order again once it had lost its zeros. The later import counts."""
    for old in tables if len({as_written(each.number) for each in tables}) > 1 else ():
        later = [
            each
            for each in tables
            if each.change_id > old.change_id and as_written(each.number) != as_written(old.number)
        ]
        if new := on_the_same_day(old, later):
            yield old.id, new.id


def _channel(outline: Outline) -> str:
    return outline.platform.replace(RETURNS, "")


def _may_belong(later: Outline, sale: Outline) -> bool:
    """A table that names no channel may return the sale of any."""
    is_its_channel = later.platform in (TABLE, TABLE_RETURNS) or _channel(later) == _channel(sale)
    return is_its_channel and (later.currency == sale.currency or later.total is None)


def _goes_back(later: Outline, sale: Outline, held: Goods, restarts: Callable[[], bool]) -> bool:
    if not is_table(sale.platform) and is_copy_of(later, sale) and not later.brought_back:
        return False
    if repeats_as_refunded(later, sale):
        return bool(same_person(later.person, sale.person)) or not restarts()
    # A return may be made under another name, which tells only where numbers are used again.
    nameless = replace(later, person=later.person._replace(name=""))
    return comes_back_from(later, sale, held) or (
        not later.sells and comes_back_from(nameless, sale, held) and not restarts()
    )


def _mark(change: Change, duplicates: set[int]) -> None:
    connection = change.connection
    marked = set(connection.scalars(select(orders.c.id).where(orders.c.stated_status.is_not(None))))
    for ids, values in (
        (duplicates - marked, {"stated_status": orders.c.status, "status": DUPLICATE}),
        (marked - duplicates, {"stated_status": None, "status": orders.c.stated_status}),
    ):
        if ids:
            connection.execute(update(orders).where(among(orders.c.id, ids)).values(values))
            change.order_ids.extend(ids)
            change.customer_ids.update(
                connection.scalars(select(orders.c.customer_id).where(among(orders.c.id, ids)))
            )


def _add_to_orders(change: Change, parts: _Parts, items: Mapping[int, Item]) -> None:
    connection = change.connection
    has_refund = select(refunds).where(refunds.c.order_id == orders.c.id).exists()
    with_news = select(orders.c.id).where(orders.c.stated_status.is_not(None), has_refund | _HAS_RETURN)
    news = set(connection.scalars(with_news))
    followers: defaultdict[int, list[int]] = defaultdict(list)
    for part in parts:
        for follower, order_id in part.items():
            if follower in news or part is parts.posted:
                followers[order_id].append(follower)
    added_to = connection.scalars(select(orders.c.id).where(orders.c.as_stated.is_not(None)))
    paid_back = refunds_on_statements(connection)
    for chunk in chunks(sorted({*followers, *added_to, *paid_back})):
        stored = read_documents(connection, chunk)
        others = read_documents(connection, [each for order_id in chunk for each in followers[order_id]])
        joined = [
            document.added_to(
                _joined(
                    document,
                    [others[x].as_stated() for x in followers[order_id]],
                    paid_back[order_id],
                    parts,
                    items,
                )
            )
            for order_id, document in stored.items()
        ]
        changed = [each for each in joined if each != stored[each.value("id")]]
        rewrite_documents(connection, changed)
        change.order_ids.extend(each.value("id") for each in changed)


def _joined(
    order: Document,
    followers: Sequence[Document],
    paid_back: Mapping[int, int],
    parts: _Parts,
    items: Mapping[int, Item],
) -> Document:
    stated = order.as_stated()
    live = [Story(each) for each in followers if each.value("status") not in VOID_STATUSES]
    if not (live or paid_back) or stated.value("status") in VOID_STATUSES:
        return stated
    story = Story(stated)
    add_posted(story, [each for each in live if each.order["id"] in parts.posted], items)
    for later in live:
        if later.order["id"] in parts.returns:
            add_returns(story, later, items)
    for part in (parts.copies, parts.payments):
        same = [
            each
            for each in live
            if each.order["id"] in part and each.order["currency"] == story.order["currency"]
        ]
        add_refunds(story, same, items)
    add_paid_back(story, paid_back, items)
    return story.document()
