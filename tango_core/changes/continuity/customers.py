"""Whether a list of customers is this shop's."""

from collections.abc import Sequence

from sqlalchemy import select

from tango_core.domain.records import Buyer
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import contacts, orders


def doubt_about_customers(snapshot: Snapshot, people: Sequence[Buyer]) -> str | None:
    """Most of one side must be in the other: a list has people who never ordered, and may be a part."""
    emails = select(orders.c.email).union(select(contacts.c.email))
    known = {email.casefold() for email in snapshot.connection.scalars(emails) if email}
    listed = {person.email.casefold() for person in people if person.email}
    if 2 * len(known & listed) > min(len(known), len(listed)):
        return None
    return "Few of the people in it are the shop's customers."
