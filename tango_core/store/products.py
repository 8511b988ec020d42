"""Derives the products table from listings, stock counts, deliveries and what has been sold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, delete, insert

from tango_core.domain.assembled import Assembled
from tango_core.domain.assembly import assemble
from tango_core.domain.bundles import flattened, of_a_bundle
from tango_core.domain.cost_history import Stated, step_on, steps_of
from tango_core.domain.descriptions import describe
from tango_core.domain.listings import Listing
from tango_core.domain.money import UNKNOWN_CURRENCY, micros_per_minor
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.rates import Rates
from tango_core.domain.spellings import searchable
from tango_core.domain.superseded_exports import LastSync
from tango_core.domain.text import fold
from tango_core.domain.vendors import Variant, latest_vendors
from tango_core.store.bulk import chunks, next_id
from tango_core.store.counts import read_listings
from tango_core.store.links import read_links
from tango_core.store.product_arrays import write_arrays
from tango_core.store.product_stock import NO_STOCK, Cells, stocks_of
from tango_core.store.purchases import deliveries_by_product
from tango_core.store.sold_items import sold_items
from tango_core.store.tables import items, products

# The product of money that belongs to no line, and of items that are no longer on any order.
NO_PRODUCT = 0
_TEXTS = ("sku", "category", "vendor", "supplier", "description", "size", "color", "style")


def rebuild_products(connection: Connection, rates: Rates) -> list[Assembled]:
    syncs = [
        LastSync(link.platform, link.counted_at, link.change_id)
        for link in read_links(connection)
        if link.counted_at and link.change_id
    ]
    assembled = assemble(
        [_converted(each, rates) for each in read_listings(connection)], sold_items(connection), syncs
    )
    assembled.sort(key=lambda each: each.key)
    known = [(product, product.facts()) for product in assembled]
    vendors = latest_vendors(
        [Variant(facts["family"], facts.get("handle", ""), product.vendors()) for product, facts in known]
    )
    of_items = describe(known)
    delivered, landed = deliveries_by_product(connection, rates, _names_of(known))
    named = _Names(known)
    stated = {at: facts["components"] for at, (_, facts) in enumerate(known) if facts.get("components")}
    bundles = flattened({at: named.places_of(components) for at, components in stated.items()})
    rows = [
        _row(number, product, facts | {"vendor": vendor})
        | stock
        | _costs(product, landed.get(product.key, []))
        | {"sells_like": named.id_of(facts.get("sells_like")), "components": None, "bundle_fault": ""}
        for number, ((product, facts), vendor, stock) in enumerate(
            zip(known, vendors, stocks_of(connection, known, delivered, bundles), strict=True), 1
        )
    ]
    for at in stated.keys() - bundles.keys():
        unknown = [name for name, _ in stated[at] if not named.id_of([name] * 3)]
        rows[at]["bundle_fault"] = f"no single product is {unknown[0]}" if unknown else "it holds itself"
    for at, components in bundles.items():
        rows[at] |= NO_STOCK | of_a_bundle([(rows[part], units) for part, units in components.items()])
    connection.execute(delete(products))
    for chunk in chunks(rows):
        connection.execute(insert(products), chunk)

    product_of_item = [NO_PRODUCT] * next_id(connection, items)
    for number, product in enumerate(assembled, 1):
        for sold in product.sold:
            product_of_item[sold.id] = number
    write_arrays(connection, rows, product_of_item, of_items, [x.get("ships", True) for _, x in known])
    return assembled


class _Names:
    """Finds the products that one product's facts name."""

    def __init__(self, known: Sequence[tuple[Assembled, Cells]]) -> None:
        is_needed = any(facts.get("components") or facts.get("sells_like") for _, facts in known)
        self._finder = ProductFinder(_names_of(known if is_needed else ()))
        self._places = {product.key: at for at, (product, _) in enumerate(known)}

    def id_of(self, names: Sequence[str] | None) -> int | None:
        key = self._finder.find(*names) if names else None
        return self._places[key] + 1 if key else None

    def places_of(self, components: Iterable[tuple[str, float]]) -> dict[int, float]:
        """None are known unless all are."""
        found: defaultdict[int, float] = defaultdict(float)
        for name, units in components:
            if not (number := self.id_of([name] * 3)):
                return {}
            found[number - 1] += units
        return found


def _names_of(known: Iterable[tuple[Assembled, Cells]]) -> Iterator[Sequence[Any]]:
    return ((*product.names(), [each.names() for each in product.parts]) for product, _ in known)


def _converted(listing: Listing, rates: Rates) -> Listing:
    """A price or cost that has no rate is unknown."""
    if not listing.facts.get("currency") or rates.currency == UNKNOWN_CURRENCY:
        return listing
    rate = rates.of(listing.facts["currency"], date.fromisoformat(listing.observed_at[:10]))
    facts, step = dict(listing.facts), micros_per_minor(rates.currency)
    for name in facts.keys() & {"price", "cost"} if rate != 1 else ():
        amount = facts.pop(name)
        facts |= {name: round(amount * rate / step) * step} if rate else {}
    if rate != 1 and "costs" in facts:
        facts["costs"] = [[*when, round(cost * rate / step) * step] for *when, cost in facts["costs"] if rate]
    return listing._replace(facts=facts)


def _row(number: int, product: Assembled, facts: Cells) -> Cells:
    text = {name: facts.get(name, "") for name in _TEXTS}
    tags, dropped_at = facts.get("tags", []), product.dropped_at
    parts = [each.names() for each in product.parts[1:]]
    labels = [facts["name"], text["sku"], text["category"], *tags, *(x for _, *names in parts for x in names)]
    return {
        **text,
        **{name: facts[name] for name in ("name", "family", "kind")},
        **{name: facts.get(name) for name in ("price", "lead_time_days", "case_pack", "min_order")},
        "id": number,
        "key": product.key,
        "status": "archived" if dropped_at else facts.get("status", "active"),
        "listed": int(product.listed and not dropped_at),
        "dropped_at": dropped_at,
        "published": int(facts.get("published", True)),
        "price_is_last_sold": int(facts["price_is_last_sold"]),
        "ambiguous": int(product.ambiguous),
        "overruled": " ".join(sorted(facts["overruled"])),
        "options": facts.get("options", []),
        "tags": tags,
        "parts": parts,
        "sku_search": searchable(text["sku"]),
        "category_search": fold(text["category"]),
        "label_search": "\n".join(map(searchable, labels)),
        "description_search": searchable(f"{text['description']} {text['vendor']}"),
    }


def _costs(product: Assembled, landed: list[Stated]) -> Cells:
    stated = [*product.stated_costs(), *landed]
    steps = steps_of(stated) if stated else []
    _, cost, buying_price = step_on(steps, date.today().isoformat()) or (None, None, None)
    history = [next(run)[:2] for _, run in groupby(steps, lambda step: step.cost)]
    return {"cost": cost, "buying_price": buying_price, "cost_history": history}
