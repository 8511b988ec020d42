"""A bundle is sold as one product and made of others, which give it its stock and its cost."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from tango_core.domain.cost_history import ALWAYS

BUNDLE_TABLE = "bundles"
MOST_COMPONENTS, MOST_NESTING = 200, 10
# For each bundle, how many of each component one holds.
Bundles = Mapping[int, Mapping[int, float]]


def flattened(stated: Bundles) -> Bundles:
    """With bundles inside bundles opened up. One that holds itself, or has no known components, is none."""
    opened: dict[int, Mapping[int, float]] = {}
    for _ in range(MOST_NESTING):
        for bundle, parts in stated.items():
            if parts and bundle not in opened and all(x in opened or not stated.get(x) for x in parts):
                whole: Counter[int] = Counter()
                for part, units in parts.items():
                    whole.update({x: units * each for x, each in opened.get(part, {part: 1}).items()})
                opened[bundle] = whole
    return opened


def of_a_bundle(components: Sequence[tuple[Mapping[str, Any], float]]) -> dict[str, Any]:
    """From each component's row and quantity. Where one lacks a cost, the bundle keeps any of its own."""
    cells: dict[str, Any] = {"components": [[row["id"], units] for row, units in components], "sold_out": []}
    if all(row["stock"] is not None for row, _ in components):
        own = ((row["stock"] - (row["stock_at_amazon"] or 0)) / units for row, units in components)
        cells["stock"] = max(math.floor(round(min(own), 6)), 0)
        cells["stock_at"] = min(row["stock_at"] for row, _ in components)
        cells["stock_until"] = max(row["stock_until"] for row, _ in components)
    if all(row["cost_history"] for row, _ in components):

        def cost_on(day: str) -> int:
            latest = ([x for since, x in row["cost_history"] if since <= day][-1] for row, _ in components)
            return round(sum(cost * units for cost, (_, units) in zip(latest, components, strict=True)))

        days = sorted({ALWAYS, *(since for row, _ in components for since, _ in row["cost_history"])})
        cells["cost_history"] = [[day, cost_on(day)] for day in days]
        cells["cost"] = cells["buying_price"] = cost_on(date.today().isoformat())
    return cells
