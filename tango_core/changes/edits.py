"""Changes that the merchant makes in Tango."""

from datetime import date, datetime

from tango_core.catalog.lookup import one_product, products_named
from tango_core.changes.models import Reset
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.listings import MERCHANT
from tango_core.domain.money import UNKNOWN_CURRENCY, currency_code
from tango_core.domain.rates import GivenRate
from tango_core.domain.records import Product, ProductKind
from tango_core.domain.text import counted, some_of
from tango_core.sales.status import shop_status
from tango_core.store.journal import Change
from tango_core.store.listings import ListingLoader
from tango_core.store.shop_settings import RATES, given_rates, write_setting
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


def merge_products(snapshot: Snapshot, change: Change, kept_name: str, other_name: str) -> None:
    kept, other = one_product(snapshot, kept_name), one_product(snapshot, other_name)
    if kept.key == other.key:
        raise BadRequest(f"'{kept_name}' and '{other_name}' are one product already: {kept.name}.")
    loader, into = ListingLoader(change), [kept.key, kept.sku, kept.name]
    loader.add(
        Product(MERCHANT, datetime.now(), id=other.key, sku=other.sku, title=other.name, merged_into=into)
    )
    loader.flush()
    change.subjects.update(f"product {row.key}" for row in (kept, other))
    change.summary = f"Merged {other.sku or other.name} into {kept.sku or kept.name}"


def give_rate(snapshot: Snapshot, change: Change, currency: str, rate: float, since: date | None) -> None:
    if (code := currency_code(currency)) == snapshot.currency or snapshot.currency == UNKNOWN_CURRENCY:
        raise BadRequest(
            f"A rate says what one {code} is in the shop's currency, which is {snapshot.currency}."
        )
    if not 1e-9 <= rate <= 1e9:
        raise BadRequest(f"{rate} is no rate. Give what one {code} is worth in {snapshot.currency}.")
    new = GivenRate(code, snapshot.currency, rate, str(since or ""))
    others = [each for each in given_rates(change.connection) if each._replace(rate=rate) != new]
    write_setting(change, RATES, [*others, new])
    change.summary = f"Set 1 {code} to {rate:g} {snapshot.currency}" + (f" from {since}" if since else "")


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
