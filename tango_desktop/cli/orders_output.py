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
from tango_desktop.cli.shortlists import Shortlist, say_what_is_cut
from tango_desktop.display import order_text
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import minute, moment, money, words
from tango_desktop.display.terminal import print_notes, print_table, say, say_answer


def _cause(order: FlaggedOrder) -> str:
    return (
        ": ".join(filter(None, [words(order.cause), order.error_reason])).rstrip(".") + f". {order.next_step}"
    )


def _product(line: OrderLine) -> str:
    name = f"{line.product_name} ({line.sku})" if line.sku else line.product_name
    return "\n".join(filter(None, [name, order_text.line_remark(line)]))


def _overdue(order: FlaggedOrder) -> str:
    hours = order.hours_overdue
    return counted(round(hours, 1), "hour") if hours < _TOLD_IN_HOURS else counted(round(hours / 24), "day")


_FLAGGED_SHOWN = 10
_TOLD_IN_HOURS = 72
_FLAGGED: list[Column[FlaggedOrder]] = [
    Column("Order", "order_id"),
    Column("Customer", "customer_name"),
    Column("Overdue by", _overdue, "figure"),
]
_EVENTS: list[Column[Any]] = [
    Column("When", lambda event: minute(event.at or "undated"), "day"),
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
    Column("Opened", "created_at", "moment"),
    Column("By", "created_by"),
    Column("Resolved", "resolved_at", "moment", instead=lambda each: "" if each.resolved_at else "open"),
]


def print_flagged(reply: FlaggedOrders, shortlist: Shortlist) -> None:
    say_answer(_flagged_in_words(reply), reply.shop, f"as of {moment(reply.as_of)}" if reply.as_of else "")
    if shown := shortlist.first(reply.orders, _FLAGGED_SHOWN):
        at_risk = Column[FlaggedOrder]("At risk", partial(_at_risk, reply.currency), "figure")
        print_table([*_FLAGGED, at_risk, Column("Escalated", "escalation_id")], shown, under=_cause)
        say_what_is_cut(shown, reply.orders)
    if reply.can_tell or reply.orders:
        say()
        print_thresholds(reply.thresholds)
    print_notes(reply.notes)


def _flagged_in_words(reply: FlaggedOrders) -> str:
    if not (found := reply.total_matches):
        return "No order is stuck." if reply.can_tell else "Tango cannot tell which orders are stuck."
    amount = order_text.at_risk(reply, partial(money, currency=reply.currency))
    at_risk = f", with {amount} at risk" if reply.money_at_risk else ""
    return f"{counted(found, 'order needs', 'orders need')} attention{at_risk}."


def _at_risk(currency: str, order: FlaggedOrder) -> str:
    text = money_text if order.order_currency else amount_text
    return order_text.at_risk(order, partial(text, currency=order.order_currency or currency))


def print_thresholds(limits: Thresholds) -> None:
    days = f", counting only {', '.join(limits.working_days)}" if limits.working_days else ""
    say(
        f"Hours allowed: picking {limits.picking_hours:g}, packing {limits.packing_hours:g}, carrier handoff "
        f"{limits.carrier_handoff_hours:g}, otherwise unshipped {limits.unshipped_hours:g}{days}. "
        f"Orders over {counted(limits.max_age_days, 'day')} old raise no alarm."
    )


def print_story(reply: OrderStory, shortlist: Shortlist) -> None:
    order = reply.order
    total = "" if order.total_amount is None else f", {money(order.total_amount, order.currency)}"
    say_answer(f"Order {order.id}: {order.customer_name}{total}. {reply.diagnosis}")
    if reply.flag:
        if reply.flag.money_at_risk:
            say(f"At risk: {order_text.at_risk(reply.flag, partial(money, currency=order.currency))}")
        say(f"Next step: {reply.flag.next_step}")
    paid = "Paid before tax" if order.prices_include_tax else "Paid"
    lines = shortlist.first(order.lines)
    print_table([*_LINES, Column(paid, "paid_amount", "money")], lines, order.currency)
    say_what_is_cut(lines, order.lines)
    if charges := list(order_text.charges(order)):
        amounts = Column[Any]("Amount", itemgetter(1), "money")
        print_table([Column("Order", itemgetter(0)), amounts], charges, order.currency)
    print_table(_EVENTS, reply.timeline)
    print_notes(reply.notes)


def print_escalations(reply: Escalations, shortlist: Shortlist) -> None:
    if not reply.escalations:
        say_answer("No order has been escalated.")
        return
    still_open = sum(each.status == "open" for each in reply.escalations)
    say_answer(f"Escalations: {still_open:,} open, {len(reply.escalations) - still_open:,} resolved.")
    shown = shortlist.first(reply.escalations, _FLAGGED_SHOWN)
    print_table(_ESCALATIONS, shown, under=_reason_and_resolution)
    say_what_is_cut(shown, reply.escalations)


def _reason_and_resolution(escalation: Escalation) -> str:
    said = {"Reason": escalation.reason, "Done": escalation.resolution}
    return "\n".join(f"{what}: {text}" for what, text in said.items() if text)
