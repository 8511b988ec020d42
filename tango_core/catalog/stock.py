"""Which products are low, and what a reader should know before trusting a stock figure."""

from collections.abc import Iterator, Sequence
from datetime import date

from sqlalchemy import ColumnElement, func, select

from tango_core.catalog.lookup import ProductRow, category_notes, in_category
from tango_core.catalog.models import Alert, AlertQuery, Alerts
from tango_core.domain.replies import CategoryFilter
from tango_core.domain.text import counted
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products

CRITICAL_BELOW = 3
IS_GOODS = products.c.kind == "goods"
ON_SALE = products.c.status == "active"
NO_STOCK = "No stock level is known, so Tango cannot tell what is low. Import an inventory export."
_FRESH_DAYS = 2


def low_stock_alerts(snapshot: Snapshot, query: AlertQuery) -> Alerts:
    low = low_products(snapshot, query)
    pager = snapshot.pager(query)
    page, paging = pager.take(map(_alert, low[pager.window]), len(low))
    return Alerts(
        **snapshot.header(low_stock_notes(snapshot, query), pager.notes),
        **paging,
        filters=CategoryFilter(category=query.category),
        threshold_used=query.threshold,
        alert_count=len(low),
        critical_count=sum(row.stock < CRITICAL_BELOW for row in low),
        stock_as_of=stock_as_of(snapshot),
        alerts=page,
    )


def low_products(snapshot: Snapshot, query: AlertQuery) -> Sequence[ProductRow]:
    """Goods on sale whose stock is known, emptiest first."""
    columns = [products.c[name] for name in ("id", "key", "name", "sku", "stock")]
    low = select(*columns).where(IS_GOODS, ON_SALE, _is_low(query)).order_by(products.c.stock, products.c.id)
    return snapshot.connection.execute(low).all()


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
        yield f"Stock was counted {when}. Later sales are not taken off it."


def _is_low(query: AlertQuery) -> ColumnElement[bool]:
    return (products.c.stock <= query.threshold) & in_category(query.category)


def _alert(row: ProductRow) -> Alert:
    return Alert(
        product_id=row.key,
        product_name=row.name,
        sku=row.sku,
        current_stock=row.stock,
        severity="critical" if row.stock < CRITICAL_BELOW else "low",
    )
