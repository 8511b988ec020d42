"""What a customers export says of people, who need not have ordered."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from tango_core.domain.identity import customer_key
from tango_core.domain.records import Customer
from tango_core.store.customers import CustomerIds, latest_contact
from tango_core.store.journal import Change
from tango_core.store.tables import contacts, customers

_FACTS = ("name", "email", "city", "region", "country")


def add_contacts(change: Change, people: Sequence[Customer]) -> None:
    """Rows are only added. The newest by the export's date holds, so an older export changes nothing."""
    keyed = [(key, each) for each in people if (key := customer_key(each.buyer))]
    if not keyed:
        return
    ids = CustomerIds(change.connection)
    ids.learn(key for key, _ in keyed)
    rows = [
        {name: getattr(each.buyer, name) for name in _FACTS}
        | {
            "customer_id": ids.by_key[key],
            "at": each.observed_at.isoformat("T", "seconds"),
            "change_id": change.id,
        }
        for key, each in keyed
    ]
    change.connection.execute(insert(contacts), rows)
    change.customer_ids.update(ids.by_key[key] for key, _ in keyed)


def latest_contacts(connection: Connection) -> Iterator[Row[*tuple[Any, ...]]]:
    chosen = (
        select(customers.c.key, contacts)
        .select_from(customers)
        .join(contacts, contacts.c.id == latest_contact())
    )
    return iter(connection.execute(chosen.order_by(customers.c.key)))
