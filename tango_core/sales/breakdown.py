"""The rows of a sales report: every group's figures, in order, a page at a time."""

from typing import Any, cast, get_args

import numpy as np
from numpy.typing import NDArray

from tango_core.domain.errors import BadRequest
from tango_core.domain.money import micros_per_minor
from tango_core.domain.paging import PageFields
from tango_core.domain.periods import Grain, Period
from tango_core.domain.quantities import exact
from tango_core.sales.comparing import Compared
from tango_core.sales.dimensions import Label, dimension
from tango_core.sales.figures import (
    MEASURES,
    Totals,
    amount,
    average_order_value,
    group_of,
    selling_orders,
    with_derived,
)
from tango_core.sales.filters import BY_LINE, Filtered
from tango_core.sales.margins import cost_measures, costed_net, margin_fields
from tango_core.sales.models.report import Figures, SalesReportQuery, SalesRow, SortBy
from tango_core.sales.ranking import rankable, ranked
from tango_core.sales.row_changes import RowChanges
from tango_core.sales.timeline import Timeline
from tango_core.store.ledger.columns import COUNTS
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import ALL_IN_ONE, Grouping, Sums, tally
from tango_core.store.snapshot import Snapshot

# Enough to see who leads. `limit` asks for more.
_USUAL_ROWS = 25
_AMOUNTS = {
    "gross_sales": "gross",
    "net_sales": "net",
    "total_sales": "total",
    "gift_card_sales": "gift_cards",
    "unpaid_sales": "unpaid",
    **{name: name for name in ("discounts", "returns", "shipping", "tax", "adjustments")},
}
_UNRANKED = {
    "product": "Postage, fees and tips",
    "product_family": "Postage, fees and tips",
    "customer": "Guests",
}


def report_sums(snapshot: Snapshot, selection: Selection, by: Grouping = ALL_IN_ONE, *more: str) -> Sums:
    measures = *MEASURES, "foreign_currency", *more
    return with_derived(tally(snapshot.connection, selection, measures, by, cost_measures(snapshot)))


def report_figures(snapshot: Snapshot, totals: Totals) -> Figures:
    return Figures(**_figure_fields(snapshot, totals))


def _figure_fields(snapshot: Snapshot, totals: Totals) -> dict[str, Any]:
    return {
        "orders": totals["orders"],
        "units": totals["units"],
        "average_order_value": average_order_value(snapshot, totals),
        **{field: amount(snapshot, totals, name) for field, name in _AMOUNTS.items()},
        **margin_fields(snapshot, totals),
    }


class Breakdown:
    def __init__(
        self,
        snapshot: Snapshot,
        query: SalesReportQuery,
        filtered: Filtered,
        period: Period,
        against: Compared | None,
    ) -> None:
        self._snapshot, self._query = snapshot, query
        self._selection = filtered.during(period)
        over_time = query.group_by in get_args(Grain)
        self._timeline = Timeline(snapshot, period, cast(Grain, query.group_by)) if over_time else None
        self._by = self._timeline.dimension if self._timeline else dimension(snapshot, str(query.group_by))
        self.sort_by: SortBy = query.sort_by or ("date" if over_time else "net_sales")
        self.notes = [BY_LINE] if self._by.grouping.column == "item" else []
        more = ["quantity"] if query.group_by == "product" else []
        self._sums = report_sums(snapshot, self._selection, self._by.grouping, *more)
        self._changes: RowChanges | None = None
        if against:
            rows = self._timeline or self._by.grouping
            self._changes = RowChanges(snapshot, self._selection, self._sums, rows, against)

    def totals(self) -> Totals:
        totals = {name: exact(values.sum().item()) for name, values in self._sums.items()}
        if self._by.grouping.column == "item":
            # An order counts in several of these groups.
            totals |= group_of(tally(self._snapshot.connection, self._selection, totals.keys() & COUNTS), 0)
        return totals

    def page(self) -> tuple[list[SalesRow], PageFields]:
        """What is never ranked comes last, so that all the rows still add up to the totals."""
        pager = self._snapshot.pager(self._query, None if self._timeline else _USUAL_ROWS)
        present = self._present()
        leading = rankable(self._by, present)
        trailing = np.intersect1d(np.flatnonzero(present), self._by.unranked).astype(np.int64)
        scores, window = self._scores(), pager.window
        rest = slice(max(window.start - len(leading), 0), window.stop - len(leading))
        groups = ranked(self._by, leading, scores, window) + ranked(self._by, trailing, scores, rest)
        page = pager.take((self._row(*each) for each in groups), len(leading) + len(trailing))
        if net := int(self._sums["net"].take(trailing).sum()):
            name = str(self._query.group_by)
            what = _UNRANKED.get(name, f"Sales with no {name.replace('_', ' ')}")
            self.notes.append(f"{what} are listed last, unranked: {self._snapshot.priced(net)} of net sales.")
        if self._query.order == "asc" and self._query.group_by in ("product", "product_family"):
            self.notes.append("Products that sold nothing have no row. `inventory_report` lists dead stock.")
        self.notes += pager.notes
        return page

    def _present(self) -> NDArray[np.bool_]:
        if self._timeline:
            return np.arange(self._by.grouping.size) > 0
        present = np.zeros(self._by.grouping.size, np.bool_)
        earlier = self._changes.earlier.values() if self._changes else ()
        for values in [*(self._sums[name] for name in MEASURES), *earlier]:
            present |= values != 0
        return present

    def _scores(self) -> list[NDArray[Any]]:
        """Ties go to higher net sales, then more units."""
        ascending = self._query.order == "asc" or (self._query.order is None and self.sort_by == "date")
        score = self._score()
        return [-score if ascending else score, self._sums["net"], self._sums["units"]]

    def _score(self) -> NDArray[Any]:
        sums = self._sums
        match self.sort_by:
            case "date" if self._timeline:
                return np.arange(self._by.grouping.size)
            case "date":
                raise BadRequest("Sorting by date needs `group_by` day, week, month or year.")
            case "change" if self._changes:
                return self._changes.sizes()
            case "change":
                raise BadRequest("Sorting by change needs `compare`.")
            case "margin" if "cost" in sums:
                per_minor = micros_per_minor(self._snapshot.currency) // self._snapshot.cost_unit
                margin = costed_net(sums) - sums["cost"] / per_minor
                known = ((sums["cost"] != 0) | (costed_net(sums) != 0)) & (sums["unpriced"] == 0)
                return np.where(known, margin, np.inf if self._query.order == "asc" else -np.inf)
            case "margin":
                raise BadRequest(
                    "No product has a cost, so there is no margin to sort by. Import costs first."
                )
            case "average_order_value":
                priced = np.maximum(selling_orders(sums), 1)
                return np.asarray((sums["gross"] - sums["discounts"]) / priced)
        return sums[_AMOUNTS.get(self.sort_by, self.sort_by)]

    def _row(self, group: int, label: Label) -> SalesRow:
        totals = group_of(self._sums, group)
        return SalesRow(
            key=label.key,
            label=label.label,
            sku=label.sku,
            kind=None if label.kind == "goods" else label.kind,
            quantity=None if label.kind in (None, "goods") else totals["quantity"],
            email=label.email,
            partial=(self._timeline and self._timeline.is_partial(group)) or None,
            **_figure_fields(self._snapshot, totals),
            **(self._changes.fields(group) if self._changes else {}),
        )
