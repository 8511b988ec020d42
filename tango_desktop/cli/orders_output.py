"""Prints flagged orders, one order and escalations for a terminal."""

from functools import partial
from operator import itemgetter
from typing import Any

from tango_core.domain.money import amount_text, money_text
from tango_core.domain.text import counted
from tango_core.fulfillment.models import (
    Escalation,
    Escalations,
    FlaggedOrder,
    FlaggedOrders,
    OrderStory,
    Thresholds,
)
from tango_core.orders.models import OrderLine
from tango_desktop.display import order_text
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import minute, words
from tango_desktop.display.terminal import print_notes, print_table, say, say_wrapped


def _cause(order: FlaggedOrder) -> str:
    return ": ".join(filter(None, [words(order.cause), order.error_reason])) + f"\n{order.next_step}"


def _product(line: OrderLine) -> str:
    return "\n".join(filter(None, [line.product_name, line.sku, order_text.line_remark(line)]))


_FLAGGED: list[Column[FlaggedOrder]] = [
    Column("Order", lambda order: f"{order.order_id}\n{order.customer_name}"),
    Column("Cause and next step", _cause),
    Column("Hours overdue", "hours_overdue", "number"),
]
_EVENTS: list[Column[Any]] = [
    Column("When", lambda event: minute(event.at or "undated")),
    Column("What", "event", "words"),
    Column("", "detail"),
]
_LINES: list[Column[OrderLine]] = [
    Column("Product", _product),
    Column("Quantity", "quantity", "count"),
    Column("Price", "unit_price", "money"),
    Column("Amount", "line_total", "money"),
    Column("Discount", "discount_amount", "money"),
]
_ESCALATIONS: list[Column[Escalation]] = [
    Column("Escalation", "id"),
    Column("Order", "order_id"),
    Column("Opened", lambda each: f"{minute(each.created_at)}\n{each.created_by}"),
    Column("Reason", "reason"),
    Column(
        "Resolved",
        lambda each: f"{minute(each.resolved_at)}\n{each.resolution}" if each.resolved_at else "open",
    ),
]


def print_flagged(reply: FlaggedOrders) -> None:
    found = counted(reply.total_matches, "flagged order")
    if not (reply.total_matches or reply.can_tell):
        found = "cannot tell which orders are stuck"
    money = partial(money_text, currency=reply.currency)
    at_risk = f", {order_text.at_risk(reply, money)} at risk" if reply.money_at_risk else ""
    say_wrapped(f"{reply.shop}{f', as of {minute(reply.as_of)}' if reply.as_of else ''}: {found}{at_risk}")
    if reply.orders:
        say()
        amounts = Column("At risk", partial(_at_risk, reply.currency), "figure")
        print_table([*_FLAGGED, amounts, Column("Escalated", "escalation_id")], reply.orders)
    say()
    print_thresholds(reply.thresholds)
    print_notes(reply.notes)


def _at_risk(currency: str, order: FlaggedOrder) -> str:
    money = money_text if order.order_currency else amount_text
    return order_text.at_risk(order, partial(money, currency=order.order_currency or currency))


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
    paid = "Paid before tax" if order.prices_include_tax else "Paid"
    print_table([*_LINES, Column(paid, "paid_amount", "money")], order.lines, order.currency)
    if charges := list(order_text.charges(order)):
        say()
        amounts = Column[Any](order.currency, itemgetter(1), "money")
        print_table([Column("Order", itemgetter(0)), amounts], charges, order.currency)
    say()
    print_table(_EVENTS, reply.timeline)
    print_notes(reply.notes)


def print_escalations(reply: Escalations) -> None:
    if reply.escalations:
        print_table(_ESCALATIONS, reply.escalations)
    else:
        say("No order has been escalated.")
