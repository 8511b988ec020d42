"""The tables of `tango sync --verify`."""

from collections.abc import Callable
from operator import attrgetter

from tango_core.changes.models import DifferingOrder, Verification, VerifiedMonth
from tango_core.domain.money import amount_text
from tango_core.domain.text import counted
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_table, say

_MOST_ORDERS = 50


def print_verification(found: Verification, title: str) -> None:
    months: list[Column[VerifiedMonth]] = [
        Column("Month", "month"),
        Column("Tango's orders", "orders", "count"),
        Column(f"{title}'s orders", "platform_orders", "count"),
        Column("Tango's sales", "total_sales", "money"),
        Column(f"{title}'s sales", "platform_sales", "money"),
        Column(f"{title}'s report", "reported_sales", "money"),
    ]
    has_report = any(each.reported_sales is not None for each in found.months)
    heading = f"Total sales of the orders in {found.currency}"
    print_table(months[: None if has_report else -1], found.months, found.currency, heading)
    say()
    if not (orders := found.differing_orders):
        say("No order differs.")
        return
    columns: list[Column[DifferingOrder]] = [
        Column("Order", "order_id"),
        Column("Currency", "currency"),
        Column("Tango had", "total_sales", "money", instead=_amount("total_sales", "no sale")),
        Column(f"{title} has", "platform_sales", "money", instead=_amount("platform_sales", "no sale")),
        Column("Its report has", "reported_sales", "money", instead=_amount("reported_sales", "the same")),
    ]
    heading = f"{counted(len(orders), 'order')} differed"
    print_table(columns[: None if has_report else -1], orders[:_MOST_ORDERS], title=heading)
    more = f" --json lists the other {len(orders) - _MOST_ORDERS:,}." if len(orders) > _MOST_ORDERS else ""
    say(f"Tango now has each as {title} has it.{more}")


def _amount(name: str, otherwise: str) -> Callable[[DifferingOrder], str]:
    """In the order's own currency."""
    of = attrgetter(name)
    return lambda order: otherwise if of(order) is None else amount_text(of(order), order.currency)
