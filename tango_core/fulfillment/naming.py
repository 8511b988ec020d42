"""Finds the one order that a merchant or a model means."""

import re

from sqlalchemy import ColumnElement, select

from tango_core.domain.errors import BadRequest
from tango_core.domain.records import RETURNS
from tango_core.domain.text import some_of
from tango_core.fulfillment.facts import AnyRow, OrderFacts, read_facts
from tango_core.store.documents import lookup_form
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders


def order_named(snapshot: Snapshot, name: str) -> OrderFacts:
    """By number, by `platform:number`, by the platform's id, or by the digits of a number like `SO-1042`."""

    def where(*conditions: ColumnElement[bool]) -> list[AnyRow]:
        columns = orders.c.id, orders.c.platform, orders.c.number, orders.c.lookup
        return list(snapshot.connection.execute(select(*columns).where(*conditions).order_by(orders.c.id)))

    plain, (platform, _, number) = lookup_form(name).strip(), name.partition(":")
    found = (
        where(orders.c.lookup == plain)
        or where(
            orders.c.lookup == lookup_form(number), orders.c.platform == platform, orders.c.number == number
        )
        or where(orders.c.source_id == name)
    )
    if not found and re.fullmatch("[0-9]{3,}", plain):
        found = [
            row for row in where(orders.c.lookup.contains(plain)) if re.sub(r"\D", "", row.lookup) == plain
        ]
    # A return that quotes its sale's number is not what is meant.
    found = [row for row in found if RETURNS not in row.platform] or found
    if len(found) > 1:
        found = [row for row in found if row.number == name] or found
    if not found:
        raise BadRequest(
            f"There is no order '{name}'. `find_orders` looks one up by customer, product or date."
        )
    if len(found) > 1:
        choice = some_of(f"{row.platform}:{row.number}" for row in found)
        raise BadRequest(f"'{name}' fits several orders. Give one of: {choice}.")
    return next(read_facts(snapshot, [found[0].id]))


def unique_name(snapshot: Snapshot, order: OrderFacts) -> str:
    """Its number, with its platform if another platform has that number too."""
    row = order.row
    alike = select(orders.c.platform).where(orders.c.lookup == row.lookup, orders.c.id != row.id)
    is_shared = any(RETURNS not in platform for platform in snapshot.connection.scalars(alike))
    return f"{row.platform}:{row.number}" if is_shared else str(row.number)
