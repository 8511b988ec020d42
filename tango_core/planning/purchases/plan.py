"""The buy list: every product at risk, by supplier."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from tango_core.catalog.lookup import category_notes, no_such
from tango_core.catalog.stock import stock_as_of
from tango_core.domain.money import digits, from_micros, micros_per_minor, to_major, to_micros
from tango_core.domain.pages import ROW_BUDGET, size_of
from tango_core.domain.periods import day_from
from tango_core.domain.purchases import value_of
from tango_core.domain.quantities import exact
from tango_core.domain.text import fold
from tango_core.planning.models.plan import (
    NO_SUPPLIER,
    Plan,
    PlanFilters,
    PlanLine,
    PlanQuery,
    PlanTotals,
    SupplierTotals,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.budget import within_budget
from tango_core.planning.purchases.caveats import budget_notes, plan_notes
from tango_core.planning.purchases.needs import Needs, can_be_ordered
from tango_core.planning.purchases.reasons import reason
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_names, supplier_of

_SUPPLIERS_BUDGET = 4_000
# The plan has more notes than most replies.
_LINES_BUDGET = ROW_BUDGET - 2_000


def plan_purchases(snapshot: Snapshot, query: PlanQuery) -> Plan:
    outlook, suppliers = Outlook(snapshot), supplier_names(snapshot.connection)
    category, supplier = (name and fold(name) for name in (query.category, query.supplier))
    chosen = [
        row
        for row in outlook.rows
        if category in (None, row.category_search)
        and (supplier is None or supplier == fold(supplier_of(row) or NO_SUPPLIER))
    ]
    needs = Needs(outlook, [row for row in chosen if can_be_ordered(row)], query)
    step, quantities = micros_per_minor(snapshot.currency), needs.quantity
    if query.budget is not None:
        quantities = within_budget(needs, to_micros(Decimal(str(query.budget))) // step, step)

    by_supplier: defaultdict[str | None, list[PlanLine]] = defaultdict(list)
    at_risk = np.flatnonzero(needs.at_risk).tolist()
    for at in sorted(
        at_risk, key=lambda at: (needs.order_by[at], needs.days_left[at], -needs.units_at_risk[at])
    ):
        name = suppliers.get(fold(supplier_of(needs.rows[at])))
        by_supplier[name].append(_line(needs, at, exact(quantities[at]), name))
    subtotals = [
        SupplierTotals(supplier=name, **dict(totals_of(lines, snapshot.currency)))
        for name, lines in by_supplier.items()
    ]
    subtotals.sort(key=lambda each: (-(each.sales_at_risk or 0), -each.units))
    lines = [line for each in subtotals for line in by_supplier[each.supplier]]

    shown = snapshot.fitting(subtotals, _SUPPLIERS_BUDGET)
    pager = snapshot.pager(query)
    page, paging = pager.take(lines[pager.window], len(lines), _LINES_BUDGET - sum(map(size_of, shown)))
    return Plan(
        **snapshot.header(
            category_notes(snapshot, query.category),
            [no_such("supplier", query.supplier, suppliers.values())]
            if query.supplier and supplier not in (*suppliers, fold(NO_SUPPLIER))
            else [],
            plan_notes(needs, chosen),
            budget_notes(needs, quantities, query.budget is not None),
            [f"`suppliers` has the first {len(shown)} of {len(subtotals):,}."] if shown != subtotals else [],
            pager.notes,
        ),
        **paging,
        filters=PlanFilters(category=query.category, supplier=query.supplier),
        budget=query.budget,
        cover_days=query.cover_days,
        service_level=query.service_level,
        stock_as_of=stock_as_of(snapshot),
        totals=totals_of(lines, snapshot.currency),
        suppliers=shown,
        lines=page,
    )


def _line(needs: Needs, at: int, quantity: float, supplier: str | None) -> PlanLine:
    row, price, snapshot = needs.rows[at], needs.prices[at], needs.outlook.snapshot
    step, needed = micros_per_minor(snapshot.currency), exact(needs.quantity[at])
    return PlanLine(
        product_id=row.key,
        product_name=row.name,
        sku=row.sku,
        supplier=supplier,
        stock=row.stock,
        sold_since_count=row.sold_since_count or None,
        on_order=needs.on_order[at],
        expected_units=round(needs.expected[at], 2),
        runs_out_on=needs.runs_out_on(at, needs.days_left),
        order_by=day_from(needs.order_by[at]) if needed else None,
        lead_time_days=int(needs.lead[at]),
        lead_time_assumed=bool(needs.lead_is_assumed[at]),
        quantity=quantity,
        quantity_without_budget=needed if quantity < needed else None,
        unit_cost=from_micros(row.buying_price),
        cost=None if row.buying_price is None else snapshot.money(value_of(quantity, row.buying_price, step)),
        sales_at_risk=None
        if price is None
        else snapshot.money(round(needs.units_at_risk[at] * price / step)),
        reason=reason(needs, at, quantity),
    )


def with_quantity(line: PlanLine, quantity: float, currency: str) -> PlanLine:
    """The line as the merchant has changed it."""
    cost = None
    if line.unit_cost is not None:
        unit_cost = to_micros(Decimal(str(line.unit_cost)))
        cost = to_major(value_of(quantity, unit_cost, micros_per_minor(currency)), currency)
    return line.model_copy(update={"quantity": quantity, "cost": cost})


def totals_of(lines: list[PlanLine], currency: str) -> PlanTotals:
    def known_sum(amounts: Iterable[float | None]) -> float | None:
        listed = list(amounts)
        known = [amount for amount in listed if amount is not None]
        return round(sum(known), digits(currency)) if known or not listed else None

    ordered = [line for line in lines if line.quantity]
    return PlanTotals(
        products_to_order=len(ordered),
        units=sum(line.quantity for line in ordered),
        cost=known_sum(line.cost for line in ordered),
        sales_at_risk=known_sum(line.sales_at_risk for line in lines),
        order_by=min((line.order_by for line in ordered if line.order_by), default=None),
    )
