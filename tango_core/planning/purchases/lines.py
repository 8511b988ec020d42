"""The rows of the buy list: a product's line, a style's grid, a transfer, and their totals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

import numpy as np

from tango_core.domain.money import digits, from_micros, micros_per_minor, to_major, to_micros
from tango_core.domain.periods import day_from
from tango_core.domain.purchases import value_of
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.text import counted
from tango_core.planning.forecast.history import Flags, Floats
from tango_core.planning.models.forecast import USUAL_SERVICE_LEVEL, AtLocation
from tango_core.planning.models.plan import PlanLine, PlanTotals, SizeToBuy, StyleLine, Transfer
from tango_core.planning.purchases.needs import Needs
from tango_core.planning.purchases.reasons import reason, style_reason
from tango_core.planning.styles import by_size

_Amount = TypeVar("_Amount", int, float)


class Lines:
    """Products go by their places in `needs`. Only the rows that a reply shows are put into words."""

    def __init__(self, needs: Needs, chosen: Flags, quantities: Floats, suppliers: list[str | None]) -> None:
        self._needs, self._chosen, self._quantities, self._suppliers = needs, chosen, quantities, suppliers
        self._snapshot, self._step = needs.outlook.snapshot, micros_per_minor(needs.outlook.snapshot.currency)
        paid = needs.prices * (1 - needs.forecast.discount(0, needs.horizon))
        self._at_risk = np.rint(needs.units_at_risk * paid / self._step)
        [listed] = (needs.at_risk & chosen).nonzero()
        urgency = (-needs.units_at_risk, needs.days_left, needs.order_by)
        # By supplier, and then by style or lone product.
        self.groups: defaultdict[int, defaultdict[str | int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for at in listed[np.lexsort([each[listed] for each in urgency])].tolist():
            self.groups[needs.supplier[at]][needs.rows[at].style or at].append(at)
        self._sizes = defaultdict(list)
        for at, row in enumerate(needs.rows):
            if row.style:
                self._sizes[needs.supplier[at], row.style].append(at)

    def line(self, at: int) -> PlanLine:
        needs, row, timing = self._needs, self._needs.rows[at], self._needs.timings[at]
        quantity, needed = exact(self._quantities[at]), exact(needs.quantity[at])
        cost = self._cost(at)
        return PlanLine(
            product_id=row.key,
            product_name=row.name,
            sku=row.sku,
            supplier=self._suppliers[needs.supplier[at]],
            style=row.style or None,
            size=row.size if row.style else None,
            stock=row.stock,
            sold_since_count=row.sold_since_count or None,
            on_order=needs.on_order[at],
            expected_units=round(needs.expected[at], 2),
            runs_out_on=needs.runs_out_on(at, needs.days_left),
            order_by=day_from(needs.order_by[at]) if needed and not needs.outlook.is_out_of_date else None,
            lead_time_days=timing.lead_time,
            lead_time_assumed=timing.is_assumed,
            quantity=quantity,
            quantity_without_budget=needed if quantity < needed else None,
            unit_cost=from_micros(row.buying_price),
            cost=None if cost is None else self._snapshot.money(cost),
            sales_at_risk=self._snapshot.money(int(self._at_risk[at])) if needs.has_price[at] else None,
            locations=needs.locations.of(row.id, needs.expected[at]),
            reason=reason(needs, at, quantity),
        )

    def style(self, listed: list[int]) -> StyleLine:
        needs, first = self._needs, listed[0]
        row, supplier = needs.rows[first], needs.supplier[first]
        places = {needs.rows[at].key: at for at in self._sizes.get((supplier, row.style), listed)}
        sizes = {
            label: places[x.key] for label, x in by_size([needs.rows[at] for at in places.values()]).items()
        }
        return StyleLine(
            **dict(self.totals(listed)),
            style=row.style or row.name,
            sku=None if row.style else row.sku,
            supplier=self._suppliers[supplier],
            stock=exact(needs.stock[list(sizes.values())].sum()),
            on_order=exact(needs.on_order[list(sizes.values())].sum()),
            runs_out_on=needs.runs_out_on(min(listed, key=needs.days_left.__getitem__), needs.days_left),
            sizes=[
                SizeToBuy(
                    size=label if row.style else "",
                    product_id=needs.rows[at].key,
                    stock=needs.rows[at].stock,
                    quantity=exact(self._quantities[at]),
                    unit_cost=from_micros(needs.rows[at].buying_price),
                )
                for label, at in sizes.items()
            ],
            reason=style_reason(needs, sizes, self._quantities)
            if row.style
            else reason(needs, first, exact(self._quantities[first])),
        )

    def totals(self, listed: Sequence[int]) -> PlanTotals:
        needs = self._needs
        ordered = [at for at in listed if self._quantities[at]]
        cost = _known_sum(map(self._cost, ordered))
        at_risk = _known_sum(int(self._at_risk[at]) if needs.has_price[at] else None for at in listed)
        return PlanTotals(
            products_to_order=len(ordered),
            units=exact(self._quantities[ordered].sum()),
            cost=None if cost is None else self._snapshot.money(cost),
            sales_at_risk=None if at_risk is None else self._snapshot.money(at_risk),
            order_by=day_from(needs.order_by[ordered].min())
            if ordered and not needs.outlook.is_out_of_date
            else None,
        )

    def transfers(self) -> Iterator[Transfer]:
        """The best sellers first."""
        needs = self._needs
        if not needs.locations.demand_is_known:
            return
        upper = np.maximum(needs.forecast.upper(needs.horizon, USUAL_SERVICE_LEVEL), needs.expected)
        for at in np.argsort(-needs.expected * needs.prices.clip(1), kind="stable").tolist():
            row = needs.rows[at]
            is_wanted = self._chosen[at] and needs.is_live[at]
            for move in needs.locations.moves(row.id, needs.expected[at], upper[at]) if is_wanted else ():
                yield Transfer(
                    product_id=row.key,
                    product_name=row.name,
                    sku=row.sku,
                    from_location=move.source,
                    to_location=move.target,
                    quantity=move.quantity,
                    reason=f"{move.target} has {quantity_text(move.stock)} and should sell "
                    f"{move.expected:,.1f} in {counted(int(needs.horizon[at]), 'day')}, while "
                    f"{move.source} has more than it needs.",
                )

    def locations(self) -> list[AtLocation]:
        needs, totals = self._needs, dict[str, AtLocation]()
        for at in np.flatnonzero(self._chosen).tolist() if needs.locations.names else ():
            for each in needs.locations.of(needs.rows[at].id, needs.expected[at] * needs.is_live[at]) or ():
                if (total := totals.setdefault(each.location, each)) is not each:
                    total.stock = exact(total.stock + each.stock)
                    if total.expected_units is not None:
                        total.expected_units = round(total.expected_units + (each.expected_units or 0), 2)
        return list(totals.values())

    def _cost(self, at: int) -> int | None:
        price = self._needs.rows[at].buying_price
        return None if price is None else value_of(exact(self._quantities[at]), price, self._step)


def with_quantities(line: StyleLine, changed: Mapping[str, float], currency: str) -> StyleLine:
    """The row as the merchant has changed it. `changed` is by product id."""
    sizes = [x.model_copy(update={"quantity": changed.get(x.product_id, x.quantity)}) for x in line.sizes]
    ordered, step = [size for size in sizes if size.quantity], micros_per_minor(currency)
    cost = _known_sum(
        None if x.unit_cost is None else value_of(x.quantity, to_micros(Decimal(str(x.unit_cost))), step)
        for x in ordered
    )
    figures = {"units": exact(sum(size.quantity for size in ordered)), "products_to_order": len(ordered)}
    return line.model_copy(update=figures | {"sizes": sizes, "cost": cost and to_major(cost, currency)})


def totals_of(lines: Sequence[StyleLine], currency: str) -> PlanTotals:
    ordered = [line for line in lines if line.units]
    cost, at_risk = _known_sum(x.cost for x in ordered), _known_sum(x.sales_at_risk for x in lines)
    return PlanTotals(
        products_to_order=sum(line.products_to_order for line in ordered),
        units=exact(sum(line.units for line in ordered)),
        cost=cost and round(cost, digits(currency)),
        sales_at_risk=at_risk and round(at_risk, digits(currency)),
        order_by=min((line.order_by for line in ordered if line.order_by), default=None),
    )


def _known_sum(amounts: Iterable[_Amount | None]) -> _Amount | None:
    listed = list(amounts)
    known = [amount for amount in listed if amount is not None]
    return sum(known) if known or not listed else None
