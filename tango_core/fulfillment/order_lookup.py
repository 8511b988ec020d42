"""Finds the one order that a merchant or a model means."""

import re

from tango_core.domain.advice import FIND_ORDERS, to_callers
from tango_core.domain.errors import BadRequest
from tango_core.domain.order_numbers import as_written
from tango_core.domain.records import RETURNS
from tango_core.domain.text import some_of
from tango_core.fulfillment.facts import OrderFacts, read_facts
from tango_core.orders.numbers import (
    Numbered,
    as_typed,
    full_name,
    has_a_day,
    numbered_where,
    orders_numbered,
    without_duplicates,
)
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders

# A year of monthly sheets.
_MOST_CHOICES = 12


def order_named(snapshot: Snapshot, name: str) -> OrderFacts:
    """By number, by `platform:number`, by the platform's id, or by the digits of a number like `SO-1042`."""
    connection, (platform, _, number) = snapshot.connection, name.partition(":")
    found = (
        orders_numbered(connection, name)
        or orders_numbered(connection, number, orders.c.platform == platform)
        or numbered_where(connection, orders.c.source_id == name)
        or _with_digits(snapshot, as_typed(name))
    )
    found = without_duplicates(_without_returns(found))
    if not has_a_day(found):
        found = [row for row in found if name in (row.number, f"{row.platform}:{row.number}")] or found
    if not found:
        raise BadRequest(
            f"There is no order '{name}'. {FIND_ORDERS} looks one up by "
            f"customer{to_callers(', product or date')}."
        )
    if len(found) > 1:
        is_one_platform = len({row.platform for row in found}) == 1
        names = (row.shown_number if is_one_platform else full_name(row) for row in found)
        raise BadRequest(f"'{name}' fits several orders. Give one of: {some_of(names, _MOST_CHOICES)}.")
    return next(read_facts(snapshot, [found[0].id]))


def unique_name(snapshot: Snapshot, order: OrderFacts) -> str:
    """Its number, with its platform if that number could mean another order."""
    meant = _without_returns(orders_numbered(snapshot.connection, order.number))
    return order.number if [row.id for row in meant] == [order.row.id] else full_name(order.row)


def _with_digits(snapshot: Snapshot, digits: str) -> list[Numbered]:
    if not re.fullmatch("[0-9]{3,}", digits):
        return []
    alike = numbered_where(snapshot.connection, orders.c.number.contains(digits))
    return [row for row in alike if re.sub(r"\D", "", as_written(row.number)) == digits]


def _without_returns(found: list[Numbered]) -> list[Numbered]:
    """A return that quotes its sale's number is not what is meant."""
    return [row for row in found if RETURNS not in row.platform] or found
