"""Margin on the products whose cost is known. A missing cost is never taken as zero."""

from collections.abc import Iterator, Mapping
from typing import Any

from tango_core.domain.money import divide, micros_per_minor, percent
from tango_core.sales.figures import Totals
from tango_core.store.ledger.columns import GIFT_CARD
from tango_core.store.ledger.tally import Weighted
from tango_core.store.snapshot import Snapshot


def cost_measures(snapshot: Snapshot) -> dict[str, Weighted]:
    """For `tally`. Empty where no product has a cost."""
    # A gift card is no sale, so it has no cost of sale.
    cost = snapshot.of_items(snapshot.products.cost * (snapshot.products.kind != GIFT_CARD))
    if not cost.any():
        return {}
    measures = {"cost": Weighted("quantity", cost // snapshot.cost_unit)}
    # Item 0 only ever carries shipping and tax.
    if (uncosted := cost == 0)[1:].any():
        measures["uncosted_net"] = Weighted("net", uncosted)
        measures["uncosted_sold"] = Weighted("sold", uncosted)
        measures["costed_sold"] = Weighted("sold", ~uncosted)
    return measures


def costed_net(sums: Mapping[str, Any]) -> Any:
    """The net sales of the products that have a cost."""
    return sums["net"] - sums.get("uncosted_net", 0)


def margin_fields(snapshot: Snapshot, totals: Totals) -> dict[str, Any]:
    # Units without a price would add their cost and no sales.
    if totals["unpriced"] or "cost" not in totals or not (totals["cost"] or costed_net(totals)):
        return {}
    cost = divide(round(totals["cost"] * snapshot.cost_unit), micros_per_minor(snapshot.currency))
    margin = costed_net(totals) - cost
    return {
        "cost_of_goods": snapshot.money(cost),
        "margin": snapshot.money(margin),
        "margin_percent": percent(margin, costed_net(totals)),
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
