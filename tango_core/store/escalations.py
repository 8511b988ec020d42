"""Escalations of orders. An order has at most one that is open."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from tango_core.store.bulk import next_id
from tango_core.store.journal import Change
from tango_core.store.tables import escalations

EscalationRow = Row[*tuple[Any, ...]]
# An order's platform and number.
OrderName = tuple[str, str]


def read_escalations(connection: Connection, order: OrderName | None = None) -> list[EscalationRow]:
    """Oldest first."""
    chosen = select(escalations).order_by(escalations.c.id)
    if order:
        chosen = chosen.where(escalations.c.platform == order[0], escalations.c.number == order[1])
    return list(connection.execute(chosen))


def open_escalation(change: Change, order: OrderName, cause: str, reason: str, at: datetime) -> None:
    row = {"id": next_id(change.connection, escalations), "platform": order[0], "number": order[1]}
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


def _subject(order: OrderName) -> str:
    return f"order {order[0]} {order[1]}"


def _text(time: datetime) -> str:
    return time.isoformat("T", "seconds")
