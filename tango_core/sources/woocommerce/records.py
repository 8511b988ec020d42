"""WooCommerce's orders and products as records. Its line amounts never include tax."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timezone
from decimal import Decimal
from html import unescape
from typing import Any

from tango_core.domain.kinds import fee_named
from tango_core.domain.links import Fees, SyncLog
from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.records import (
    ZERO,
    Buyer,
    Cost,
    Fulfilment,
    Item,
    Line,
    Order,
    OrderStatus,
    Payment,
    Product,
    Refund,
    RefundedLine,
    StockCount,
)
from tango_core.domain.statuses import QUOTE, Standing, standing
from tango_core.sources.files.formats.catalogue import description
from tango_core.sources.references import stripe_ids
from tango_core.sources.values import MISSHAPEN, amount, buyer, first, text, units
from tango_core.sources.woocommerce.client import Row

NOT_ORDERS = ("checkout-draft", "auto-draft", "draft", "trash")
_NOT_SOLD_ITSELF = ("grouped", "external")
_AWAITING_PAYMENT = ("pending", "on-hold")
# Gift cards come from plugins, which give them a product type.
_GIFT_CARD_TYPE = re.compile("gift.?card")
# Where Stripe's plugins keep its ids.
_PAYMENT_META = re.compile("(intent|charge|session)_id$")
_POOLED = (
    "Variations that share their parent's stock are one product in Tango, so that the stock counts once and "
    "all their sales draw on it."
)


def product_id(number: Any) -> str:
    return f"woocommerce:{number}"


def products_from(parent: Row, variations: list[Row], now: datetime, log: SyncLog) -> Iterator[Product]:
    if parent["type"] in _NOT_SOLD_ITSELF:
        return
    category = _name(first(parent["categories"]).get("name"))
    family = Product(
        "woocommerce",
        now,
        handle=text(parent["slug"]),
        title=_name(parent["name"]),
        description=description(parent["description"] or ""),
        category="" if category == "Uncategorized" else category,
        vendor=_name(first(parent.get("brands")).get("name")),
        tags=[_name(tag["name"]) for tag in parent["tags"]],
        kind="gift_card" if _GIFT_CARD_TYPE.search(parent["type"]) else None,
        parent_id=str(parent["id"]) if has_variations(parent) else None,
    )
    pooled = [each for each in variations if each["manage_stock"] == "parent"]
    holds_stock_alone = not variations and _is_counted(parent)
    if pooled or holds_stock_alone or not has_variations(parent):
        whole = _sellable(family, parent, parent)
        if pooled:
            log.note(_POOLED)
            whole.aliases = [product_id(each["id"]) for each in pooled]
            whole.price = min((amount(each["price"]) for each in pooled if each["price"]), default=None)
            costs = {_sellable(family, each, parent).cost for each in pooled}
            whole.cost = costs.pop() if len(costs) == 1 else None
            # So that a search for one finds it.
            whole.tags = [
                *(family.tags or ()),
                *sorted({text(each["sku"]) for each in pooled} - {"", whole.sku}),
            ]
        yield whole
    for each in variations:
        if each["manage_stock"] != "parent":
            options = [_name(attribute["option"]) for attribute in each["attributes"]]
            names = [_name(attribute.get("name")) for attribute in each["attributes"]]
            yield _sellable(replace(family, options=options, option_names=names), each, parent)


def has_variations(row: Row) -> bool:
    return "variable" in row["type"]


def _is_counted(row: Row) -> bool:
    return row["manage_stock"] is True and row["stock_quantity"] is not None


def _sellable(family: Product, row: Row, parent: Row) -> Product:
    tracked = _is_counted(row)
    is_published = row["status"] == parent["status"] == "publish"
    return replace(
        family,
        id=product_id(row["id"]),
        sku=text(row["sku"]),
        status="active" if is_published else "draft",
        published=is_published and parent.get("catalog_visibility") != "hidden",
        in_stock=row.get("stock_status") != "outofstock",
        ships=not row["virtual"],
        price=amount(row["price"]) if row["price"] else None,
        cost=amount((row.get("cost_of_goods_sold") or {}).get("total_value")) or None,
        tracked=tracked,
        stock=[StockCount(units(row["stock_quantity"]), family.observed_at)] if tracked else (),
    )


def order_from(row: Row, refunds: list[Row], log: SyncLog) -> Order:
    # An order that was brought in from elsewhere can lack its date.
    [placed_at, *_] = filter(None, (_moment(row, event) for event in ("created", "paid", "modified")))
    # A negative fee is how plugins give a discount.
    fees = [each for each in row["fee_lines"] if amount(each["total"]) > 0]
    lines = [_line(each) for each in row["line_items"]]
    lines += [Line(fee_named(_name(each["name"])), 1, amount(each["total"])) for each in fees]
    order = Order("woocommerce", text(row["number"]), placed_at, lines, _buyer(row), _status(row, log))
    order.source_id, order.currency, order.channel = str(row["id"]), row["currency"], text(row["created_via"])
    order.discount_code = text(first(row["coupon_lines"]).get("code"))
    order.discount = -sum((min(amount(each["total"]), ZERO) for each in row["fee_lines"]), ZERO)
    order.shipping, order.tax, order.total = (
        amount(row[name]) for name in ("shipping_total", "total_tax", "total")
    )
    places = {each["id"]: place for place, each in enumerate([*row["line_items"], *fees])}
    order.refunds = [_refund(each, places) for each in refunds]
    noted = (each["value"] for each in row.get("meta_data", ()) if _PAYMENT_META.search(each["key"]))
    order.references = stripe_ids(row.get("transaction_id"), *noted)
    shipped = (each for line in row.get("shipping_lines", ()) for each in line.get("meta_data", ()))
    order.location = _name(next((each["value"] for each in shipped if each["key"] == "pickup_location"), ""))
    payment = _payment(row)
    # The title is in the shop's language, and orders paid on delivery are judged differently.
    method = "Cash on delivery" if row["payment_method"] == "cod" else _name(row["payment_method_title"])
    order.payments = [Payment(payment, None, method, _moment(row, "paid"))]
    if row["status"] == "refunded" or refunds:
        payment = "refunded" if row["status"] == "refunded" else "partially_refunded"
    order.payment_status = payment
    if order.status in ("shipped", "delivered") and (completed := _moment(row, "completed")):
        order.fulfilments = [Fulfilment(order.status, completed)]
    return order


def fees_of(row: Row, order: Order) -> Fees:
    """WooCommerce knows none, but the plugins of Stripe, PayPal and WooPayments note theirs on the order."""
    noted, costs = {each["key"]: each["value"] for each in row.get("meta_data", ())}, []
    paypal = noted.get("_ppcp_paypal_fees")
    paypal = paypal.get("paypal_fee") if isinstance(paypal, dict) else None
    paypal = paypal if isinstance(paypal, dict) else {}
    for processor, fee, currency in (
        ("stripe", noted.get("_stripe_fee"), noted.get("_stripe_currency")),
        ("paypal", paypal.get("value"), paypal.get("currency_code")),
        ("woocommerce", noted.get("_wcpay_transaction_fee"), None),
    ):
        # Any plugin may write there, and a fee that is no number is a missing one.
        with suppress(*MISSHAPEN):
            if abs(fee := Decimal(str(fee))) < MAX_AMOUNT:
                about = text(currency).upper() or order.currency, order.number
                cost = Cost(processor, order.placed_at.date(), "fees", fee, *about)
                costs.append(cost._replace(channel=order.platform, paid=order.total))
    return Fees(order.source_id, costs)


def _name(value: Any) -> str:
    return text(unescape(value or ""))


def _moment(row: Row, event: str) -> datetime | None:
    """Times carry no offset, but each comes twice: in the site's time and in GMT."""
    if not row.get(f"date_{event}_gmt"):
        return None
    local, in_gmt = (datetime.fromisoformat(row[f"date_{event}{ending}"]) for ending in ("", "_gmt"))
    return local.replace(tzinfo=timezone(local - in_gmt))


def _line(row: Row) -> Line:
    quantity, before, after = units(row["quantity"]), amount(row["subtotal"]), amount(row["total"])
    # A price that was raised by hand leaves the subtotal behind.
    before = max(before, after) if after >= 0 else after
    sold = row["variation_id"] or row["product_id"]
    item = Item(text(row["sku"]), _name(row["name"]), product_id(sold) if sold else "")
    line = Line(item, quantity, before / quantity if quantity else ZERO)
    line.stated = (before, before - after, ZERO) if after >= 0 else None
    return line


def _buyer(row: Row) -> Buyer:
    billing, shipping = row["billing"], row["shipping"]
    place = shipping if shipping["country"] else billing
    name = f"{billing['first_name']} {billing['last_name']}"
    known = product_id(row["customer_id"]) if row["customer_id"] else ""
    return buyer(known, name, billing["email"], place["city"], place["state"], place["country"])


def _status(row: Row, log: SyncLog) -> OrderStatus:
    """A checkout that is pending or has failed is no sale, in WooCommerce's own reports either."""
    found, is_paid = standing(row["status"]), row["date_paid_gmt"] or row["date_completed_gmt"]
    # A quote may be paid as it stands.
    if found == QUOTE:
        found = Standing(is_known=False)
    if not found.is_known:
        log.note(f"Orders with the status '{text(row['status'])}' are sales only if they have been paid.")
    if not is_paid and (row["status"] == "pending" or not found.is_known):
        return "not_paid"
    return "shipped" if found.status == "unknown" and row["date_completed_gmt"] else found.status


def _payment(row: Row) -> str:
    if row["status"] == "failed":
        return "failed"
    if row["date_paid_gmt"] or row["status"] == "completed":
        return "paid"
    if row["status"] in _AWAITING_PAYMENT or row["payment_method"] == "cod":
        return "pending"
    return (
        "paid" if row["status"] == "processing" else standing(row["status"]).payment.replace("refunded", "")
    )


def _refund(row: Row, places: dict[int, int]) -> Refund:
    """Its lines have negative quantities and totals, and name the order's line in their meta data."""
    refund, lines = Refund(amount(row["amount"]), _moment(row, "created")), []
    goods, shipping = [*row["line_items"], *row.get("fee_lines", ())], row.get("shipping_lines", [])
    for each in goods:
        refunded = next(
            (meta["value"] for meta in each["meta_data"] if meta["key"] == "_refunded_item_id"), 0
        )
        if (place := places.get(int(refunded))) is not None:
            lines.append(RefundedLine(place, -units(each.get("quantity")), -amount(each["total"])))
    if lines or shipping:
        refund.lines = lines
        refund.shipping = -sum((amount(each["total"]) for each in shipping), ZERO)
        refund.tax = -sum((amount(each["total_tax"]) for each in [*goods, *shipping]), ZERO)
    return refund
