"""A customer's latest order gives their name and country, and a customers export what that leaves blank."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    case,
    cast,
    delete,
    func,
    select,
)

from tango_core.domain.identity import BY_EMAIL, customer_label, email_key
from tango_core.domain.records import COUNTED_STATUSES
from tango_core.domain.text import fold
from tango_core.store.bulk import CHUNK, chunks, fetch_rows, insert_rows, next_id, update_rows
from tango_core.store.expressions import among
from tango_core.store.tables import contacts, customer_countries, customers, orders

GUEST = 0

_APART = "\x01"


def _turn(*parts: ColumnElement[Any]) -> ColumnElement[str]:
    """Text that sorts as its parts do, and ends in the id. So one pass finds the first and the latest."""
    texts = [part if isinstance(part.type, Text) else cast(part, Text) for part in (*parts, orders.c.id)]
    return reduce(lambda head, part: head + _APART + part, texts)


_FIRST = func.min(
    _turn(orders.c.placed_at, func.length(orders.c.number) + 10**4, orders.c.number, orders.c.platform)
).filter(orders.c.status.in_(COUNTED_STATUSES))
# An order that names a country outranks a later one that does not.
_NAMES_A_COUNTRY = case((orders.c.country == "", "0"), else_="1")
_LATEST = func.max(
    _turn(_NAMES_A_COUNTRY, orders.c.placed_at, orders.c.number, orders.c.platform, orders.c.country)
).filter(orders.c.status != "duplicate")


def latest_contact() -> ColumnElement[int]:
    """The id of one, for the row of `customers` in the query around it."""
    each = contacts.alias()
    newest = (
        select(each.c.id)
        .where(each.c.customer_id == customers.c.id)
        .order_by(each.c.at.desc(), each.c.id.desc())
    )
    return newest.limit(1).correlate(customers).scalar_subquery()


def _either(ordered: ColumnElement[str], listed: ColumnElement[str]) -> ColumnElement[str]:
    """Null only if there is neither an order nor a contact."""
    return func.coalesce(func.nullif(ordered, ""), listed, ordered)


_LISTED_IN = select(contacts.c.country).where(contacts.c.id == latest_contact()).scalar_subquery()


class Profile(NamedTuple):
    key: str
    name: str
    email: str
    city: str
    region: str
    country: str


class CustomerIds:
    """Numbers for customer keys, adding those that are new."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._next = next_id(connection, customers)
        self._none_stored = self._next == 1
        self.by_key = {"": GUEST}

    def learn(self, keys: Iterable[str]) -> None:
        known = self.by_key
        unseen = dict.fromkeys([key for key in keys if key not in known])
        if not self._none_stored:
            stored = select(customers.c.key, customers.c.id).where(among(customers.c.key, unseen))
            known.update(fetch_rows(self._connection, stored))
        new = {
            key: number for number, key in enumerate([key for key in unseen if key not in known], self._next)
        }
        insert_rows(self._connection, customers, [(number, key) for key, number in new.items()])
        known.update(new)
        self._next += len(new)


def profiles(connection: Connection, customer_ids: Iterable[int]) -> dict[int, Profile]:
    details = [_either(orders.c.buyer_name, contacts.c.name)]
    details += [_either(orders.c[name], contacts.c[name]) for name in ("email", "city", "region", "country")]
    query = (
        select(customers.c.id, customers.c.key, *details)
        .outerjoin(orders, orders.c.id == customers.c.latest_order)
        .outerjoin(contacts, contacts.c.id == latest_contact())
        .where(customers.c.country.is_not(None))
    )
    return {
        number: Profile(key, customer_label(name, key), *rest)
        for chunk in chunks(customer_ids)
        for number, key, name, *rest in fetch_rows(connection, query.where(customers.c.id.in_(chunk)))
    }


def with_key(text: str) -> Select[int]:
    """The customer with that id or email, or with the label that replies show for one without a name."""
    bare = text.removeprefix("Customer ")
    named = select(customers.c.id).where(customers.c.key.in_([bare, BY_EMAIL + bare, email_key(bare)]))
    # Their orders may have joined those under another id.
    moved = (
        select(orders.c.customer_id)
        .where(orders.c.stated_customer == customers.c.id)
        .correlate(customers)
        .limit(1)
    )
    theirs = case((customers.c.country.is_(None), moved.scalar_subquery()), else_=customers.c.id)
    return named.with_only_columns(func.coalesce(theirs, customers.c.id))


def customers_named(connection: Connection, text: str) -> Sequence[int]:
    """By id or email, else by the whole name or email on any of their orders."""
    written = (orders.c.buyer_search == fold(text)) | (func.lower(orders.c.email) == text.lower())
    on_orders = select(orders.c.customer_id).where(written, orders.c.customer_id != GUEST).distinct()
    return connection.scalars(with_key(text)).all() or connection.scalars(on_orders).all()


def refresh_customers(connection: Connection, customer_ids: Collection[int]) -> list[int]:
    """Gives the orders that have become a customer's first, or are so no longer."""
    totals: Counter[str | None] = Counter(dict(connection.execute(select(customer_countries)).all()))
    before = totals.copy()
    moved: list[int | None] = []
    derived = customers.c.first_order, customers.c.latest_order, customers.c.country
    for chunk in chunks(sorted({*customer_ids} - {GUEST}), 10 * CHUNK):
        ends = select(orders.c.customer_id, _FIRST, _LATEST).where(among(orders.c.customer_id, chunk))
        found = {row[0]: row[1:] for row in fetch_rows(connection, ends.group_by(orders.c.customer_id))}
        stored = select(customers.c.id, _LISTED_IN, *derived).where(among(customers.c.id, chunk))
        changed = []
        for row in fetch_rows(connection, stored):
            if (now := _derived(row[1], *found.get(row[0], (None, None)))) != row[2:]:
                changed.append((*now, row[0]))
                moved += (now[0], row[2]) if now[0] != row[2] else ()
                totals[row[4]] -= 1
                totals[now[2]] += 1
        update_rows(connection, customers, [each.name for each in derived], changed)
    # A null country marks a customer with no order or contact left.
    del totals[None]
    if totals != before:
        connection.execute(delete(customer_countries))
        insert_rows(connection, customer_countries, [each for each in totals.items() if each[1]])
    return list(filter(None, moved))


def _derived(listed_in: str | None, first: str | None, latest: str | None) -> tuple[Any, ...]:
    first_order = first and int(first.rpartition(_APART)[2])
    if not latest:
        return first_order, None, listed_in
    _, country, latest_order = latest.rsplit(_APART, 2)
    return first_order, int(latest_order), country or listed_in or ""
