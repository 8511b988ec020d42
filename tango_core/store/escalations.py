"""Escalations of orders. An order has at most one that is open."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, inspect, select, update

from tango_core.store.journal import Change
from tango_core.store.shop_settings import read_setting, write_setting
from tango_core.store.tables import changes, escalations

EscalationRow = Row[*tuple[Any, ...]]
# An order's platform and number.
OrderName = tuple[str, str]
# Starts the summary of a change that opens one. Once that is undone, only the journal knows of it.
OPENED = "Escalated order "
_SKIPPED = "escalation ids skipped"


def read_escalations(connection: Connection, order: OrderName | None = None) -> list[EscalationRow]:
    """Oldest first."""
    chosen = select(escalations).order_by(escalations.c.id)
    if order:
        chosen = chosen.where(escalations.c.platform == order[0], escalations.c.number == order[1])
    return list(connection.execute(chosen))


def escalations_given(connection: Connection) -> int:
    """How many ids have been given out, undone ones included. The shop may be of any format."""
    if not inspect(connection).has_table(escalations.name):
        return 0
    undone = select(func.count()).where(
        changes.c.kind == "escalation", changes.c.summary.startswith(OPENED), changes.c.undone_by.is_not(None)
    )
    counts = (select(func.count()).select_from(escalations), undone)
    return sum(connection.execute(count).scalar_one() for count in counts) + _skipped(connection)


def skip_escalations_to(change: Change, given: int) -> None:
    """A restored shop must not give out again the ids that it gave after the backup was made."""
    if (more := given - escalations_given(change.connection)) > 0:
        affects_products = change.affects_products
        write_setting(change, _SKIPPED, _skipped(change.connection) + more)
        change.affects_products = affects_products


def open_escalation(change: Change, order: OrderName, cause: str, reason: str, at: datetime) -> None:
    row = {"id": escalations_given(change.connection) + 1, "platform": order[0], "number": order[1]}
    row |= {"cause": cause, "reason": reason, "at": _text(at), "actor": change.actor, "change_id": change.id}
    change.connection.execute(insert(escalations), row)
    change.subjects.add(_subject(order))


def close_escalation(change: Change, escalation: EscalationRow, note: str, at: datetime) -> None:
    closed = {"resolved_at": _text(at), "resolution": note, "resolved_by": change.id}
    change.connection.execute(update(escalations).where(escalations.c.id == escalation.id).values(closed))
    change.subjects.add(_subject((escalation.platform, escalation.number)))


def redate_escalation(connection: Connection, escalation: EscalationRow, at: datetime) -> None:
    connection.execute(update(escalations).where(escalations.c.id == escalation.id).values(at=_text(at)))


def take_back_escalating(connection: Connection, change_id: int) -> None:
    connection.execute(delete(escalations).where(escalations.c.change_id == change_id))
    reopened = dict.fromkeys(("resolved_at", "resolution", "resolved_by"))
    connection.execute(update(escalations).where(escalations.c.resolved_by == change_id).values(reopened))


def _skipped(connection: Connection) -> int:
    return int(read_setting(connection, _SKIPPED) or 0)


def _subject(order: OrderName) -> str:
    return f"order {order[0]} {order[1]}"


def _text(time: datetime) -> str:
    return time.isoformat("T", "seconds")
