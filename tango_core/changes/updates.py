"""The merchant's own figures for products and suppliers, entered in bulk as one change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, get_args

from pydantic.alias_generators import to_camel, to_snake

from tango_core.catalog.lookup import (
    ProductRow,
    one_product,
    products_by_id,
    products_by_key,
    products_or_style,
)
from tango_core.changes.models import Edit, Editable, ProductUpdate, Updated, UpdateQuery
from tango_core.changes.supplier_updates import update_suppliers
from tango_core.domain.advice import argument
from tango_core.domain.cost_history import cost_history_text
from tango_core.domain.errors import BadRequest
from tango_core.domain.listings import MERCHANT
from tango_core.domain.money import from_micros
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.quantities import as_stated, exact
from tango_core.domain.records import Product, StockCount
from tango_core.domain.sizes import size_order
from tango_core.domain.text import one_line, some_of
from tango_core.store.journal import Change
from tango_core.store.listings import ListingLoader
from tango_core.store.products import rebuild_products
from tango_core.store.snapshot import Snapshot
from tango_core.store.sold_items import simulated_units

_MONEY = ("cost", "price")
_SHARED = "Some products share a SKU, name or style that was given, and all of them were updated."


def update_products(
    snapshot: Snapshot, change: Change, query: UpdateQuery, counted_at: Mapping[str, datetime] | None = None
) -> Updated:
    """`counted_at` dates the stock of some products, by key, earlier than now."""
    if not (query.products or query.suppliers):
        raise BadRequest("Nothing to update. Give `products`, `suppliers` or both.")
    notes = ["This changes Tango's copy, not your shop's platform."]
    edits = (
        _update_products(snapshot, change, query.products, counted_at or {}, notes) if query.products else []
    )
    # After the products, which may have just been given these suppliers.
    edits += update_suppliers(snapshot, change, query.suppliers or [], notes)
    change.affects_products = False
    names = dict.fromkeys(edit.name for edit in edits)
    fields = dict.fromkeys(to_snake(edit.field).replace("_", " ") for edit in edits)
    change.summary = (
        f"Updated {', '.join(fields)} of {some_of(names)}" if edits else "Confirmed what was stored"
    )
    return Updated(
        **snapshot.header(notes),
        summary=change.summary,
        change_id=change.id,
        total_edits=len(edits),
        edits=snapshot.fitting(edits, ROW_BUDGET - 4_000),
    )


def _update_products(
    snapshot: Snapshot,
    change: Change,
    updates: Sequence[ProductUpdate],
    counted_at: Mapping[str, datetime],
    notes: list[str],
) -> list[Edit]:
    loader, before = ListingLoader(change), {}
    simulated: defaultdict[int, float] = defaultdict(int)
    for item, units in simulated_units(snapshot.connection).items():
        simulated[int(snapshot.products.product_of_item[item])] += units
    meant = [(update, _meant(snapshot, update, notes)) for update in updates]
    for update, rows in meant:
        for row in rows:
            if row.key in before:
                raise BadRequest(f"{row.name} is listed twice. Give all its new values in one entry.")
            before[row.key] = row
            statement = _statement(row, update, simulated[row.id], counted_at.get(row.key))
            if update.sells_like:
                statement.sells_like = _like(snapshot, row, update.sells_like)
            if update.components:
                statement.components = [
                    (one_product(snapshot, x.sku).key, x.quantity) for x in update.components
                ]
            loader.add(statement, update.clear or ())
    loader.flush()
    change.subjects.update(f"product {row.key}" for row in before.values())
    if any(update.stock is not None for update in updates):
        notes.append("Later sales come off a count, and a newer count replaces it.")
    if any(row.stock_at_amazon for row in before.values()) and any(x.stock is not None for x in updates):
        notes.append("A count is of your own shelves. What Amazon holds is added to it.")
    if any(update.cost or update.price is not None for update in updates):
        notes.append("A cost or price entered here outranks later imports until it is cleared.")
    if any(x.cost and not x.cost_from for x in updates) and any(row.cost for row in before.values()):
        notes.append(
            f"A new cost holds from today. Give {argument('cost_from')} to change earlier sales too."
        )

    if any("cost" in (update.clear or ()) for update in updates):
        notes.append(
            f"Earlier sales keep the cost that they had. One with {argument('cost_from')} changes that."
        )

    rebuild_products(snapshot.connection, snapshot.rates)
    after = products_by_key(snapshot, before)
    for update, row in ((x, after[row.key]) for x, rows in meant for row in rows):
        if row.bundle_fault and update.components:
            raise BadRequest(f"Nothing was changed: {row.name} cannot be that bundle, as {row.bundle_fault}.")
        if row.components and (update.stock is not None or update.cost not in (None, from_micros(row.cost))):
            raise BadRequest(
                f"Nothing was changed: {row.name} is a bundle. Its components give its stock and cost."
            )
    return [edit for key, row in before.items() for edit in _differences(snapshot, row, after[key])]


def _like(snapshot: Snapshot, row: ProductRow, name: str) -> list[str]:
    """Of a style, the same size, or else the nearest."""
    found = [each for each in products_or_style(snapshot, name) if each.key != row.key]
    if not found or (len(found) > 1 and not (row.size and len({each.style for each in found}) == 1)):
        raise BadRequest(
            f"'{name}' must name one other product, or one style for {row.name} to take its size of."
        )
    kind, size, _ = size_order(row.size)
    like = min(
        found,
        key=lambda x: (x.size != row.size, size_order(x.size)[0] != kind, abs(size_order(x.size)[1] - size)),
    )
    return [like.key, like.sku, like.name]


def _meant(snapshot: Snapshot, update: ProductUpdate, notes: list[str]) -> Sequence[ProductRow]:
    """Sizes that share a SKU may share a cost, but not a count."""
    if not update.model_dump(exclude={"sku"}, exclude_none=True):
        raise BadRequest(
            f"Nothing to update for '{update.sku}'. Give a new value, such as {argument('stock')} or "
            f"{argument('cost')}."
        )
    if update.cost_from and update.cost is None:
        raise BadRequest(f"Give '{update.sku}' the {argument('cost')} that holds from {update.cost_from}.")
    if both := [name for name in update.clear or () if getattr(update, name) is not None]:
        raise BadRequest(f"Set {argument(both[0])} or {argument('clear')} it for '{update.sku}', not both.")
    if update.stock is not None:
        return [one_product(snapshot, update.sku)]
    found = products_or_style(snapshot, update.sku)
    if len(found) > 1 and _SHARED not in notes:
        notes.append(_SHARED)
    return found


def _statement(
    row: ProductRow, update: ProductUpdate, simulated: float, counted_at: datetime | None
) -> Product:
    """The SKU and name let the edit follow the product when a later import gives it another id."""
    now, facts = (
        datetime.now(),
        update.model_dump(include={*get_args(Editable)} - {"sells_like", "components"}, exclude_none=True),
    )
    facts |= {name: Decimal(str(facts[name])) for name in _MONEY if name in facts}
    if update.supplier:
        facts["supplier"] = one_line(update.supplier)
    if update.stock is not None:
        # Simulated orders come off every count, and this one is to show as it was entered.
        facts["stock"] = [StockCount(as_stated(update.stock + simulated), counted_at or now)]
        facts["tracked"] = True if row.stock is None else None
    return Product(
        MERCHANT, now, id=row.key, sku=row.sku, title=row.name, cost_from=update.cost_from, **facts
    )


def _differences(snapshot: Snapshot, before: ProductRow, after: ProductRow) -> Iterator[Edit]:
    def shown(row: ProductRow, name: str) -> Any:
        value = getattr(row, name)
        if name in ("sells_like", "components") and value:
            parts = [(value, 0)] if name == "sells_like" else value
            rows = products_by_id(snapshot, [part for part, _ in parts])
            return ", ".join(f"{x:g} × {rows[part].name}" if x else rows[part].name for part, x in parts)
        if name == "stock" and value is not None:
            return exact(value)
        return from_micros(value) if name in _MONEY else None if value == "" else value

    for name in ("stock", *get_args(Editable)):
        if (old := shown(before, name)) != (new := shown(after, name)):
            yield Edit(product_id=after.key, name=after.name, field=to_camel(name), before=old, after=new)
    if before.cost == after.cost and (old := cost_history_text(before.cost_history)) != (
        new := cost_history_text(after.cost_history)
    ):
        yield Edit(product_id=after.key, name=after.name, field="costHistory", before=old, after=new)
