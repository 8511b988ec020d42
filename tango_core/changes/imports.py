"""An import as one change, and the account it gives of itself."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from tango_core.catalog.stock import IS_GOODS
from tango_core.changes.import_notes import import_notes
from tango_core.changes.import_outcomes import ShopBefore
from tango_core.changes.models import ImportSummary, OtherThanGoods, Outcomes, SourceSummary
from tango_core.changes.replaced_deliveries import counts_before_deliveries, replaced_delivery_notes
from tango_core.domain.advice import option
from tango_core.domain.errors import NotAllowed
from tango_core.domain.import_questions import which_shop
from tango_core.domain.records import SIMULATED, Source
from tango_core.domain.text import some_of
from tango_core.store.bulk import next_id
from tango_core.store.journal import Change
from tango_core.store.loader import Loaded, Progress, load
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders, products


class Imported(NamedTuple):
    change: Change
    loaded: Loaded
    before: ShopBefore
    counts_before_deliveries: dict[str, int]


def run_import(
    change: Change, sources: Sequence[Source], currency: str | None, progress: Progress | None
) -> Imported:
    before, counts = ShopBefore(change.connection), counts_before_deliveries(change.connection)
    first_new = next_id(change.connection, orders)
    loaded = load(change, sources, currency, progress)
    _refuse_simulated_orders(change.connection, first_new)
    change.summary = f"Imported {some_of(source.log.name for source in sources)}"
    return Imported(change, loaded, before, counts)


def _refuse_simulated_orders(connection: Connection, first_new: int) -> None:
    """A sandbox's export may start a shop of its own, but its invented sales never join real ones."""
    invented = select(orders.c.id).where(orders.c.platform == f"{SIMULATED}-order").limit(1)
    earlier = orders.c.id < first_new
    if (
        connection.scalar(invented.where(~earlier))
        and connection.scalar(select(orders.c.id).where(earlier).limit(1))
        and not connection.scalar(invented.where(earlier))
    ):
        cause = "This export holds a sandbox's simulated orders, which are no sales of this shop."
        raise NotAllowed(
            f"{cause} Import it into a new one with {option('shop', 'NAME')}.", [which_shop(cause)]
        )


def import_summary(
    snapshot: Snapshot, sources: Sequence[Source], imported: Imported, currency: str | None
) -> ImportSummary:
    change, loaded, before, counts = imported
    listed = before.products(change.products, loaded.listings.outcomes)
    not_goods = select(products.c.key, products.c.name, products.c.kind).where(~IS_GOODS)
    return ImportSummary(
        **snapshot.header(
            import_notes(snapshot, loaded, currency), replaced_delivery_notes(snapshot.connection, counts)
        ),
        files=[
            SourceSummary(
                name=log.name,
                format=log.format,
                rows=log.rows,
                columns=log.columns,
                skipped=log.skipped,
                notes=log.notes,
            )
            for log in (source.log for source in sources)
        ],
        orders=Outcomes.of(loaded.orders.outcomes),
        joined_orders=before.joined_orders() if loaded.orders.outcomes["new"] else 0,
        order_lines=loaded.orders.lines,
        products=listed.counts,
        product_changes=listed.changes,
        unmatched_products=listed.unmatched,
        customers=len(loaded.customers),
        new_customers=before.new_customers(),
        costs=Outcomes.of(loaded.costs),
        costs_without_order=before.costs_without_order(),
        not_goods=[
            OtherThanGoods(product_id=key, product_name=name, kind=kind, new=not before.knew_as(key, kind))
            for key, name, kind in snapshot.connection.execute(not_goods.order_by(products.c.id))
        ],
    )
