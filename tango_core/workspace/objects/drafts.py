"""What the built-in drafts do to the shop."""

from collections.abc import Mapping
from copy import deepcopy
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from tango_core.catalog.lookup import ProductRow, one_product
from tango_core.changes.models import Changed, ProductUpdate, UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import micros_per_minor, money_text
from tango_core.domain.purchases import value_of
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.records import Product
from tango_core.domain.replies import Reply
from tango_core.domain.text import counted, fold, one_line, some_of
from tango_core.orders.models import PlacementQuery
from tango_core.orders.placement import place_order
from tango_core.planning.models.purchases import NewPurchase
from tango_core.planning.purchases.new_order import create_purchase_order, foresee
from tango_core.store.journal import Begin
from tango_core.store.listings import ListingLoader
from tango_core.store.products import rebuild_products
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.dictionary.words import shops_own
from tango_core.workspace.draft_changes import Applier, Plan, as_query, updating
from tango_core.workspace.models.common import Fault

Data = Mapping[str, Any]
# Of a product that was made in Tango. Unlike the merchant's edits, it gives way to a later import.
_ORIGIN = "draft"
# What a copy of a saved draft must not repeat.
ONLY_ONCE = {"purchase_order": ("reference", "expected_on")}
_LISTED_ONLY = ("name", "category", "description")


def with_products(snapshot: Snapshot, data: Data) -> tuple[Data, list[Fault]]:
    """The draft with each line's product id, and a fault for each line that names no one product."""
    content, faults = deepcopy(dict(data)), []
    for name in ("lines", "items"):
        for number, line in enumerate(content.get(name, ())):
            try:
                line["sku"] = one_product(snapshot, one_line(line["sku"])).key
            except BadRequest as error:
                faults.append(Fault(path=f"/{name}/{number}/sku", message=str(error)))
    return content, faults


def _purchase_order(snapshot: Snapshot, data: Data) -> Plan:
    query = as_query(NewPurchase, data)
    lines, supplier, earlier, doubts = foresee(snapshot, query)
    make = partial(create_purchase_order, snapshot, query=query)
    if earlier:
        return Plan(f"Nothing: this repeats {earlier.number}. A new `reference` makes a second order.", make)
    minor = micros_per_minor(snapshot.currency)
    costs = [value_of(line.quantity, line.unit_cost, minor) for line in lines if line.unit_cost is not None]
    cost = snapshot.priced(sum(costs)) if costs else "an unknown amount"
    if 0 < len(costs) < len(lines):
        cost += f" and an unknown amount for {counted(len(lines) - len(costs), 'product')}"
    units, where = (
        counted(sum(line.quantity for line in lines), "unit"),
        f" from {supplier}" if supplier else "",
    )
    listed = some_of(f"{quantity_text(line.quantity)} × {line.name}" for line in lines)
    return Plan(f"Make a purchase order for {units}{where}, costing {cost}: {listed}.", make, doubts)


def _order(snapshot: Snapshot, data: Data) -> Plan:
    items = [{"product_id": each["sku"], "quantity": each["quantity"]} for each in data["items"]]
    query = as_query(PlacementQuery, {**data, "items": items})
    priced = place_order(snapshot, query, None)

    def make(begin: Begin) -> Reply:
        with begin() as change:
            return place_order(snapshot, query, change)

    names = some_of(each.product_name for each in priced.updated_stock_levels)
    total = money_text(priced.receipt.total_amount, snapshot.currency)
    if snapshot.kind == "real":
        return Plan(
            f"Price an order of {names} at {total}. A real shop stores no simulated order.", lambda _: priced
        )
    return Plan(f"Store a simulated order of {total}, and lower the stock of {names}.", make)


def _product(snapshot: Snapshot, data: Data) -> Plan:
    figures = {name: value for name, value in data.items() if name not in _LISTED_ONLY}
    update = as_query(ProductUpdate, figures)
    stated = ", ".join(
        f"{name} to {exact(value) if name == 'stock' else value}"
        for name, value in update
        if value is not None and name != "sku"
    )
    if shops_own(snapshot, "product", update.sku):
        row = one_product(snapshot, update.sku)
        _refuse_new_wording(row, data)
        if not stated:
            raise BadRequest(f"The shop has {row.name} already. Give a new value, such as `price` or `cost`.")
        return Plan(
            f"For {row.name}, set {stated}.", partial(updating, snapshot, UpdateQuery(products=[update]))
        )
    if not (name := one_line(data.get("name", ""))):
        raise BadRequest(
            f"No product has the SKU, id or name '{update.sku}'. To add it as new, give its `name`."
        )
    if shops_own(snapshot, "product", name):
        raise BadRequest(
            f"A product with another SKU is called '{name}'. Give that one's SKU, or another name."
        )
    effect = f"Add the new product {name} ({update.sku}){f', and set {stated}' * bool(stated)}."
    return Plan(effect, lambda begin: _add(snapshot, begin, data, update))


def _refuse_new_wording(row: ProductRow, data: Data) -> None:
    for name in _LISTED_ONLY:
        if name in data and fold(data[name]) != fold(getattr(row, name)):
            raise BadRequest(
                f"That SKU is {row.name}, whose `{name}` comes from your shop's platform. "
                f"Leave `{name}` out, or give a new product another SKU."
            )


def _add(snapshot: Snapshot, begin: Begin, data: Data, update: ProductUpdate) -> Reply:
    sku, name = one_line(update.sku), one_line(data["name"])
    listing = Product(
        _ORIGIN,
        datetime.now(),
        sku=sku,
        title=name,
        category=one_line(data.get("category", "")),
        description=data.get("description"),
        price=None if update.price is None else Decimal(str(update.price)),
        # One listed product would hide all those that are known only from orders.
        listed=snapshot.has_catalogue or not snapshot.order_days,
    )
    entered = update.model_copy(update={"sku": sku, "price": None})
    with begin() as change:
        loader = ListingLoader(change)
        loader.add(listing)
        loader.flush()
        rebuild_products(snapshot.connection, snapshot.rates)
        change.subjects.add(f"product {one_product(snapshot, sku).key}")
        if entered.model_dump(exclude={"sku"}, exclude_none=True):
            update_products(snapshot, change, UpdateQuery(products=[entered]))
        change.summary = f"Added the product {name}"
    notes = ["This changes Tango's copy, not your shop's platform. An import with the same SKU updates it."]
    return Changed(**snapshot.header(notes), summary=change.summary, change_id=change.id)


DRAFTS = {
    "purchase_order": Applier("purchase", _purchase_order),
    "product": Applier("edit", _product),
    "order": Applier("order", _order),
}
