"""What purchase orders would cost, by the rules that would make them. It orders nothing."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice

from tango_core.domain.money import micros_per_minor, to_micros
from tango_core.domain.purchases import PurchaseLine, value_of
from tango_core.domain.quantities import exact
from tango_core.domain.text import fold, some_of
from tango_core.planning.models.plan import NO_SUPPLIER
from tango_core.planning.models.pricing import Priced, PricedOrder, Pricing, PricingQuery
from tango_core.planning.models.purchases import NewPurchase
from tango_core.planning.purchases.new_order import foresee
from tango_core.store.purchases import read_purchases
from tango_core.store.snapshot import Snapshot


def price_buy_list(snapshot: Snapshot, query: PricingQuery) -> Pricing:
    orders, everything, notes = [], list[PurchaseLine](), []
    for order in query.orders:
        lines, earlier = list[PurchaseLine](), None
        if wanted := [line for row in order.rows for line in row]:
            asked = NewPurchase(supplier=order.supplier or NO_SUPPLIER, lines=wanted)
            lines, supplier, earlier, doubts = foresee(snapshot, asked)
            notes += [*doubts, *_still_open(snapshot, supplier)] if query.review else []
        in_turn = iter(lines)
        costs = [_priced(snapshot, [*islice(in_turn, len(row))]).cost for row in order.rows]
        repeats = earlier.number if earlier else None
        orders.append(PricedOrder(**dict(_priced(snapshot, lines)), row_costs=costs, repeats=repeats))
        everything += lines

    left, cost = None, _cost(snapshot, everything)
    if query.budget is not None and cost is not None:
        budget = to_micros(Decimal(str(query.budget))) // micros_per_minor(snapshot.currency)
        left = snapshot.money(budget - cost)
    totals = _priced(snapshot, everything)
    return Pricing(**snapshot.header(notes), totals=totals, left_in_budget=left, orders=orders)


def _priced(snapshot: Snapshot, lines: Sequence[PurchaseLine]) -> Priced:
    cost = _cost(snapshot, lines)
    return Priced(
        products_to_order=len(lines),
        units=exact(sum(line.quantity for line in lines)),
        cost=None if cost is None else snapshot.money(cost),
        lines_without_cost=sum(line.unit_cost is None for line in lines),
    )


def _cost(snapshot: Snapshot, lines: Sequence[PurchaseLine]) -> int | None:
    step = micros_per_minor(snapshot.currency)
    costs = [value_of(line.quantity, line.unit_cost, step) for line in lines if line.unit_cost is not None]
    return sum(costs) if costs or not lines else None


def _still_open(snapshot: Snapshot, supplier: str) -> Iterator[str]:
    """A list in an old conversation knows nothing of the orders made since."""
    purchases = reversed(read_purchases(snapshot.connection))
    if open_ := [
        f"{each.number} of {each.at[:10]}"
        for each in purchases
        if any(each.outstanding) and fold(each.supplier) == fold(supplier)
    ]:
        yield f"Still to come from this supplier: {some_of(open_, 3)}. A list made before then leaves it out."
