"""Derives the products table from listings, stock counts, deliveries and what has been sold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Connection, delete, insert

from tango_core.domain.assembled import Assembled
from tango_core.domain.assembly import assemble
from tango_core.domain.bundles import Bundles, flattened, of_a_bundle
from tango_core.domain.cost_history import Stated, step_on, steps_of
from tango_core.domain.descriptions import describe
from tango_core.domain.listings import Listing
from tango_core.domain.money import UNKNOWN_CURRENCY, micros_per_minor
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.quantities import exact
from tango_core.domain.rates import Rates
from tango_core.domain.records import AT_AMAZON
from tango_core.domain.shelves import Shelf, shelves_of
from tango_core.domain.spellings import searchable
from tango_core.domain.stock import Dated, Sale, sold_out_spans, stock_from
from tango_core.domain.superseded_exports import LastSync
from tango_core.domain.text import fold
from tango_core.domain.vendors import Variant, latest_vendors
from tango_core.store.bulk import chunks, next_id
from tango_core.store.counts import read_listings
from tango_core.store.links import read_links
from tango_core.store.product_arrays import write_arrays
from tango_core.store.purchases import deliveries_by_product
from tango_core.store.sold_items import sales_around, simulated_units, sold_items
from tango_core.store.tables import items, products

# The product of money that belongs to no line, and of items that are no longer on any order.
NO_PRODUCT = 0
Cells = dict[str, Any]
_TEXTS = ("sku", "category", "vendor", "supplier", "description", "size", "color", "style")
_NO_STOCK = dict.fromkeys(
    (
        "stock",
        "stock_at_amazon",
        "stock_at",
        "stock_until",
        "delivered_since_count",
        "sold_since_count",
        "incoming",
        "stock_by_location",
    )
)


def rebuild_products(connection: Connection, rates: Rates) -> None:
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
            zip(known, vendors, _stocks(connection, known, delivered, bundles), strict=True), 1
        )
    ]
    for at in stated.keys() - bundles.keys():
        unknown = [name for name, _ in stated[at] if not named.id_of([name] * 3)]
        rows[at]["bundle_fault"] = f"no single product is {unknown[0]}" if unknown else "it holds itself"
    for at, components in bundles.items():
        rows[at] |= _NO_STOCK | of_a_bundle([(rows[part], units) for part, units in components.items()])
    connection.execute(delete(products))
    for chunk in chunks(rows):
        connection.execute(insert(products), chunk)

    product_of_item = [NO_PRODUCT] * next_id(connection, items)
    for number, product in enumerate(assembled, 1):
        for sold in product.sold:
            product_of_item[sold.id] = number
    write_arrays(connection, rows, product_of_item, of_items, [x.get("ships", True) for _, x in known])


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


def _stocks(
    connection: Connection,
    known: Sequence[tuple[Assembled, Cells]],
    delivered: Mapping[str, list[Dated]],
    bundles: Bundles,
) -> list[Cells]:
    shelves = [shelves_of(product) for product, _ in known]
    # For each component, the items that take it off the shelf as well, and how many each takes.
    within: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for bundle, components in bundles.items():
        for part, units in components.items():
            within[part] |= {each.id: units for each in known[bundle][0].sold}
    counted_at = [(each.id, shelf.counted.at) for shelf in chain(*shelves) for each in shelf.sold]
    counted_at += [
        (item, x.counted.at) for part in within for x in shelves[part][:1] for item in within[part]
    ]
    sales, reserved = sales_around(connection, counted_at), simulated_units(connection)
    return [
        _stock(
            product, facts, shelves[at], delivered.get(product.key, []), within.get(at, {}), sales, reserved
        )
        for at, (product, facts) in enumerate(known)
    ]


def _stock(
    product: Assembled,
    facts: Cells,
    shelves: list[Shelf],
    delivered: list[Dated],
    within: Mapping[int, float],
    sales: Mapping[int, list[Sale]],
    reserved: Mapping[int, float],
) -> Cells:
    in_fractions = any(each.in_fractions for each in product.sold)
    if not shelves:
        return _NO_STOCK | {"sold_out": [], "in_fractions": int(in_fractions)}
    in_bundles = [
        x._replace(quantity=x.quantity * units)
        for item, units in within.items()
        for x in sales.get(item, ())
        if not x.is_from_amazon
    ]
    held = sum(reserved.get(each.id, 0) for each in product.sold)
    held += sum(reserved.get(item, 0) * units for item, units in within.items())
    stocks = [
        stock_from(
            count,
            () if at else delivered,
            [x for each in sold for x in sales.get(each.id, ()) if x.is_from_amazon == is_at_amazon]
            + ([] if at else in_bundles),
            0 if at else held,
        )
        for at, (count, sold, is_at_amazon, _) in enumerate(shelves)
    ]
    counts = [shelf.counted for shelf in shelves]
    # One empty shelf of several is no stock-out.
    history = chain(delivered, *(listing.counts for listing in product.listings)) if len(shelves) == 1 else ()
    return {
        "stock": exact(sum(each.units for each in stocks)),
        "stock_at_amazon": exact(max(stocks[-1].units - stocks[-1].delivered, 0))
        if shelves[-1].is_at_amazon
        else None,
        "stock_at": max(count.at for count in counts),
        "stock_until": max(each.until for each in stocks),
        "delivered_since_count": stocks[0].delivered,
        "sold_since_count": exact(sum(each.sold for each in stocks)),
        "incoming": facts.get("incoming"),
        "stock_by_location": _by_location(shelves),
        "sold_out": sold_out_spans(history),
        "in_fractions": int(in_fractions or any((each.quantity or 0) % 1 for each in (*counts, *delivered))),
    }


def _by_location(shelves: Sequence[Shelf]) -> dict[str, float] | None:
    counts: defaultdict[str, float] = defaultdict(int)
    for shelf in shelves:
        unnamed = AT_AMAZON if shelf.is_at_amazon else ""
        for place, units in shelf.places or [(unnamed, shelf.counted.quantity or 0)]:
            counts[place] += units
    return dict(sorted(counts.items())) if len(counts) > 1 else None
