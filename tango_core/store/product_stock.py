"""Each product's stock, from its counts, its deliveries and the sales since."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection

from tango_core.domain.assembled import Assembled
from tango_core.domain.bundles import Bundles
from tango_core.domain.quantities import exact
from tango_core.domain.records import AT_AMAZON
from tango_core.domain.shelves import Shelf, shelves_of
from tango_core.domain.stock import Dated, Sale, sold_out_spans, stock_from
from tango_core.store.sold_items import sales_around, simulated_units

Cells = dict[str, Any]


NO_STOCK = dict.fromkeys(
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


def stocks_of(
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
    stocks = [
        _stock(
            product, facts, shelves[at], delivered.get(product.key, []), within.get(at, {}), sales, reserved
        )
        for at, (product, facts) in enumerate(known)
    ]
    places = {place for each in stocks for place in each["stock_by_location"] or ()}
    has_several = len(places - {""}) > 1 or (len(places) > 1 and AT_AMAZON in places)
    return stocks if has_several else [each | {"stock_by_location": None} for each in stocks]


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
        return NO_STOCK | {"sold_out": [], "in_fractions": int(in_fractions)}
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


def _by_location(shelves: Sequence[Shelf]) -> dict[str, float]:
    counts: defaultdict[str, float] = defaultdict(int)
    for shelf in shelves:
        unnamed = AT_AMAZON if shelf.is_at_amazon else ""
        for place, units in shelf.places or [(unnamed, shelf.counted.quantity or 0)]:
            counts[place] += units
    return dict(sorted(counts.items()))
