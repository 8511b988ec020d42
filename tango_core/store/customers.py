"""A customer's latest order gives their name and country, and a customers export what that leaves blank."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, insert, select, update

from tango_core.domain.identity import BY_EMAIL, customer_label, email_key
from tango_core.domain.text import fold
from tango_core.store.bulk import chunks, fetch_rows, insert_rows, next_id
from tango_core.store.expressions import among
from tango_core.store.tables import contacts, customer_countries, customers, orders

GUEST = 0

# An order that names a country outranks a later one that does not.
_LATEST_ORDER = (
    select(orders.c.id)
    .where(orders.c.customer_id == customers.c.id, orders.c.status != "duplicate")
    .order_by(orders.c.country == "", orders.c.placed_at.desc(), orders.c.number.desc(), orders.c.platform)
    .limit(1)
    .scalar_subquery()
)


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


_ORDERED_IN = select(orders.c.country).where(orders.c.id == customers.c.latest_order).scalar_subquery()
_LISTED_IN = select(contacts.c.country).where(contacts.c.id == latest_contact()).scalar_subquery()
_ITS_COUNTRY = _either(_ORDERED_IN, _LISTED_IN)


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


def refresh_customers(connection: Connection, customer_ids: Collection[int]) -> None:
    totals: Counter[str] = Counter(dict(connection.execute(select(customer_countries)).all()))
    before = totals.copy()
    for chunk in chunks(sorted(customer_ids)):
        chosen = among(customers.c.id, chunk)
        by_country = select(customers.c.country, func.count()).where(chosen).group_by(customers.c.country)
        totals.subtract(dict(connection.execute(by_country).all()))
        connection.execute(update(customers).where(chosen).values(latest_order=_LATEST_ORDER))
        connection.execute(update(customers).where(chosen).values(country=_ITS_COUNTRY))
        totals.update(dict(connection.execute(by_country).all()))
    # A null country marks a customer with no order or contact left.
    rows = [
        {"country": name, "customers": count} for name, count in totals.items() if count and name is not None
    ]
    if totals != before:
        connection.execute(delete(customer_countries))
        if rows:
            connection.execute(insert(customer_countries), rows)
