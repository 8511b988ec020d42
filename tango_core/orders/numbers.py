"""Which orders a number means. One that a shop has used again is told apart by day: `1 (2026-02-03)`."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, func, select

from tango_core.domain.order_numbers import as_written
from tango_core.store.documents import lookup_form
from tango_core.store.tables import orders

Numbered = Row[*tuple[Any, ...]]
_WITH_A_DAY = "% (____-__-__%)"
_again = orders.alias("again")
_USES_IT_AGAIN = (
    select(_again.c.id)
    .where(_again.c.lookup == orders.c.lookup, _again.c.platform == orders.c.platform)
    .where(_again.c.number.like(_WITH_A_DAY), _again.c.status != "duplicate")
    .correlate(orders)
)
_AND_ITS_DAY = orders.c.number + " (" + func.substr(orders.c.placed_at, 1, 10)
# Only the later orders of a number are stored with their day, and the bare number means them all.
SHOWN_NUMBER = case(
    (orders.c.number.like(_WITH_A_DAY) | ~_USES_IT_AGAIN.exists(), orders.c.number),
    (_USES_IT_AGAIN.where(_again.c.number == _AND_ITS_DAY + ")").exists(), _AND_ITS_DAY + " 1)"),
    else_=_AND_ITS_DAY + ")",
).label("shown_number")


def numbered_where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Numbered]:
    columns = orders.c.id, orders.c.platform, orders.c.number, orders.c.status, SHOWN_NUMBER
    chosen = select(*columns).where(*conditions)
    return list(connection.execute(chosen.order_by(orders.c.day, orders.c.id)))


def orders_numbered(connection: Connection, name: str, *conditions: ColumnElement[bool]) -> list[Numbered]:
    """Oldest first. A duplicate, or a number with other leading zeros, is meant only if no other fits."""
    bare = as_written(name := name.strip())
    found = numbered_where(connection, orders.c.lookup == lookup_form(name), *conditions)
    if bare != name:
        found = [row for row in found if row.shown_number.endswith(name.removeprefix(bare))]
    found = without_duplicates(found)
    if bare == name and has_a_day(found):
        return found
    return [row for row in found if as_typed(row.shown_number) == as_typed(name)] or found


def full_name(order: Numbered) -> str:
    return f"{order.platform}:{order.shown_number}"


def has_a_day(found: list[Numbered]) -> bool:
    return any(row.shown_number != as_written(row.shown_number) for row in found)


def without_duplicates(found: list[Numbered]) -> list[Numbered]:
    return [row for row in found if row.status != "duplicate"] or found


def as_typed(number: str) -> str:
    """Without case or "#", and with its leading zeros."""
    return number.strip().lstrip("#").casefold()
