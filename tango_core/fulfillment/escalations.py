"""Opens, resolves and lists escalations. They are a record in Tango: nobody is messaged.

The order is checked again inside the transaction that writes one. A unique index allows an order one open
escalation, so a second request, from any process, gets the first one back.
"""

from datetime import datetime

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.text import one_line
from tango_core.fulfillment.models import (
    Escalated,
    Escalation,
    Escalations,
    NewEscalation,
    Resolution,
    Resolved,
)
from tango_core.fulfillment.order_lookup import order_named
from tango_core.fulfillment.stuck_rules import Judge
from tango_core.orders.numbers import as_typed, numbered_where
from tango_core.store.documents import lookup_form
from tango_core.store.escalations import (
    OPENED,
    EscalationRow,
    OrderName,
    close_escalation,
    open_escalation,
    read_escalations,
)
from tango_core.store.journal import Begin, Change
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders


def create_escalation(snapshot: Snapshot, begin: Begin, query: NewEscalation) -> Escalated:
    judge, order = Judge(snapshot), order_named(snapshot, query.order_id)
    verdict = judge.verdict(order)
    if earlier := open_escalations(snapshot, order.name).get(order.name):
        notes = ["It was escalated already, so nothing was added.", verdict.diagnosis]
        return Escalated(**judge.header(notes), created=False, change_id=None, escalation=earlier)
    if verdict.flag is None:
        raise NotAllowed(f"Escalation blocked: order {order.number} is not flagged. {verdict.diagnosis}")
    with begin() as change:
        reason = one_line(query.reason or verdict.diagnosis)
        open_escalation(change, order.name, verdict.flag.cause, reason, datetime.now())
        change.affects_products = False
        change.summary = OPENED + order.number
    return Escalated(
        **judge.header(
            [f"This is recorded in Tango, which tells nobody. Next step: {verdict.flag.next_step}"]
        ),
        created=True,
        change_id=change.id,
        escalation=open_escalations(snapshot, order.name)[order.name],
    )


def resolve_escalation(snapshot: Snapshot, change: Change, query: Resolution) -> Resolved:
    """`order_id` may be the escalation's own id, which also reaches one whose order is gone."""
    rows = [row for row in read_escalations(snapshot.connection) if row.resolved_by is None]
    found = [row for row in rows if as_typed(query.order_id) == as_typed(_id(row))]
    if not found:
        name = order_named(snapshot, query.order_id).name
        found = [row for row in rows if (row.platform, row.number) == name]
    if not found:
        raise BadRequest(
            f"Order {query.order_id} has no open escalation. `tango orders escalations` lists them."
        )
    close_escalation(change, found[0], one_line(query.note), datetime.now())
    change.affects_products = False
    closed = shown(snapshot, read_escalations(snapshot.connection, (found[0].platform, found[0].number))[-1])
    change.summary = f"Resolved the escalation of order {closed.order_id}"
    notes = ["The order stays flagged for as long as its data shows the fault."]
    return Resolved(**snapshot.header(notes), change_id=change.id, escalation=closed)


def list_escalations(snapshot: Snapshot) -> Escalations:
    """Open ones first, then the newest."""
    rows = sorted(
        read_escalations(snapshot.connection), key=lambda row: (row.resolved_by is not None, -row.id)
    )
    return Escalations(**snapshot.header(), escalations=[shown(snapshot, row) for row in rows])


def open_escalations(snapshot: Snapshot, order: OrderName | None = None) -> dict[OrderName, Escalation]:
    rows = read_escalations(snapshot.connection, order)
    return {(row.platform, row.number): shown(snapshot, row) for row in rows if row.resolved_by is None}


def _id(row: EscalationRow) -> str:
    return f"ESC-{row.id:04}"


def shown(snapshot: Snapshot, row: EscalationRow) -> Escalation:
    its_order = numbered_where(
        snapshot.connection,
        orders.c.lookup == lookup_form(row.number),
        orders.c.platform == row.platform,
        orders.c.number == row.number,
    )
    return Escalation(
        id=_id(row),
        order_id=its_order[0].shown_number if its_order else row.number,
        status="open" if row.resolved_by is None else "resolved",
        cause=row.cause,
        reason=row.reason or None,
        created_at=row.at,
        created_by=row.actor,
        resolved_at=row.resolved_at,
        resolution=row.resolution,
    )
