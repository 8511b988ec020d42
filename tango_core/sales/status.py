"""What a shop holds, how fresh it is, and what is missing."""

from collections.abc import Iterator

from sqlalchemy import func, select

from tango_core.catalog.stock import IS_GOODS, stock_as_of, stock_notes
from tango_core.domain.advice import worded
from tango_core.domain.periods import Period
from tango_core.domain.text import counted
from tango_core.sales.caveats import coverage_notes, gaps, left_out_notes, refund_notes
from tango_core.sales.models.status import Gap, LinkedPlatform, ShopStatus, Standing
from tango_core.store.links import read_links
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import IS_BUNDLE, changes, customer_countries, products

_GAPS_SHOWN = 5
_PRODUCT_COUNTS = select(
    func.count().label("known"),
    func.count().filter(products.c.listed == 1).label("listed"),
    func.count().filter(products.c.ambiguous == 1).label("ambiguous"),
    func.count(products.c.stock).label("with_stock"),
    func.count(products.c.cost).label("with_cost"),
    func.sum(products.c.stock).filter(~IS_BUNDLE).label("stock"),
)
_LAST_IMPORT = select(func.max(changes.c.at)).where(changes.c.kind == "import", changes.c.undone_by.is_(None))


def standing(snapshot: Snapshot) -> Standing:
    return Standing(
        **snapshot.header(),
        kind=snapshot.kind,
        is_demo=snapshot.demo is not None,
        is_stale=snapshot.is_stale,
        revision=snapshot.revision,
        today=snapshot.today,
        latest_day=snapshot.latest_day,
        has_orders=snapshot.order_days is not None,
        links=_links(snapshot),
        link_notes=[worded(note) for note in snapshot.extent.link_notes],
    )


def shop_status(snapshot: Snapshot) -> ShopStatus:
    connection, extent = snapshot.connection, snapshot.extent
    counts = connection.execute(_PRODUCT_COUNTS).one()
    first, last = snapshot.order_days or (None, None)
    return ShopStatus(
        **snapshot.header(
            coverage_notes(snapshot, Period()),
            left_out_notes(snapshot, extent.foreign_currency, extent.unpriced),
            refund_notes(snapshot),
            stock_notes(snapshot, IS_GOODS),
            _product_notes(counts.ambiguous, counts.with_cost),
        ),
        kind=snapshot.kind,
        today=snapshot.today,
        products=counts.listed or counts.known,
        unlisted_products=counts.known - counts.listed,
        products_with_stock=counts.with_stock,
        products_with_cost=counts.with_cost,
        stock_units=counts.stock,
        stock_as_of=stock_as_of(snapshot),
        customers=connection.scalar(select(func.sum(customer_countries.c.customers))) or 0,
        orders=extent.documents,
        counted_orders=extent.counted,
        cancelled_orders=extent.cancelled,
        simulated_orders=extent.simulated,
        order_lines=extent.lines,
        first_order_date=first,
        last_order_date=last,
        last_import_at=connection.scalar(_LAST_IMPORT),
        links=_links(snapshot),
        gaps=[
            Gap(first_day=gap.start, last_day=gap.last_day, days=gap.days)
            for gap in gaps(snapshot)[:_GAPS_SHOWN]
        ],
    )


def _links(snapshot: Snapshot) -> list[LinkedPlatform]:
    return [
        LinkedPlatform(
            platform=link.platform, title=link.title, account=link.account_name, synced_at=link.synced_at
        )
        for link in read_links(snapshot.connection)
        if link.active
    ]


def _product_notes(ambiguous: int, with_cost: int) -> Iterator[str]:
    if ambiguous:
        yield (
            f"Order lines or rows for {counted(ambiguous, 'SKU or name', 'SKUs or names')} fit no single "
            "product in the catalogue. They count under their own name."
        )
    if not with_cost:
        yield "No product has a cost, so margins and stock value at cost are unknown."
