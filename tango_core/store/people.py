"""Makes one customer of a person whom one source knows by an id and another only by their email."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, Table, func, literal, select

from tango_core.domain.identity import BY_EMAIL, BY_NAME, email_key, stated_id
from tango_core.domain.order_numbers import without_zeros
from tango_core.domain.outlines import Person, same_person
from tango_core.domain.records import RETURNS
from tango_core.store.bulk import fetch_rows, update_rows
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.tables import contacts, customers, orders

_HAS_AN_ID = ~customers.c.key.startswith(BY_EMAIL) & ~customers.c.key.startswith(BY_NAME)


def join_people(change: Change) -> None:
    connection = change.connection
    same_as = _one_of_each([*_with_one_email(connection), *_with_zeros_lost(connection)])
    ids = _customer_ids(connection, {*same_as, *same_as.values()})
    moves = {ids[key]: ids[other] for key, other in same_as.items() if key in ids}
    for table in (orders, contacts):
        _move(change, table, moves)


def _with_one_email(connection: Connection) -> Iterator[list[str]]:
    """Where one source gives an email to several ids, as a till does to all walk-ins, it tells nobody."""
    keys: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for table, source in ((orders, orders.c.platform), (contacts, literal(""))):
        stated = func.coalesce(table.c.stated_customer, table.c.customer_id)
        known = select(table.c.email, source, customers.c.key).join_from(
            table, customers, customers.c.id == stated
        )
        for email, platform, key in fetch_rows(
            connection, known.where(table.c.email != "", _HAS_AN_ID).distinct()
        ):
            keys[email.casefold()][platform.replace(RETURNS, "")].add(key)
    for email, by_source in keys.items():
        if all(len(set(map(without_zeros, ids))) == 1 for ids in by_source.values()):
            yield [email_key(email), *(key for ids in by_source.values() for key in ids)]


def _with_zeros_lost(connection: Connection) -> Iterator[list[str]]:
    padded = connection.scalars(select(customers.c.key).where(customers.c.key >= "0", customers.c.key < "1"))
    pairs = [[key, without_zeros(key)] for key in padded if key != without_zeros(key)]
    ids = _customer_ids(connection, [key for pair in pairs for key in pair])
    pairs = [pair for pair in pairs if pair[1] in ids]
    stated = func.coalesce(orders.c.stated_customer, orders.c.customer_id)
    seen = select(stated, func.max(orders.c.email), func.max(orders.c.buyer_name)).group_by(stated)
    rows = fetch_rows(connection, seen.where(among(stated, ids.values()))) if pairs else ()
    people = {number: Person("", email, name) for number, email, name in rows}
    for pair in pairs:
        if same_person(*(people.get(ids[key], Person()) for key in pair)) is not False:
            yield pair


def _one_of_each(groups: Iterable[list[str]]) -> dict[str, str]:
    """For each key that is not its person's, that one: their first id."""
    same_as: dict[str, str] = {}

    def theirs(key: str) -> str:
        while key in same_as:
            key = same_as[key]
        return key

    for group in groups:
        first, *others = sorted(set(map(theirs, group)), key=lambda key: (not stated_id(key), key))
        same_as |= dict.fromkeys(others, first)
    return {key: theirs(key) for key in same_as}


def _customer_ids(connection: Connection, keys: Iterable[str]) -> dict[str, int]:
    return dict(
        fetch_rows(connection, select(customers.c.key, customers.c.id).where(among(customers.c.key, keys)))
    )


def _move(change: Change, table: Table, moves: dict[int, int]) -> None:
    rows = select(table.c.id, table.c.customer_id, table.c.stated_customer).where(
        table.c.stated_customer.is_not(None) | among(table.c.customer_id, moves)
    )
    changed = []
    for row_id, current, kept in fetch_rows(change.connection, rows):
        stated: int = current if kept is None else kept
        if (customer := moves.get(stated, stated)) != current:
            changed.append((customer, None if customer == stated else stated, row_id))
            change.customer_ids.update((current, customer))
    update_rows(change.connection, table, ["customer_id", "stated_customer"], changed)
    if table is orders:
        change.order_ids.extend(row_id for *_, row_id in changed)
