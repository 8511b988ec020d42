"""Whether a file that nobody chose plainly continues a shop.

Each rule gives a doubt, as a sentence for the merchant, or None. A doubt only costs a question, and a
wrong yes costs the shop's figures, so whatever the data leaves open is a doubt.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from tango_core.changes.continuity.customers import doubt_about_customers
from tango_core.changes.continuity.orders import ArrivingOrders
from tango_core.changes.continuity.products import doubt_about_products
from tango_core.domain.cost_rules import CostRule
from tango_core.domain.records import RETURNS, STATEMENT, Cost, Customer, Order, Product, Source, Supplier
from tango_core.store.snapshot import Snapshot

NOTHING_TO_GO_BY = "The shop is empty, so nothing shows that this is its export."


def doubt_about(snapshot: Snapshot, sources: Iterable[Source]) -> str | None:
    """Every table must pass by itself. Each is read to its end, so that a faulty one raises its error."""
    doubts = [doubt for source in sources for doubt in _doubts(snapshot, source) if doubt]
    if doubts and not snapshot.as_of and not snapshot.has_catalogue:
        return NOTHING_TO_GO_BY
    return next(iter(doubts), None)


def _doubts(snapshot: Snapshot, source: Source) -> Iterable[str | None]:
    sales: dict[str, ArrivingOrders] = {}
    products: defaultdict[str, list[Product]] = defaultdict(list)
    people, has_suppliers, has_costs = [], False, False
    for record in source.records():
        if isinstance(record, Order):
            # A statement has a document for each day.
            platform = re.sub(f"(?<={STATEMENT})/.*", "", record.platform.partition(RETURNS)[0])
            if platform not in sales:
                sales[platform] = ArrivingOrders(snapshot, platform)
            sales[platform].add(record)
        elif isinstance(record, Product):
            products[record.origin].append(record)
        elif isinstance(record, Customer):
            people.append(record.buyer)
        else:
            has_suppliers |= isinstance(record, Supplier)
            has_costs |= isinstance(record, Cost | CostRule)
    yield from (each.doubt() for each in sales.values())
    yield from (doubt_about_products(snapshot, source.log.name, each) for each in products.values())
    if people:
        yield doubt_about_customers(snapshot, people)
    if has_suppliers:
        yield "It gives suppliers' lead times, which anybody could have written."
    if has_costs and not sales:
        yield "It lists costs, and no order that shows whose they are."
