"""The sales figures worked out the slow, obvious way from the records, sharing no code with Tango.

Every order's discount, tax and shipping are fixed shares of its goods, so each line's share is exact.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations
from types import SimpleNamespace

AMOUNTS = (
    "grossSales",
    "discounts",
    "returns",
    "shipping",
    "tax",
    "adjustments",
    "unpaidSales",
    "giftCardSales",
)


def facts(orders, products):
    """One for each line, and again for each refund of it."""
    for order in orders:
        if order.status in ("cancelled", "test") or order.currency not in ("", "USD"):
            continue
        goods = sum(line.quantity * line.unit_price for line in order.lines)
        for line in order.lines:
            value, product = line.quantity * line.unit_price, products[line.item.sku]
            share = value / goods
            fact = dict.fromkeys(AMOUNTS, 0) | {
                "day": order.placed_at.date(),
                "order": order.number if value > 0 else None,
                "product": line.item.sku,
                "product_family": product.title,
                "category": product.category or None,
                "vendor": product.vendor or None,
                "country": order.buyer.country or None,
                "channel": order.channel or None,
                "discount_code": order.discount_code or None,
                "customer": order.buyer.id or (order.buyer.name and f"name:{order.buyer.name}") or None,
                "cost": product.cost,
                "is_goods": product.kind == "goods",
                "kind": product.kind,
                "on_credit_note": value < 0,
                "undated": False,
            }
            parts = {"shipping": order.shipping * share, "tax": order.tax * share}
            net = value - order.discount * share
            unpaid = (net + sum(parts.values())) * (order.payment_status == "pending")
            sale = {"grossSales": value, "discounts": value - net} if value > 0 else {"returns": -value}
            yield _fact(fact | parts | sale, quantity=line.quantity, unpaidSales=unpaid)
            for refund in order.refunds:
                back = refund.amount / order.total
                yield _fact(
                    fact | {name: -part * back for name, part in parts.items()},
                    day=(refund.at or order.placed_at).date(),
                    order=None,
                    returns=net * back,
                    quantity=-line.quantity if back == 1 else 0,
                    undated=refund.at is None,
                    unpaidSales=-unpaid * back,
                )


def _fact(fields, **changes):
    fact = SimpleNamespace(**fields | changes)
    if fact.kind == "gift_card":
        fact.giftCardSales = fact.grossSales - fact.discounts - fact.returns
        fact.grossSales = fact.discounts = fact.returns = fact.unpaidSales = 0
        fact.cost = None
    elif fact.on_credit_note and not fact.is_goods:
        fact.adjustments, fact.returns = -fact.returns, 0
    fact.units = fact.quantity if fact.is_goods else 0
    fact.net = fact.grossSales - fact.discounts - fact.returns
    fact.sold = max(fact.units, 0)
    return fact


def within(all_facts, start, end):
    return [fact for fact in all_facts if start <= fact.day < end]


def total(some, name):
    return sum(getattr(fact, name) for fact in some)


def orders_in(some):
    return len({fact.order for fact in some} - {None})


def selling_orders_in(some):
    return orders_in([fact for fact in some if fact.kind != "gift_card"])


def figures(some):
    found = {name: total(some, name) for name in (*AMOUNTS, "units")}
    found["orders"], found["netSales"] = orders_in(some), total(some, "net")
    found["totalSales"] = found["netSales"] + found["shipping"] + found["tax"] + found["adjustments"]
    average = Decimal(found["grossSales"] - found["discounts"]) / (selling_orders_in(some) or 1)
    found["averageOrderValue"] = average.quantize(Decimal("0.01"), ROUND_HALF_UP)
    costed = [fact for fact in some if fact.cost]
    cost = Decimal(sum(fact.cost * fact.quantity for fact in costed))
    if cost or total(costed, "net"):
        cost = cost.quantize(Decimal("0.01"), ROUND_HALF_UP)
        found |= {"costOfGoods": cost, "margin": total(costed, "net") - cost}
    return {name: float(value) for name, value in found.items()}


def as_measured(some, measured_on):
    return [fact for fact in some if fact.order] if measured_on == "sales_before_returns" else some


def grouped(some, name):
    keys = {
        "day": lambda day: day.isoformat(),
        "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
        "month": lambda day: day.isoformat()[:7],
        "year": lambda day: str(day.year),
    }
    groups = defaultdict(list)
    for fact in some:
        groups[keys[name](fact.day) if name in keys else getattr(fact, name)].append(fact)
    return groups


def best(some, name, *scores):
    """Keys by their scores, highest first, among those whose first score is above zero."""
    groups = {key: [score(group) for score in scores] for key, group in grouped(some, name).items() if key}
    return sorted(
        (key for key in groups if groups[key][0] > 0), key=lambda key: ([-x for x in groups[key]], key)
    )


def order_days(some):
    """Of each known customer's counted orders."""
    days = {(fact.customer, fact.order): fact.day for fact in some if fact.customer and fact.order}
    by_customer = defaultdict(list)
    for (customer, _), day in days.items():
        by_customer[customer].append(day)
    return by_customer


def pairs(some):
    baskets = grouped([fact for fact in some if fact.order and fact.is_goods], "order").values()
    counts = Counter(
        pair for basket in baskets for pair in combinations(sorted({f.product for f in basket}), 2)
    )
    return sorted(((count, pair) for pair, count in counts.items() if count > 1), key=lambda x: (-x[0], x[1]))
