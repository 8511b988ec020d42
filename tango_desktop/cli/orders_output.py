"""Prints flagged orders, one order and escalations for a terminal."""

from functools import partial

from tango_core.domain.money import amount_text, money_text
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.fulfillment.models import Escalations, FlaggedOrder, FlaggedOrders, OrderStory, Thresholds
from tango_core.orders.models import FoundOrder
from tango_desktop import order_text
from tango_desktop.cli.asking import in_flags
from tango_desktop.cli.output import print_notes, print_table, say, say_wrapped


def print_flagged(reply: FlaggedOrders) -> None:
    found = counted(reply.total_matches, "flagged order")
    if not (reply.total_matches or reply.can_tell):
        found = "cannot tell which orders are stuck"
    money = partial(money_text, currency=reply.currency)
    at_risk = f", {order_text.at_risk(reply, money)} at risk" if reply.money_at_risk else ""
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
    money = partial(
        money_text if order.order_currency else amount_text, currency=order.order_currency or currency
    )
    return [
        f"{order.order_id}\n{order.customer_name}",
        f"{cause}\n{order.next_step}",
        f"{order.hours_overdue:,.1f}",
        order_text.at_risk(order, money),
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
        if reply.flag.money_at_risk:
            money = partial(money_text, currency=order.currency)
            say_wrapped(f"At risk: {order_text.at_risk(reply.flag, money)}")
        say_wrapped(f"Next step: {reply.flag.next_step}")
    say()
    _print_bill(order)
    say()
    events = [[_time(each.at), _words(each.event), each.detail or ""] for each in reply.timeline]
    print_table(["When", "What", ""], events)
    print_notes(reply.notes)


def _print_bill(order: FoundOrder) -> None:
    amount = partial(amount_text, currency=order.currency)
    lines = [
        [
            "\n".join(filter(None, [line.product_name, line.sku, order_text.line_remark(line)])),
            quantity_text(line.quantity),
            *map(amount, (line.unit_price, line.line_total, line.discount_amount, line.paid_amount)),
        ]
        for line in order.lines
    ]
    paid = "Paid before tax" if order.prices_include_tax else "Paid"
    print_table(["Product", "Quantity", "Price", "Amount", "Discount", paid], lines, right=[1, 2, 3, 4, 5])
    if charges := [[name, amount(value)] for name, value in order_text.charges(order)]:
        say()
        print_table(["Order", order.currency], charges, right=[1])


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
