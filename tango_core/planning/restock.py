"""Project Tango's reorder rule: cover the lead time and a safety margin at the last 30 days' pace."""

import math
from collections.abc import Iterator, Sequence

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, in_category
from tango_core.catalog.stock import IS_GOODS, ON_SALE, low_products, low_stock_notes
from tango_core.domain.money import rounded
from tango_core.domain.periods import Period
from tango_core.domain.replies import CategoryFilter
from tango_core.domain.text import counted, some_of
from tango_core.planning.demand import days_covered, demand_notes, sold_by_product
from tango_core.planning.models import Assumptions, DemandWindow, Recommendation, Restock, RestockQuery
from tango_core.sales.caveats import NO_ORDERS
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import tally
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

LEAD_DAYS = 14
SAFETY_DAYS = 7
LOOKBACK_DAYS = 30
FLAT_QUANTITY = 20


def restock(snapshot: Snapshot, query: RestockQuery) -> Restock:
    window = Period.ending_on(snapshot.as_of_day, LOOKBACK_DAYS)
    units = sold_by_product(snapshot, window, ["units"])["units"].clip(0).tolist()
    low = low_products(snapshot, query)
    rows = sorted((_recommendation(row, units[row.id]) for row in low), key=_urgency)
    pager = snapshot.pager(query)
    page, paging = pager.take(rows[pager.window], len(rows))
    return Restock(
        **snapshot.header(
            low_stock_notes(snapshot, query),
            demand_notes(snapshot),
            _rule_notes(snapshot, window, low, rows),
            _fast_seller_notes(snapshot, query, units),
            pager.notes,
        ),
        **paging,
        filters=CategoryFilter(category=query.category),
        threshold_used=query.threshold,
        assumptions=Assumptions(
            supplier_lead_time_days=LEAD_DAYS,
            safety_stock_days=SAFETY_DAYS,
            sales_lookback_days=LOOKBACK_DAYS,
            fallback_flat_restock_quantity=FLAT_QUANTITY,
        ),
        window=DemandWindow(
            start=window.start,
            end=window.last_day,
            orders_in_window=int(tally(snapshot.connection, Selection(window), ["orders"])["orders"][0]),
            total_orders=snapshot.extent.counted,
        ),
        recommendations=page,
    )


def _needed(units: int) -> int:
    return math.ceil(units * (LEAD_DAYS + SAFETY_DAYS) / LOOKBACK_DAYS)


def _recommendation(product: ProductRow, units: int) -> Recommendation:
    velocity = units / LOOKBACK_DAYS
    return Recommendation(
        product_id=product.key,
        product_name=product.name,
        sku=product.sku,
        current_stock=product.stock,
        units_sold_in_window=units,
        daily_velocity=rounded(velocity, 3),
        days_of_cover=rounded(max(product.stock, 0) / velocity, 1) if units else None,
        basis="demand_velocity" if units else "fallback_flat_rate",
        recommended_reorder_quantity=max((_needed(units) if units else FLAT_QUANTITY) - product.stock, 0),
    )


def _urgency(row: Recommendation) -> tuple[float, int]:
    return math.inf if row.days_of_cover is None else row.days_of_cover, -row.recommended_reorder_quantity


def _rule_notes(
    snapshot: Snapshot, window: Period, low: Sequence[ProductRow], rows: list[Recommendation]
) -> Iterator[str]:
    if snapshot.order_days is None:
        yield NO_ORDERS
    elif (days := days_covered(snapshot, window)) < LOOKBACK_DAYS:
        yield f"Orders cover only {days} of the {LOOKBACK_DAYS} days, so real demand may be higher."
    if flat := sum(row.basis == "fallback_flat_rate" for row in rows):
        yield (
            f"Nothing sold in the window for {counted(flat, 'product')}. Topping up to {FLAT_QUANTITY} is a "
            "flat rule, not a sign of demand: check before ordering."
        )
    if slower := sum((row.lead_time_days or 0) > LEAD_DAYS for row in low):
        yield f"The supplier takes longer than the assumed {LEAD_DAYS} days for {counted(slower, 'product')}."


def _fast_seller_notes(snapshot: Snapshot, query: RestockQuery, units: list[int]) -> Iterator[str]:
    above = select(products.c.id, products.c.name, products.c.stock).where(
        IS_GOODS, ON_SALE, in_category(query.category), products.c.stock > query.threshold
    )
    short = [row for row in snapshot.connection.execute(above) if row.stock < _needed(units[row.id])]
    if short:
        short.sort(key=lambda row: row.stock / units[row.id])
        yield (
            f"Above the threshold, but running out within {LEAD_DAYS + SAFETY_DAYS} days: "
            f"{some_of(row.name for row in short)}. A `threshold` of {max(row.stock for row in short)} "
            "includes them."
        )
