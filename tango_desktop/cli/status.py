"""`tango status`."""

from operator import itemgetter
from typing import TYPE_CHECKING

import tango_core
from tango_core.domain.text import counted
from tango_desktop.cli.options import AsJson, ShopName
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import day, minute
from tango_desktop.display.terminal import print_json, print_notes, print_table, say_answer

if TYPE_CHECKING:
    from tango_core.sales.models import ShopStatus


def status(shop: ShopName = None, as_json: AsJson = False) -> None:
    """Show what data a shop holds and how fresh it is."""
    answer = tango_core.open_shop(shop).status()
    if as_json:
        print_json(answer)
    else:
        print_status(answer)


def print_status(shop: "ShopStatus") -> None:
    from tango_core.shops.attempts import last_fault, progress_of

    kinds = {
        "counted as sales": shop.counted_orders,
        "cancelled": shop.cancelled_orders,
        "of other kinds, such as credit notes": shop.orders - shop.counted_orders - shop.cancelled_orders,
    }
    orders = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count > 0)
    stock = "unknown" if shop.stock_units is None else f"{shop.stock_units:,} units"
    rows = {
        "Shop": f"{shop.shop} ({shop.kind})",
        "Currency": shop.currency,
        "Data as of": minute(shop.as_of or "no data"),
        "Orders": orders or "0",
        "Order dates": f"{shop.first_order_date} to {shop.last_order_date}" if shop.orders else "",
        "Order lines": f"{shop.order_lines:,}",
        "Customers on file": f"{shop.customers:,}",
        "Products": f"{shop.products:,}",
        "Seen only on orders": counted(shop.unlisted_products, "product") if shop.unlisted_products else "",
        "Stock": stock,
    }
    for link in shop.links:
        last = f"synced {minute(link.synced_at)}" if link.synced_at else "not synced yet"
        fault = last_fault(shop.shop, link.platform)
        now = progress_of(shop.shop, link.platform) or (fault and f"The last try failed: {fault}")
        rows[link.title] = f"{link.account}, {last}" + (f". {now}" if now else "")
    say_answer(_answer(shop))
    print_table([Column("", itemgetter(0)), Column("", itemgetter(1))], filter(itemgetter(1), rows.items()))
    print_notes(shop.notes)


def _answer(shop: "ShopStatus") -> str:
    products = counted(shop.products, "product")
    if shop.orders:
        orders = f"{counted(shop.orders, 'order')} up to {day(shop.last_order_date)}"
        return f"'{shop.shop}' has {orders}, and {products}."
    return f"'{shop.shop}' has {products if shop.products else 'no products'} and no orders yet."
