"""What the merchant should check after an import."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import func, select

from tango_core.catalog.likely_pairs import likely_pairs
from tango_core.catalog.stock import bundle_notes
from tango_core.changes.dropped_products import dropped_notes
from tango_core.domain.advice import MERGE, option
from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.outlines import family_of
from tango_core.domain.records import Supplier
from tango_core.domain.text import counted, fold, some_of
from tango_core.sales.caveats import converted_notes, left_out_notes
from tango_core.store.counts import standing_counts
from tango_core.store.loader import Loaded, orders_by_currency
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_names
from tango_core.store.tables import orders, products

_REMARKS = {
    "older": "Kept as stored, because the file has an older state of",
    "cut": "Kept as stored, because the file starts or ends in the middle of",
    "moved": "The file corrected the date of",
    "reused": "Kept beside earlier orders of the same number were",
}


def import_notes(snapshot: Snapshot, loaded: Loaded, currency: str | None) -> Iterator[str]:
    yield from _currency_notes(snapshot, loaded.currency_before, currency)
    yield from left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced)
    yield from converted_notes(snapshot, snapshot.extent.converted)
    yield from loaded.orders.change.notes
    if repeated := loaded.orders.outcomes["repeated"]:
        yield f"The files overlap by {counted(repeated, 'order')}. Each counts once."
    for remark, numbers in loaded.orders.remarks.items():
        yield f"{_REMARKS[remark]} {counted(len(numbers), 'order')}: {some_of(numbers)}."
    if loaded.listings.outcomes:
        yield from dropped_notes(snapshot.connection, loaded.listings)
        yield from _older_stock(snapshot)
        yield from _overruled(snapshot)
        yield from _unmatched(snapshot)
        yield from bundle_notes(snapshot)
    if changed := loaded.listings.changed_costs:
        yield (
            f"The cost of {counted(len(changed), 'product')} changed, from the file's date on: "
            f"{some_of(changed)}. A `cost_from` column changes earlier sales too."
        )
    if loaded.suppliers:
        yield from _supplier_notes(snapshot, loaded.suppliers)
    if (
        loaded.orders.new_items
        and _has_several_platforms(snapshot)
        and (pairs := likely_pairs(snapshot).pairs)
    ):
        yield f"{counted(len(pairs), 'pair')} of products may each be one product. {MERGE} lists them."
    ambiguous = select(products.c.name).where(products.c.ambiguous == 1).order_by(products.c.id)
    if names := snapshot.connection.scalars(ambiguous).all():
        yield f"These fit no single product, so they count under their own name: {some_of(names)}."


def _has_several_platforms(snapshot: Snapshot) -> bool:
    ends = select(func.min(orders.c.platform), func.max(orders.c.platform))
    return len({family_of(name or "") for name in snapshot.connection.execute(ends).one()}) > 1


def _currency_notes(snapshot: Snapshot, before: str, asked_for: str | None) -> Iterator[str]:
    if before not in (snapshot.currency, UNKNOWN_CURRENCY):
        yield (
            f"The shop's currency is now {snapshot.currency}, not {before}. "
            "Products' prices and costs were not converted."
        )
    if asked_for and asked_for != snapshot.currency:
        yield f"This shop's orders are in {snapshot.currency}, so it stays the shop's currency."
    if snapshot.extent.foreign_currency + 2 * snapshot.extent.converted > snapshot.extent.counted:
        [(usual, _)] = orders_by_currency(snapshot.connection).most_common(1)
        if usual != snapshot.currency:
            yield (
                f"Most orders are in {usual}. Importing again with {option('currency', usual)} switches to "
                "it."
            )


def _older_stock(snapshot: Snapshot) -> Iterator[str]:
    """What a partial export leaves out cannot be dropped."""
    left_behind: Counter[str] = Counter()
    for counts in standing_counts(snapshot.connection).values():
        newest = max(count.at for count in counts.values())
        left_behind.update(
            {place: each.quantity or 0 for place, each in counts.items() if each.at[:10] < newest[:10]}
        )
    if places := sorted(+left_behind):
        yield (
            f"Stock at {some_of(places)} is from an earlier count and is still added in. "
            "If the location is gone, import it with a stock of 0."
        )
    held = select(products.c.name, products.c.stock_at).where(products.c.stock > 0).order_by(products.c.id)
    days = [(name, at[:10]) for name, at in snapshot.connection.execute(held)]
    latest = max((day for _, day in days), default="")
    if names := [name for name, day in days if day < latest]:
        yield f"Not in the count of {latest}, so their earlier stock stands: {some_of(names)}."


def _overruled(snapshot: Snapshot) -> Iterator[str]:
    differing = select(products.c.name, products.c.overruled).where(products.c.overruled != "")
    if rows := snapshot.connection.execute(differing.order_by(products.c.id)).all():
        facts = sorted({fact for row in rows for fact in row.overruled.split()})
        yield (
            f"What you entered in Tango ({', '.join(facts)}) differs from the files, and stands, for: "
            f"{some_of(row.name for row in rows)}. `tango update SKU --clear NAME` takes the file's value."
        )


def _unmatched(snapshot: Snapshot) -> Iterator[str]:
    sold = set(snapshot.products.product_of_item.tolist())
    unlisted = select(products.c.id, products.c.name).where(
        products.c.listed == 0, products.c.ambiguous == 0, products.c.dropped_at.is_(None)
    )
    names = [name for number, name in sorted(snapshot.connection.execute(unlisted)) if number not in sold]
    if names and (snapshot.has_catalogue or snapshot.order_days):
        yield f"These have no name and no sales, so check their spelling: {some_of(names)}."


def _supplier_notes(snapshot: Snapshot, suppliers: list[Supplier]) -> Iterator[str]:
    yield f"Read the terms of {counted(len(suppliers), 'supplier')}."
    known = supplier_names(snapshot.connection)
    if unused := [each.name for each in suppliers if fold(each.name) not in known]:
        yield f"No product has this supplier or vendor yet: {some_of(unused)}."
