"""The planner's answer in the fields of Project Tango's restock predictor."""

import math

import numpy as np

from tango_core.catalog.lookup import category_notes
from tango_core.domain.money import rounded
from tango_core.domain.periods import Period
from tango_core.domain.quantities import exact
from tango_core.domain.replies import CategoryFilter
from tango_core.domain.text import fold, some_of
from tango_core.planning.demand import last_whole_day, sold_by_product
from tango_core.planning.models.plan import USUAL_COVER_DAYS, Policy
from tango_core.planning.models.restock import (
    Assumptions,
    DemandWindow,
    Recommendation,
    Restock,
    RestockQuery,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.caveats import plan_header, plan_notes
from tango_core.planning.purchases.lead_times import ASSUMED_LEAD_DAYS
from tango_core.planning.purchases.needs import Needs
from tango_core.planning.purchases.reasons import reason
from tango_core.sales.query import Selection, add_up
from tango_core.store.snapshot import Snapshot

_WINDOW_DAYS = 30
_LINES_BUDGET = 19_000


def restock(snapshot: Snapshot, query: RestockQuery) -> Restock:
    window = Period.ending_on(last_whole_day(snapshot), _WINDOW_DAYS)
    units = sold_by_product(snapshot, window, ["units"])["units"].clip(0).tolist()
    outlook, category = Outlook(snapshot), query.category and fold(query.category)
    chosen = [row for row in outlook.rows if category in (None, row.category_search)]
    needs = Needs(outlook, Policy())
    is_chosen = np.isin(needs.ids, [row.id for row in chosen])

    at_risk = needs.at_risk & is_chosen
    listed = at_risk if query.threshold is None else is_chosen & (needs.stock <= query.threshold)
    rows = [_recommendation(needs, at, units[row.id]) for at, row in enumerate(needs.rows) if listed[at]]
    rows.sort(key=_urgency)
    missed = [row.name for at, row in enumerate(needs.rows) if at_risk[at] and not listed[at]]
    pager = snapshot.pager(query)
    page, paging = pager.take(rows[pager.window], len(rows), _LINES_BUDGET)
    return Restock(
        **plan_header(
            outlook,
            category_notes(snapshot, query.category),
            plan_notes(needs, is_chosen, chosen),
            [f"Above the threshold, but at risk too: {some_of(missed)}. Leave it out to see them."]
            if missed
            else [],
            pager.notes,
        ),
        **paging,
        filters=CategoryFilter(category=query.category),
        threshold_used=query.threshold,
        assumptions=Assumptions(
            supplier_lead_time_days=ASSUMED_LEAD_DAYS,
            safety_stock_days=USUAL_COVER_DAYS,
            sales_lookback_days=_WINDOW_DAYS,
            fallback_flat_restock_quantity=0,
        ),
        window=DemandWindow(
            start=window.start,
            end=window.last_day,
            orders_in_window=int(add_up(snapshot, Selection(window), ["orders"])["orders"][0]),
            total_orders=snapshot.extent.counted,
        ),
        recommendations=page,
    )


def _recommendation(needs: Needs, at: int, units: float) -> Recommendation:
    row, quantity = needs.rows[at], exact(needs.quantity[at])
    velocity = float(needs.expected[at] / needs.horizon[at]) * bool(needs.is_live[at])
    return Recommendation(
        product_id=row.key,
        product_name=row.name,
        sku=row.sku,
        current_stock=row.stock,
        units_sold_in_window=units,
        daily_velocity=rounded(velocity, 3),
        days_of_cover=rounded(max(row.stock, 0) / velocity, 1) if velocity else None,
        basis="demand_velocity" if velocity else "fallback_flat_rate",
        recommended_reorder_quantity=quantity,
        reason=reason(needs, at, quantity),
    )


def _urgency(row: Recommendation) -> tuple[float, float]:
    return math.inf if row.days_of_cover is None else row.days_of_cover, -row.recommended_reorder_quantity
