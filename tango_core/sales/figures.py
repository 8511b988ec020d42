"""From the ledger's sums to the figures that replies show."""

from collections.abc import Mapping
from typing import Any

from tango_core.domain.money import divide
from tango_core.domain.quantities import exact
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import Sums, tally
from tango_core.store.snapshot import Snapshot

MEASURES = (
    "orders",
    "gift_orders",
    "unpriced",
    "units",
    "gross",
    "discounts",
    "returns",
    "shipping",
    "tax",
    "adjustments",
    "unpaid",
    "gift_cards",
)
Totals = dict[str, Any]


def totals_of(snapshot: Snapshot, selection: Selection, *more: str) -> Totals:
    sums = tally(snapshot.connection, selection, (*MEASURES, "foreign_currency", *more))
    return group_of(with_derived(sums), 0)


def with_derived(sums: Sums) -> Sums:
    net = sums["gross"] - sums["discounts"] - sums["returns"]
    return sums | {"net": net, "total": net + sums["shipping"] + sums["tax"] + sums["adjustments"]}


def group_of(sums: Sums, group: int) -> Totals:
    return {name: exact(values[group].item()) for name, values in sums.items()}


def has_prices(totals: Mapping[str, int]) -> bool:
    return not 0 < totals["unpriced"] == totals["orders"]


def amount(snapshot: Snapshot, totals: Mapping[str, int], name: str) -> float | None:
    """None where no order has a price, because zero would be a wrong answer."""
    return snapshot.money(totals[name]) if has_prices(totals) else None


def selling_orders(sums: Mapping[str, Any]) -> Any:
    """What averages are taken over: the orders that have prices, and more than gift cards."""
    return sums["orders"] - sums["unpriced"] - sums["gift_orders"]


def average_order_value(snapshot: Snapshot, totals: Totals) -> float | None:
    priced = selling_orders(totals)
    average = divide(totals["gross"] - totals["discounts"], priced) if priced else 0
    return snapshot.money(average) if has_prices(totals) else None
