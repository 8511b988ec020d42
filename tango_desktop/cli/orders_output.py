"""Prints flagged orders, one order and escalations for a terminal."""

from tango_core.domain.money import amount_text, money_text
from tango_core.domain.text import counted
from tango_core.fulfillment.models import Escalations, FlaggedOrder, FlaggedOrders, OrderStory, Thresholds
from tango_desktop.cli.asking import in_flags
from tango_desktop.cli.output import print_notes, print_table, say, say_wrapped


def print_flagged(reply: FlaggedOrders) -> None:
    found = counted(reply.total_matches, "flagged order")
    if not (reply.total_matches or reply.can_tell):
        found = "cannot tell which orders are stuck"
    at_risk = f", {money_text(reply.money_at_risk, reply.currency)} at risk" if reply.money_at_risk else ""
    say_wrapped(f"{reply.shop}{f', as of {_time(reply.as_of)}' if reply.as_of else ''}: {found}{at_risk}")
    if reply.orders:
        say()
        rows = [_cells(order, reply.currency) for order in reply.orders]
        print_table(
            ["Order", "Cause and next step", "Hours overdue", "At risk", "Escalated"], rows, right=[2, 3]
        )
    say()
    print_thresholds(reply.thresholds)
    print_notes(in_flags(note, ["include_old"]) for note in reply.notes)


def _cells(order: FlaggedOrder, currency: str) -> list[str]:
    cause = ": ".join(filter(None, [_words(order.cause), order.error_reason]))
    at_risk, other = order.money_at_risk, order.order_currency
    return [
        f"{order.order_id}\n{order.customer_name}",
        f"{cause}\n{order.next_step}",
        f"{order.hours_overdue:,.1f}",
        money_text(at_risk, other) if other else amount_text(at_risk, currency),
        order.escalation_id or "",
    ]


def print_thresholds(limits: Thresholds) -> None:
    days = f", counting only {', '.join(limits.working_days)}" if limits.working_days else ""
    say_wrapped(
        f"Hours allowed: picking {limits.picking_hours:g}, packing {limits.packing_hours:g}, carrier handoff "
        f"{limits.carrier_handoff_hours:g}, otherwise unshipped {limits.unshipped_hours:g}{days}. "
        f"Orders over {counted(limits.max_age_days, 'day')} old raise no alarm."
    )


def print_story(reply: OrderStory) -> None:
    order = reply.order
    total = "" if order.total_amount is None else f", {money_text(order.total_amount, order.currency)}"
    say_wrapped(f"Order {order.id}: {order.customer_name}{total}")
    say_wrapped(reply.diagnosis)
    if reply.flag:
        say_wrapped(f"Next step: {reply.flag.next_step}")
    lines = [
        [
            line.sku,
            line.product_name,
            f"{line.quantity:,}",
            *(amount_text(amount, order.currency) for amount in (line.unit_price, line.line_total)),
        ]
        for line in order.lines
    ]
    say()
    print_table(["SKU", "Product", "Quantity", "Price", "Amount"], lines, right=[2, 3, 4])
    say()
    events = [[_time(each.at), _words(each.event), each.detail or ""] for each in reply.timeline]
    print_table(["When", "What", ""], events)
    print_notes(reply.notes)


def print_escalations(reply: Escalations) -> None:
    if not reply.escalations:
        say("No order has been escalated.")
        return
    rows = [
        [
            each.id,
            each.order_id,
            f"{_time(each.created_at)}\n{each.created_by}",
            each.reason or "",
            f"{_time(each.resolved_at)}\n{each.resolution}" if each.resolved_at else "open",
        ]
        for each in reply.escalations
    ]
    print_table(["Escalation", "Order", "Opened", "Reason", "Resolved"], rows)


def _time(time: str | None) -> str:
    return time[:16].replace("T", " ") if time else "undated"


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()
