"""Shopify's orders and variants as records. Nested connections arrive here as whole lists."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from decimal import Decimal

from tango_core.domain.identity import product_key
from tango_core.domain.links import Fees
from tango_core.domain.money import digits
from tango_core.domain.records import (
    GIFT_CARDS,
    LEAST_BALANCE,
    OUTSTANDING,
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
    ProductStatus,
    Refund,
    RefundedLine,
    StockCount,
)
from tango_core.sources.references import stripe_ids
from tango_core.sources.shopify.client import Node
from tango_core.sources.values import amount, buyer, first, text, without_tax

_STATUSES: dict[str, ProductStatus] = {"DRAFT": "draft", "ARCHIVED": "archived"}
_PAYMENTS = {"SALE": "captured", "CAPTURE": "captured", "VOID": "voided"} | dict.fromkeys(
    ("AUTHORIZATION", "EMV_AUTHORIZATION"), "authorized"
)
_CHARGED = {"SALE": "charge", "CAPTURE": "charge", "REFUND": "refund"}
_CARRIER_TROUBLE = ("DELAYED", "ATTEMPTED_DELIVERY", "NOT_DELIVERED", "FAILURE")
_NOT_WAITING = ("FULFILLED", "RESTOCKED", "FULFILLMENT_NOT_REQUIRED")


def number_in(gid: str) -> str:
    return gid.rpartition("/")[2]


def product_id(gid: str) -> str:
    return f"shopify:{number_in(gid)}"


def product_from(variant: Node, levels: list[Node], now: datetime) -> Product:
    family, item = variant["product"], variant["inventoryItem"]
    values = (text(option["value"]) for option in variant["selectedOptions"])
    category = text(family["productType"] or (family["category"] or {}).get("name"))
    # A bundle's stock is that of its parts, which are counted themselves.
    tracked = item["tracked"] and not variant["requiresComponents"]
    units = [{each["name"]: each["quantity"] for each in level["quantities"]} for level in levels]
    product = Product(
        "shopify",
        now,
        handle=text(family["handle"]).lower(),
        options=[value for value in values if value.lower() != "default title"],
        option_names=[text(option["name"]) for option in variant["selectedOptions"]],
        sku=text(variant["sku"]),
        title=text(family["title"]),
        description=text(family["description"]),
        category="" if category == "Uncategorized" else category,
        vendor=text(family["vendor"]),
        tags=list(map(text, family["tags"])),
        status=_STATUSES.get(family["status"], "active"),
        kind="gift_card" if family["isGiftCard"] else None,
        # An unlisted product is shown only to those who have its link.
        published=bool(family["publishedAt"]) and family["status"] != "UNLISTED",
        # Where there is a count, it says more.
        in_stock=None if tracked else variant["availableForSale"],
        ships=item["requiresShipping"],
        price=amount(variant["price"]),
        # Zero is what shops leave in when they do not know.
        cost=amount((item["unitCost"] or {}).get("amount")) or None,
        tracked=tracked,
        parent_id=number_in(family["id"]),
    )
    if tracked:
        places = (_place(level["location"]) for level in levels)
        product.stock = [
            StockCount(each["available"], now, at) for each, at in zip(units, places, strict=True)
        ]
        product.incoming = sum(each["incoming"] for each in units)
    product.aliases, product.id = [product_key(product)], product_id(variant["id"])
    return product


def order_from(node: Node, zone: tzinfo) -> Order:
    def moment(stated: str | None) -> datetime | None:
        return datetime.fromisoformat(stated).astimezone(zone) if stated else None

    placed_at = datetime.fromisoformat(node["processedAt"]).astimezone(zone)
    lines = [_line(node, each) for each in node["lineItems"]]
    order = Order("shopify", text(node["name"]), placed_at, lines, _buyer(node), _status(node))
    order.source_id, order.currency = number_in(node["id"]), node["currencyCode"]
    order.payment_status = text(node["displayFinancialStatus"]).lower()
    order.channel, order.discount_code = text(node["sourceName"]), text(node["discountCode"])
    order.location = _location(node)
    order.cancelled_at = moment(node["cancelledAt"])
    order.references = stripe_ids(*(each["paymentId"] for each in node["transactions"]))
    if order.status == "pending":
        for line, stated in zip(lines, node["lineItems"], strict=True):
            line.unshipped = stated["unfulfilledQuantity"]
    order.total, order.tax = _money(node["totalPriceSet"]), _money(node["totalTaxSet"])
    for each in node["shippingLines"]:
        order.shipping += _money(each["discountedPriceSet"]) - _tax_inside(node, each)
    order.refunds = [
        _refund(node, each, moment(each["processedAt"]))
        for each in sorted(node["refunds"], key=lambda refund: refund["processedAt"])
    ]
    order.total -= _edited_away(node, order)
    if _parcels(node):
        _write_off(node, lines)
    order.payments = [
        Payment(
            _payment(each),
            _money(each["amountSet"]),
            text(each["formattedGateway"]),
            moment(each["processedAt"]),
        )
        for each in node["transactions"]
        if each["kind"] in _PAYMENTS
    ]
    if abs(balance := _money(node["totalOutstandingSet"])) >= LEAST_BALANCE:
        order.payments = [*order.payments, Payment(OUTSTANDING, balance)]
    steps = []
    for parcel in _parcels(node):
        tracking = first(parcel["trackingInfo"])
        carried = text(tracking.get("company")), text(tracking.get("number"))
        trouble = parcel["displayStatus"] if parcel["displayStatus"] in _CARRIER_TROUBLE else ""
        steps.append(
            Fulfilment("shipped", moment(parcel["createdAt"]), *carried, trouble.lower().replace("_", " "))
        )
        if _has_arrived(parcel):
            # A pickup is made a fulfilment when the customer collects it.
            at = parcel["deliveredAt"] or (
                parcel["createdAt"] if parcel["displayStatus"] == "PICKED_UP" else None
            )
            steps.append(Fulfilment("delivered", moment(at), *carried))
    order.fulfilments = steps + list(_hold_ups(node) if order.status == "pending" else ())
    return order


def fees_of(node: Node, order: Order) -> Fees:
    """Only Shopify Payments states any. They are named as in its export, which then replaces them."""
    costs = []
    for each in node["transactions"]:
        if each["fees"] and each["status"] == "SUCCESS" and each["kind"] in _CHARGED and not node["test"]:
            at = datetime.fromisoformat(each["processedAt"] or node["processedAt"])
            fee = sum(
                amount(part[name]["amount"]) for part in each["fees"] for name in ("amount", "taxAmount")
            )
            about = each["fees"][0]["amount"]["currencyCode"], order.number, _CHARGED[each["kind"]]
            costs.append(
                Cost("shopify", at.astimezone(order.placed_at.tzinfo).date(), "fees", Decimal(fee), *about)
            )
    return Fees(order.source_id, costs)


def adds_up(node: Node) -> bool:
    """Whether its lines explain its total. Each unit's price may be rounded from another currency."""
    lines = node["lineItems"]
    parts = [*map(_paid_for, lines), *(_money(each["discountedPriceSet"]) for each in node["shippingLines"])]
    parts += [
        _money(node["originalTotalDutiesSet"]),
        ZERO if node["taxesIncluded"] else _money(node["totalTaxSet"]),
    ]
    rounding = Decimal(sum(each["quantity"] for each in lines)).scaleb(-digits(node["currencyCode"]))
    return bool(abs(sum(parts) - _money(node["totalPriceSet"])) <= rounding)


def is_waiting(node: Node) -> bool:
    """A tip or a gift card that nobody marks fulfilled keeps an order "partial" for ever."""
    left = any(each["requiresShipping"] and each["unfulfilledQuantity"] for each in node["lineItems"])
    is_over = node["cancelledAt"] or node["closedAt"] or node["displayFinancialStatus"] == "REFUNDED"
    return (
        not is_over and node["displayFulfillmentStatus"] not in _NOT_WAITING and (left or not _parcels(node))
    )


def has_pending_refund(node: Node) -> bool:
    return any(each["kind"] == "REFUND" and each["status"] == "PENDING" for each in node["transactions"])


def _place(location: Node) -> str:
    return text(location.get("name")) or f"Location {number_in(location['id'])}"


def _money(bag: Node | None) -> Decimal:
    return amount(bag["shopMoney"]["amount"]) if bag else ZERO


def _tax_inside(order: Node, line: Node) -> Decimal:
    return sum((_money(each["priceSet"]) for each in line["taxLines"] if order["taxesIncluded"]), ZERO)


def _discount(line: Node) -> Decimal:
    """Only the allocations include the line's share of a discount on the whole order."""
    return sum((_money(each["allocatedAmountSet"]) for each in line["discountAllocations"]), ZERO)


def _paid_for(line: Node) -> Decimal:
    return _money(line["originalUnitPriceSet"]) * int(line["quantity"]) - _discount(line)


def _line(order: Node, node: Node) -> Line:
    sold = product_id(node["variant"]["id"]) if node["variant"] else ""
    category = GIFT_CARDS if node["isGiftCard"] else ""
    item = Item(
        text(node["sku"]), text(node["name"]), sold, category, text(node["vendor"]), node["requiresShipping"]
    )
    price, discount = _money(node["originalUnitPriceSet"]), _discount(node)
    line = Line(item, node["quantity"], price, discount)
    if tax := _tax_inside(order, node):
        gross = price * line.quantity
        line.stated = without_tax(gross, discount, gross - discount - tax, order["currencyCode"])
    return line


def _buyer(node: Node) -> Buyer:
    billing, shipping = node.get("billingAddress") or {}, node.get("shippingAddress") or {}
    place = shipping if shipping.get("countryCodeV2") else billing
    return buyer(
        product_id(customer["id"]) if (customer := node.get("customer")) else "",
        # The parcel may be a gift; the person who pays is the customer.
        billing.get("name") or shipping.get("name"),
        node.get("email"),
        *map(place.get, ("city", "provinceCode", "countryCodeV2")),
    )


def _parcels(node: Node) -> list[Node]:
    return [each for each in node["fulfillments"] if each["status"] == "SUCCESS"]


def _has_arrived(parcel: Node) -> bool:
    """`PICKED_UP` is by the customer. The carrier's is `CARRIER_PICKED_UP`."""
    return bool(parcel["deliveredAt"]) or parcel["displayStatus"] in ("DELIVERED", "PICKED_UP")


def _location(node: Node) -> str:
    """The store that sold it, or else the place that shipped most of it, or is to ship it."""
    parcels = sorted(_parcels(node), key=lambda each: -each["totalQuantity"])
    parts = node.get("fulfillmentOrders", ()) if is_waiting(node) else ()
    places = (
        node["retailLocation"],
        *(each["location"] for each in parcels),
        *(
            each["assignedLocation"]["location"]
            for each in parts
            if each["status"] not in ("CANCELLED", "CLOSED")
        ),
    )
    return next(map(_place, filter(None, places)), "")


def _status(node: Node) -> OrderStatus:
    if node["cancelledAt"]:
        return "cancelled"
    if node["test"]:
        return "test"
    if is_waiting(node):
        return "pending"
    if parcels := _parcels(node):
        return "delivered" if all(map(_has_arrived, parcels)) else "shipped"
    return "shipped" if node["displayFulfillmentStatus"] == "FULFILLED" else "unknown"


def _hold_ups(node: Node) -> Iterator[Fulfilment]:
    parts, stated = node.get("fulfillmentOrders", []), node["displayFulfillmentStatus"]
    holds = [hold for part in parts if part["status"] == "ON_HOLD" for hold in part["fulfillmentHolds"]]
    if holds or stated == "ON_HOLD":
        yield Fulfilment(
            "on_hold", error=", ".join(dict.fromkeys(text(hold["displayReason"]) for hold in holds))
        )
    elif stated == "REQUEST_DECLINED" or any(part["requestStatus"] == "REJECTED" for part in parts):
        yield Fulfilment("unshipped", error="the fulfilment service declined it")
    elif stated == "SCHEDULED":
        yield Fulfilment("scheduled")


def _payment(transaction: Node) -> str:
    if transaction["status"] == "SUCCESS":
        return _PAYMENTS.get(transaction["kind"], "")
    return "failed" if transaction["status"] in ("FAILURE", "ERROR") else "pending"


def _write_off(node: Node, lines: list[Line]) -> None:
    by_id = {stated["id"]: line for stated, line in zip(node["lineItems"], lines, strict=True)}
    for each in (each for refund in node["refunds"] for each in refund["refundLineItems"]):
        if each.get("restockType") == "NO_RESTOCK" and (line := by_id.get(each["lineItem"]["id"])):
            line.written_off = (line.written_off or 0) + each["quantity"]


def _edited_away(node: Node, order: Order) -> Decimal:
    """Shopify's total keeps what an edit or an exchange removed, though nobody pays it or is paid back."""
    removed = sum(
        sum(line.amount for line in each.lines) + each.shipping + each.tax - each.amount
        for each in order.refunds
        if each.lines is not None
    )
    paid = sum(_money(each["amountSet"]) for each in node["transactions"] if _payment(each) == "captured")
    never_due = _money(node["totalPriceSet"]) - paid - max(_money(node["totalOutstandingSet"]), ZERO)
    return max(min(Decimal(removed), never_due), ZERO)


def _refund(order: Node, node: Node, at: datetime | None) -> Refund:
    moved = [each for each in node["transactions"] if (each["kind"], each["status"]) == ("REFUND", "SUCCESS")]
    refund = Refund(sum((_money(each["amountSet"]) for each in moved), ZERO), at)
    if not (node["refundLineItems"] or node["refundShippingLines"]):
        refund.lines = None if refund.amount else []
        return refund
    places = {line["id"]: place for place, line in enumerate(order["lineItems"])}
    refund.lines = lines = []
    for each in node["refundLineItems"]:
        refund.tax += (tax := _money(each["totalTaxSet"]))
        # An edit between the two queries can name a line that the order lacked. The next sync has both.
        if (place := places.get(each["lineItem"]["id"])) is not None:
            sold = order["lineItems"][place]
            value = _net(_money(each["subtotalSet"]), tax, _paid_for(sold), _tax_inside(order, sold))
            lines.append(RefundedLine(place, each["quantity"], value))
    paid = sum((_money(each["discountedPriceSet"]) for each in order["shippingLines"]), ZERO)
    inside = sum((_tax_inside(order, each) for each in order["shippingLines"]), ZERO)
    for each in node["refundShippingLines"]:
        refund.tax += (tax := _money(each["taxAmountSet"]))
        refund.shipping += _net(_money(each["subtotalAmountSet"]), tax, paid, inside)
    return refund


def _net(subtotal: Decimal, tax: Decimal, paid: Decimal, inside: Decimal) -> Decimal:
    """Shopify does not say whether a refund's subtotal holds tax where prices do, so the rate decides.

    The customer `paid` for the whole line, with that tax `inside`.
    """
    if not inside:
        return subtotal
    holds_tax = abs(subtotal * inside - tax * paid) <= abs((subtotal + tax) * inside - tax * paid)
    return subtotal - tax if holds_tax else subtotal
