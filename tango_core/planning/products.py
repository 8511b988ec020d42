"""Products with their stock and recent sales, searched and sorted, and one product's outlook."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, func, select, true

from tango_core.catalog.lookup import ProductRow, one_product, products_by_id
from tango_core.catalog.models import LOW_STOCK, ProductQuery
from tango_core.catalog.product_list import best_matches
from tango_core.catalog.stock import IS_GOODS, ON_SALE, stock_notes
from tango_core.domain.money import from_micros
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.quantities import exact
from tango_core.domain.text import fold
from tango_core.planning.demand import sold_by_product
from tango_core.planning.models.forecast import ForecastQuery
from tango_core.planning.models.plan import Policy
from tango_core.planning.models.products import (
    RECENT_DAYS,
    DemandSoFar,
    OneProduct,
    ProductOutlook,
    ProductSearch,
    ProductSummaries,
    ProductSummary,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.product_history import explained
from tango_core.planning.purchases.caveats import plan_header
from tango_core.planning.purchases.lead_times import LeadTimes
from tango_core.planning.purchases.needs import Needs, can_be_ordered
from tango_core.planning.purchases.reasons import reason
from tango_core.store.bulk import fetch_rows
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_of
from tango_core.store.tables import products

_DAYS_AHEAD = 56
_FILTERS: dict[str | None, ColumnElement[bool]] = {
    None: true(),
    "low_stock": IS_GOODS & ON_SALE & (products.c.stock <= LOW_STOCK),
    "out_of_stock": IS_GOODS & ON_SALE & (products.c.stock <= 0),
    "stock_unknown": IS_GOODS & products.c.stock.is_(None),
    "no_cost": IS_GOODS & products.c.cost.is_(None),
    "not_on_sale": ~ON_SALE,
}


class _Recent:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._lead_times = snapshot, LeadTimes(snapshot)
        self._has_prices = not 0 < snapshot.extent.unpriced >= snapshot.extent.counted
        window = Period.ending_on(snapshot.latest_day, RECENT_DAYS)
        self.sums = sold_by_product(snapshot, window, ["units", "net_sales", "orders", "unpriced"])
        self.note = f"Units and net sales are from {window.start} through {window.last_day}."

    def summary(self, row: ProductRow) -> ProductSummary:
        sold = self.sums.at(row.id)
        status = "unlisted" if self._snapshot.has_catalogue and not row.listed else row.status
        return ProductSummary(
            id=row.key,
            name=row.name,
            sku=row.sku,
            category=row.category,
            supplier=supplier_of(row),
            remark=row.kind if row.kind != "goods" else "" if status == "active" else status,
            price=from_micros(row.price),
            price_is_last_sold=row.price_is_last_sold,
            cost=from_micros(row.cost),
            stock=row.stock,
            stock_as_of=row.stock_at,
            moved_since_count=bool(row.sold_since_count or row.delivered_since_count),
            is_low=can_be_ordered(row) and row.stock <= LOW_STOCK,
            lead_time_days=self._lead_times.known(row),
            units=sold["units"],
            net_sales=sold.shown("net_sales") if self._has_prices else None,
        )


def browse_products(snapshot: Snapshot, query: ProductSearch) -> ProductSummaries:
    recent, pager = _Recent(snapshot), snapshot.pager(query)
    wanted = ProductQuery(search=query.search, category=query.category)
    ids = [row[0] for row in best_matches(snapshot, wanted, _FILTERS[query.only])]
    if query.sort_by or not query.search:
        values = _sort_values(snapshot, recent, query.sort_by)
        known = (number for number in ids if values[number] not in (None, ""))
        unknown = [number for number in ids if values[number] in (None, "")]
        ids = sorted(known, key=values.__getitem__, reverse=query.descending or not query.sort_by) + unknown
    rows = products_by_id(snapshot, ids[pager.window])
    page, paging = pager.take((recent.summary(rows[number]) for number in ids[pager.window]), len(ids))
    notes = [recent.note] if snapshot.order_days else []
    return ProductSummaries(
        **snapshot.header(notes, stock_notes(snapshot, IS_GOODS), pager.notes), **paging, products=page
    )


def _sort_values(snapshot: Snapshot, recent: _Recent, name: str | None) -> list[Any]:
    """By product id."""
    if name is None:
        # Postage would often lead.
        sold = zip(recent.sums["net_sales"].tolist(), recent.sums["units"].tolist(), strict=True)
        return [
            each if is_goods else None
            for each, is_goods in zip(sold, snapshot.products.is_goods.tolist(), strict=True)
        ]
    if name in ("units", "net_sales"):
        return list(recent.sums[name.removesuffix("_sales")].tolist())
    supplier = func.coalesce(func.nullif(products.c.supplier, ""), products.c.vendor)
    chosen = select(supplier if name == "supplier" else products.c[name]).order_by(products.c.id)
    found = (value for (value,) in fetch_rows(snapshot.connection, chosen))
    return [None, *(fold(value) if isinstance(value, str) else value for value in found)]


def product_summary(snapshot: Snapshot, name: str) -> OneProduct:
    return OneProduct(**snapshot.header(), product=_Recent(snapshot).summary(one_product(snapshot, name)))


def product_outlook(snapshot: Snapshot, name: str) -> ProductOutlook:
    row, outlook = one_product(snapshot, name), Outlook(snapshot)
    detail = explained(outlook, [row.id], ForecastQuery())
    reply = ProductOutlook(
        **plan_header(outlook, outlook.notes()),
        history=detail.history,
        demand=list(_demand(outlook, row.id)) if detail.history else [],
        method=detail.method,
        stock=None,
    )
    if can_be_ordered(row):
        theirs = [
            x for x in outlook.rows if can_be_ordered(x) and fold(supplier_of(x)) == fold(supplier_of(row))
        ]
        needs, at = Needs(outlook, Policy(), theirs), [each.id for each in theirs].index(row.id)
        reply.stock, reply.on_order = exact(needs.stock[at]), exact(needs.on_order[at])
        reply.runs_out_on, reply.quantity = needs.runs_out_on(at, needs.days_left), exact(needs.quantity[at])
        reply.reason = reason(needs, at, reply.quantity)
    return reply


def _demand(outlook: Outlook, product: int) -> Iterator[DemandSoFar]:
    days = np.arange(7, _DAYS_AHEAD + 1, 7)
    forecast = outlook.forecast.of(np.full(len(days), product))
    bounds = forecast.upper(days, 0.05), forecast.expected(days), forecast.upper(days, 0.95)
    for ahead, low, expected, high in zip(days.tolist(), *bounds, strict=True):
        yield DemandSoFar(
            day=outlook.start + (ahead - 1) * ONE_DAY,
            low=min(low, expected),
            expected=round(expected, 2),
            high=max(high, expected),
        )
