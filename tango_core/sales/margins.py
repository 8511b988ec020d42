"""Margin on the products whose cost is known. A missing cost is never taken as zero."""

from collections.abc import Iterator
from typing import Any

from tango_core.domain.money import divide, micros_per_minor, percent
from tango_core.sales.figures import Totals
from tango_core.store.ledger.tally import Weighted
from tango_core.store.snapshot import Snapshot


def cost_measures(snapshot: Snapshot) -> dict[str, Weighted]:
    """For `tally`. Empty where no product has a cost."""
    cost, is_goods = snapshot.of_items(snapshot.products.cost), snapshot.of_items(snapshot.products.is_goods)
    costed = cost > 0
    if not costed.any():
        return {}
    measures = {"cost": Weighted("units", cost), "costed_net": Weighted("net", costed)}
    if (uncosted := (is_goods == 1) & ~costed).any():
        measures |= {"costed_sold": Weighted("sold", costed), "uncosted_sold": Weighted("sold", uncosted)}
    return measures


def margin_fields(snapshot: Snapshot, totals: Totals) -> dict[str, Any]:
    # Units without a price would add their cost and no sales.
    if totals["unpriced"] or not (totals.get("cost") or totals.get("costed_net")):
        return {}
    cost = divide(totals["cost"], micros_per_minor(snapshot.currency))
    margin = totals["costed_net"] - cost
    return {
        "cost_of_goods": snapshot.money(cost),
        "margin": snapshot.money(margin),
        "margin_percent": percent(margin, totals["costed_net"]),
        "cost_coverage_percent": _coverage(totals),
    }


def margin_notes(snapshot: Snapshot, totals: Totals) -> Iterator[str]:
    if not margin_fields(snapshot, totals):
        return
    yield "Margin uses each product's current cost and leaves out shipping and fees."
    if (known := _coverage(totals)) is not None:
        yield f"Cost is missing for {100 - known:.1f}% of the units sold. Margin covers only the rest."


def _coverage(totals: Totals) -> float | None:
    if not totals.get("uncosted_sold"):
        return None
    # Never rounded up to a full 100.
    return min(percent(totals["costed_sold"], totals["costed_sold"] + totals["uncosted_sold"]) or 0, 99.9)
