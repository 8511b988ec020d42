"""Opens, resolves and lists escalations. They are a record in Tango: nobody is messaged."""

from datetime import datetime

from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.text import one_line
from tango_core.fulfillment.judging import Judge
from tango_core.fulfillment.models import (
    Escalated,
    Escalation,
    Escalations,
    NewEscalation,
    Resolution,
    Resolved,
)
from tango_core.fulfillment.naming import order_named
from tango_core.store.documents import lookup_form
from tango_core.store.escalations import (
    EscalationRow,
    OrderName,
    close_escalation,
    open_escalation,
    read_escalations,
)
from tango_core.store.journal import Begin, Change
from tango_core.store.snapshot import Snapshot


def create_escalation(snapshot: Snapshot, begin: Begin, query: NewEscalation) -> Escalated:
    judge, order = Judge(snapshot), order_named(snapshot, query.order_id)
    verdict = judge.verdict(order)
    if earlier := open_escalations(snapshot, order.name).get(order.name):
        notes = ["It was escalated already, so nothing was added.", verdict.diagnosis]
        return Escalated(**judge.header(notes), created=False, change_id=None, escalation=earlier)
    if verdict.flag is None:
        raise NotAllowed(f"Escalation blocked: order {order.row.number} is not flagged. {verdict.diagnosis}")
    with begin() as change:
        reason = one_line(query.reason or verdict.diagnosis)
        open_escalation(change, order.name, verdict.flag.cause, reason, datetime.now())
        change.affects_products = False
        change.summary = f"Escalated order {order.row.number}"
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
    found = [row for row in rows if lookup_form(query.order_id) == lookup_form(shown(row).id)]
    if not found:
        name = order_named(snapshot, query.order_id).name
        found = [row for row in rows if (row.platform, row.number) == name]
    if not found:
        raise BadRequest(
            f"Order {query.order_id} has no open escalation. `tango orders escalations` lists them."
        )
    close_escalation(change, found[0], one_line(query.note), datetime.now())
    change.affects_products = False
    change.summary = f"Resolved the escalation of order {found[0].number}"
    closed = read_escalations(snapshot.connection, (found[0].platform, found[0].number))[-1]
    notes = ["The order stays flagged for as long as its data shows the fault."]
    return Resolved(**snapshot.header(notes), change_id=change.id, escalation=shown(closed))


def list_escalations(snapshot: Snapshot) -> Escalations:
    """Open ones first, then the newest."""
    rows = sorted(
        read_escalations(snapshot.connection), key=lambda row: (row.resolved_by is not None, -row.id)
    )
    return Escalations(**snapshot.header(), escalations=[shown(row) for row in rows])


def open_escalations(snapshot: Snapshot, order: OrderName | None = None) -> dict[OrderName, Escalation]:
    rows = read_escalations(snapshot.connection, order)
    return {(row.platform, row.number): shown(row) for row in rows if row.resolved_by is None}


def shown(row: EscalationRow) -> Escalation:
    return Escalation(
        id=f"ESC-{row.id:04}",
        order_id=row.number,
        status="open" if row.resolved_by is None else "resolved",
        cause=row.cause,
        reason=row.reason or None,
        created_at=row.at,
        created_by=row.actor,
        resolved_at=row.resolved_at,
        resolution=row.resolution,
    )
