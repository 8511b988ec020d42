"""Changes that the merchant makes in Tango."""

from datetime import datetime

from tango_core.catalog.lookup import products_named
from tango_core.changes.models import Reset
from tango_core.domain.errors import NotAllowed
from tango_core.domain.listings import MERCHANT
from tango_core.domain.records import Product, ProductKind
from tango_core.domain.text import counted, some_of
from tango_core.sales.status import shop_status
from tango_core.store.journal import Change
from tango_core.store.listings import ListingLoader
from tango_core.store.simulated import simulated_order_ids
from tango_core.store.snapshot import Snapshot


def set_kind(snapshot: Snapshot, change: Change, product: str, kind: ProductKind) -> None:
    found = products_named(snapshot, product)
    loader = ListingLoader(change)
    for row in found:
        # The SKU and name let the edit follow the product when a later import gives it another id.
        loader.add(Product(MERCHANT, datetime.now(), id=row.key, sku=row.sku, title=row.name, kind=kind))
    loader.flush()
    change.subjects.update(f"product {row.key}" for row in found)
    change.summary = f"Marked as {kind}: {some_of(row.name for row in found)}"


def reset(snapshot: Snapshot, change: Change) -> Reset:
    if snapshot.kind == "real":
        raise NotAllowed(
            f"'{snapshot.name}' is a real shop, so it was not reset. It holds no simulated orders to remove."
        )
    before = shop_status(snapshot)
    simulated = simulated_order_ids(change.connection)
    change.remove_orders(simulated)
    change.summary = f"Removed {counted(len(simulated), 'simulated order')}"
    return Reset(
        **snapshot.header(),
        reset=True,
        products=before.products,
        orders=before.orders,
        removed_orders=len(simulated),
    )
