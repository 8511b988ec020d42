"""The buy list: every product at risk, by supplier."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np

from tango_core.catalog.lookup import ProductRow, category_notes, no_such
from tango_core.catalog.stock import stock_as_of
from tango_core.domain.advice import argument
from tango_core.domain.money import from_micros, micros_per_minor, to_micros
from tango_core.domain.pages import ROW_BUDGET, size_of
from tango_core.domain.text import counted, fold
from tango_core.planning.models.plan import (
    NO_SUPPLIER,
    Plan,
    PlanFilters,
    PlanList,
    PlanQuery,
    SupplierTotals,
)
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.budget import within_budget
from tango_core.planning.purchases.cash import Overstocked, cash_by_month
from tango_core.planning.purchases.caveats import budget_notes, plan_header, plan_notes
from tango_core.planning.purchases.lines import Lines
from tango_core.planning.purchases.needs import Needs
from tango_core.planning.purchases.reasons import terms_in_words
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_names, supplier_of

# The plan has more notes than most replies.
_ROWS_BUDGET = ROW_BUDGET - 3_000
# Beside the lines, the other lists have this much room.
_BESIDE = {"suppliers": 3_000, "locations": 1_000, "transfers": 2_500, "styles": 5_000}


def plan_purchases(snapshot: Snapshot, query: PlanQuery) -> Plan:
    outlook, names = Outlook(snapshot), supplier_names(snapshot.connection)
    category, supplier = (name and fold(name) for name in (query.category, query.supplier))

    def is_chosen(row: ProductRow) -> bool:
        is_theirs = supplier is None or supplier == fold(supplier_of(row) or NO_SUPPLIER)
        return is_theirs and category in (None, row.category_search)

    needs = Needs(outlook, query)
    chosen = np.array(list(map(is_chosen, needs.rows)), bool)
    step, quantities = micros_per_minor(snapshot.currency), needs.quantity * chosen
    if query.budget is not None:
        quantities = within_budget(needs, chosen, to_micros(Decimal(str(query.budget))) // step, step)

    suppliers = [names.get(name) for name in needs.suppliers]
    lines, overstocked = Lines(needs, chosen, quantities, suppliers), Overstocked(needs, chosen)
    subtotals = {at: _subtotal(needs, lines, at, suppliers[at]) for at in lines.groups}
    in_order = sorted(subtotals, key=lambda at: (-(subtotals[at].sales_at_risk or 0), -subtotals[at].units))
    styles = [listed for at in in_order for listed in lines.groups[at].values()]
    cash = cash_by_month(needs, chosen, quantities, suppliers)
    lists: dict[PlanList | str, tuple[Sequence[Any], Callable[[Any], Any]]] = {
        "suppliers": (in_order, subtotals.__getitem__),
        "locations": (lines.locations(), _as_it_is),
        "transfers": (list(lines.transfers()), _as_it_is),
        "styles": (styles, lines.style),
        "lines": ([*chain(*styles)], lines.line),
        "cash": (
            cash,
            lambda month: month.model_copy(update={"suppliers": snapshot.fitting(month.suppliers, 9_000)}),
        ),
        "overstock": (overstocked.places, overstocked.row),
    }
    beside = ["suppliers", "locations"]
    beside += ["transfers"] if query.show in ("lines", "styles") else []
    beside += ["styles"] if query.show == "lines" and any(needs.rows[x[0]].style for x in styles) else []
    shown = {x: snapshot.fitting(map(lists[x][1], lists[x][0]), _BESIDE[x]) for x in beside}
    cut = [
        f"`{name}` has the first {len(rows)} of {len(lists[name][0]):,}."
        + (f" {argument('show')} {name} gives all." if name in ("styles", "transfers") else "")
        for name, rows in shown.items()
        if len(rows) < len(lists[name][0])
    ]
    pager, (rows, worded) = snapshot.pager(query), lists[query.show]
    room = _ROWS_BUDGET - sum(map(size_of, chain(*shown.values()))) if snapshot.paged else 0
    page, paging = pager.take(map(worded, rows[pager.window]), len(rows), room)
    parts: dict[str, Any] = {"lines": [], "cash": [x.model_copy(update={"suppliers": None}) for x in cash]}
    parts |= {name: rows for name, rows in shown.items() if rows or name == "suppliers"} | {query.show: page}
    if query.show == "cash" and any(
        len(x.suppliers) < len(y.suppliers or ()) for x, y in zip(page, cash[pager.window], strict=False)
    ):
        cut.append(f"Only the largest suppliers of a month fit. Give {argument('supplier')} for another.")
    costless = sum(month.units_without_cost or 0 for month in cash) if query.show == "cash" else 0
    return Plan(
        **plan_header(
            outlook,
            category_notes(snapshot, query.category),
            [no_such("supplier", query.supplier, names.values())]
            if query.supplier and supplier not in (*names, fold(NO_SUPPLIER))
            else [],
            plan_notes(needs, chosen, [*filter(is_chosen, outlook.rows)]),
            budget_notes(needs, chosen, quantities, query.budget is not None),
            [f"The months' costs leave out {counted(costless, 'unit')} that have none."] if costless else [],
            cut,
            pager.notes,
        ),
        **paging,
        **parts,
        filters=PlanFilters(category=query.category, supplier=query.supplier),
        budget=query.budget,
        cover_days=query.cover_days,
        service_level=query.service_level,
        holding_cost_percent=needs.stakes.holding_cost_percent,
        out_of_date=outlook.is_out_of_date,
        stock_as_of=stock_as_of(snapshot),
        totals=lines.totals(lists["lines"][0]),
        overstock_totals=overstocked.totals(),
    )


def _as_it_is(row: Any) -> Any:
    return row


def _subtotal(needs: Needs, lines: Lines, supplier: int, name: str | None) -> SupplierTotals:
    terms = needs.lead_times.terms[needs.suppliers[supplier]]
    totals = lines.totals([*chain(*lines.groups[supplier].values())])
    return SupplierTotals(
        **dict(totals),
        supplier=name,
        min_order_value=from_micros(terms.min_order_value or None),
        free_freight_from=from_micros(terms.free_freight_from or None),
        terms=terms_in_words(needs, supplier, totals.cost),
    )
