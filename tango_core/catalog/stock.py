"""Which products are low, and what a reader should know before trusting a stock figure."""

import math
from collections.abc import Iterator
from datetime import date

from sqlalchemy import ColumnElement, func, select

from tango_core.catalog.lookup import ProductRow, category_notes, in_category
from tango_core.catalog.models import Alert, AlertQuery, Alerts
from tango_core.domain.periods import Period
from tango_core.domain.replies import CategoryFilter
from tango_core.domain.text import counted, some_of
from tango_core.sales.query import Grouping, Selection, add_up
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

CRITICAL_BELOW = 3
IS_GOODS = products.c.kind == "goods"
ON_SALE = products.c.status == "active"
NO_STOCK = "No stock level is known, so Tango cannot tell what is low. Import an inventory export."
_FRESH_DAYS = 2
_SELLING_DAYS = 90


def low_stock_alerts(snapshot: Snapshot, query: AlertQuery) -> Alerts:
    low = _low_products(snapshot, query)
    pager = snapshot.pager(query)
    page, paging = pager.take(low[pager.window], len(low))
    return Alerts(
        **snapshot.header(low_stock_notes(snapshot, query), pager.notes),
        **paging,
        filters=CategoryFilter(category=query.category),
        threshold_used=query.threshold,
        alert_count=len(low),
        critical_count=sum(alert.severity == "critical" for alert in low),
        stock_as_of=stock_as_of(snapshot),
        alerts=page,
    )


def _low_products(snapshot: Snapshot, query: AlertQuery) -> list[Alert]:
    """Goods on sale whose stock is known: those that sell, shortest cover first, then the rest."""
    columns = [products.c[name] for name in ("id", "key", "name", "sku", "stock")]
    low = select(*columns).where(IS_GOODS, ON_SALE, _is_low(query)).order_by(products.c.stock, products.c.id)
    rows = snapshot.connection.execute(low).all()
    sold = _sold_lately(snapshot) if rows else []
    alerts = [_alert(row, sold[row.id]) for row in rows]
    return sorted(alerts, key=_urgency)


def _sold_lately(snapshot: Snapshot) -> list[float]:
    """By product id."""
    window = Selection(Period.ending_on(snapshot.latest_day, _SELLING_DAYS))
    by_product = Grouping(len(snapshot.products.kind), "item", snapshot.products.product_of_item)
    return list(add_up(snapshot, window, ["units_sold"], by_product)["units_sold"].tolist())


def _urgency(alert: Alert) -> tuple[float, float]:
    sold = alert.units_last90_days
    return max(alert.current_stock, 0) / sold if sold else math.inf, -sold


def low_stock_notes(snapshot: Snapshot, query: AlertQuery) -> Iterator[str]:
    yield from category_notes(snapshot, query.category)
    yield from stock_notes(snapshot, in_category(query.category) & ON_SALE)
    if off_sale := snapshot.connection.scalar(select(func.count()).where(IS_GOODS, ~ON_SALE, _is_low(query))):
        yield f"Left out: {counted(off_sale, 'draft or archived product')} with low stock."


def stock_as_of(snapshot: Snapshot) -> str | None:
    newest: str | None = snapshot.connection.scalar(select(func.max(products.c.stock_at)))
    return newest


def stock_notes(snapshot: Snapshot, chosen: ColumnElement[bool]) -> Iterator[str]:
    untracked = func.count().filter(products.c.stock.is_(None), products.c.listed == 1)
    figures = select(untracked, func.min(products.c.stock_at), func.max(products.c.stock_at))
    unknown, oldest, newest = snapshot.connection.execute(figures.where(IS_GOODS, chosen)).one()
    if oldest is None and stock_as_of(snapshot) is None:
        yield NO_STOCK
        return
    if unknown:
        yield f"Stock is unknown or not tracked for {counted(unknown, 'product')}, and is not taken as zero."
    if oldest and (snapshot.today - date.fromisoformat(oldest[:10])).days > _FRESH_DAYS:
        when = f"on {oldest[:10]}" if oldest[:10] == newest[:10] else f"from {oldest[:10]} to {newest[:10]}"
        yield f"Stock was counted {when}. A restock since then is known only if it was received in Tango."


def bundle_notes(snapshot: Snapshot) -> Iterator[str]:
    broken = select(products.c.name, products.c.bundle_fault).where(products.c.bundle_fault != "")
    if rows := snapshot.connection.execute(broken.order_by(products.c.id)).all():
        yield f"Not counted as bundles: {some_of(f'{name} ({fault})' for name, fault in rows)}."


def _is_low(query: AlertQuery) -> ColumnElement[bool]:
    return (products.c.stock <= query.threshold) & in_category(query.category)


def _alert(row: ProductRow, sold: float) -> Alert:
    return Alert(
        product_id=row.key,
        product_name=row.name,
        sku=row.sku,
        current_stock=row.stock,
        units_last90_days=sold,
        severity="critical" if row.stock < CRITICAL_BELOW else "low",
    )
