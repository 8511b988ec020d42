"""The queue of orders that need someone."""

from collections.abc import Iterator

from sqlalchemy import func, select

from tango_core.domain.advice import OLD_ORDERS, PENDING_ORDERS, RESOLVE
from tango_core.domain.money import digits
from tango_core.domain.periods import Period, day_from, day_number
from tango_core.domain.records import UNPAID_STATUSES
from tango_core.domain.text import clip, counted, some_of
from tango_core.fulfillment.escalations import open_escalations
from tango_core.fulfillment.facts import SENT, OrderFacts, read_facts
from tango_core.fulfillment.models import Escalation, FlaggedOrder, FlaggedOrders, FlaggedQuery
from tango_core.fulfillment.order_lookup import unique_name
from tango_core.fulfillment.stuck_rules import CHECKED_STATUSES, Judge, Verdict
from tango_core.sales.caveats import NO_ORDERS
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import fulfilments, orders

_USUAL_ROWS = 25
_ERROR_LENGTH = 300
_HAS_STAGE = select(fulfilments).where(fulfilments.c.order_id == orders.c.id).exists()


def list_flagged_orders(snapshot: Snapshot, query: FlaggedQuery) -> FlaggedOrders:
    judge, escalated = Judge(snapshot), open_escalations(snapshot)
    period = Period() if query.include_old else judge.recent
    rows, rates, unpaid, by_day = [], [], 0, False
    for order in read_facts(snapshot, _candidates(judge, period)):
        verdict = judge.verdict(order)
        if verdict.flag:
            rows.append(_row(snapshot, order, verdict, escalated.pop(order.name, None)))
            rates.append(snapshot.rates.of(order.row.currency, day_from(order.row.day), order.row.rate))
            by_day |= order.row.placed_at.endswith("T00:00:00")
        else:
            unpaid += (
                order.payment == "pending"
                and verdict.stage.name == "unshipped"
                and not order.pays_on_delivery
            )
    # In the shop's currency.
    worth = {
        row.order_id: row.money_at_risk and row.money_at_risk * rate
        for row, rate in zip(rows, rates, strict=True)
        if rate
    }
    rows.sort(
        key=lambda row: (row.escalated, -(worth.get(row.order_id) or 0), -row.hours_overdue, row.order_id)
    )
    amounts = [amount for amount in worth.values() if amount is not None]
    ceilings = [row.order_id for row in rows if row.at_risk_is_ceiling and row.order_id in worth]

    unstated = _without_status(judge, period)
    can_tell = judge.marks_shipped and judge.count(period, "pending", *SENT) > unstated
    notes = [
        *_coverage_notes(judge, period, unstated),
        *(
            [f"Waiting for the customer's payment, and not flagged: {counted(unpaid, 'order')}."]
            if unpaid
            else []
        ),
        *(["The file gives days without times, so hours may be up to a day out."] if by_day else []),
        *_left_over_notes(len(rows) - len(amounts), ceilings, list(escalated.values())),
    ]
    pager = snapshot.pager(query, _USUAL_ROWS)
    page, paging = pager.take(rows[pager.window], len(rows))
    return FlaggedOrders(
        **judge.header(notes, pager.notes),
        **paging,
        thresholds=judge.thresholds,
        can_tell=can_tell,
        money_at_risk=round(sum(amounts), digits(snapshot.currency))
        if amounts or (can_tell and not rows)
        else None,
        at_risk_is_ceiling=bool(ceilings) or None,
        orders=page,
    )


def _candidates(judge: Judge, period: Period) -> list[int]:
    is_waiting = (orders.c.status == "pending") & (True if judge.marks_shipped else _HAS_STAGE)
    chosen = select(orders.c.id).where(
        orders.c.day >= day_number(period.start),
        orders.c.status.in_(CHECKED_STATUSES),
        is_waiting
        | (orders.c.status == "not_paid")
        | orders.c.payment_status.in_(UNPAID_STATUSES)
        | ((orders.c.status == "unknown") & _HAS_STAGE),
    )
    return list(judge.snapshot.connection.scalars(chosen.order_by(orders.c.id)))


def _without_status(judge: Judge, period: Period) -> int:
    """A refunded order has none either, but nobody waits for it."""
    if not judge.count(period, "unknown"):
        return 0
    unstated = select(func.count()).where(
        orders.c.day >= day_number(period.start),
        orders.c.status == "unknown",
        orders.c.payment_status != "refunded",
        ~_HAS_STAGE,
    )
    return judge.snapshot.connection.execute(unstated).scalar_one()


def _row(
    snapshot: Snapshot, order: OrderFacts, verdict: Verdict, escalation: Escalation | None
) -> FlaggedOrder:
    assert verdict.flag
    return FlaggedOrder(
        **dict(verdict.flag),
        order_id=unique_name(snapshot, order),
        customer_name=order.customer,
        placed_at=order.row.placed_at,
        stage=verdict.stage.name,
        hours_in_stage=verdict.hours,
        error_reason=clip(verdict.stage.error, _ERROR_LENGTH) or None,
        order_currency=None if order.row.currency == snapshot.currency else order.row.currency,
        escalated=escalation is not None,
        escalation_id=escalation.id if escalation else None,
    )


def _coverage_notes(judge: Judge, period: Period, unstated: int) -> Iterator[str]:
    if not judge.snapshot.order_days:
        yield NO_ORDERS
        return
    if not judge.marks_shipped:
        shipped, waiting = judge.count(Period(), *SENT), judge.count(Period(), "pending")
        yield (
            f"This shop {'seldom' if shipped else 'never'} marks orders shipped: {waiting:,} stand as "
            f"unshipped and {shipped:,} as shipped. So Tango cannot tell which are stuck, and raises no "
            f"alarm for that. If they really are all waiting, {PENDING_ORDERS} lists them."
        )
        return
    if judge.count(period, "pending") and not judge.count(Period(), *SENT):
        yield "No order is marked shipped. If this shop does not mark them, those flagged may have gone."
    if unstated:
        yield f"The source gives no status of shipping for {counted(unstated, 'order')}, so any may be stuck."
    if period.start == judge.recent.start and (old := judge.count(Period(end=period.start), "pending")):
        yield (
            f"Over {judge.thresholds.max_age_days} days old and still unshipped, so probably never closed, "
            f"and not flagged: {counted(old, 'order')}. {OLD_ORDERS} checks older orders too."
        )
    if period.start == judge.recent.start and judge.has_unpaid(Period(end=period.start), *SENT):
        yield f"Some orders over {judge.thresholds.max_age_days} days old shipped without full payment."


def _left_over_notes(unvalued: int, ceilings: list[str], escalations: list[Escalation]) -> Iterator[str]:
    if ceilings:
        yield (
            "Money at risk is a ceiling, because the source does not say just what is left to ship of: "
            f"{some_of(ceilings)}."
        )
    if unvalued:
        yield f"Money at risk leaves out {counted(unvalued, 'order')} of unknown amount or without a rate."
    if escalations:
        names = some_of(each.order_id for each in escalations)
        yield f"Escalated, but not on this list now: {names}. {RESOLVE} closes an escalation."
