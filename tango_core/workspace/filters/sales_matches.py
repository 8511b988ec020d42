"""The orders or lines that meet a filter's conditions. The reports' query answers whatever it can express."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from tango_core.accounts.coded import Flags
from tango_core.domain.fields import DIMENSIONS, Totals
from tango_core.domain.periods import Grain, Period, day_number
from tango_core.domain.records import COUNTED_STATUSES
from tango_core.domain.text import counted
from tango_core.sales.caveats import FOR_NOTES, figure_notes
from tango_core.sales.query import Grouping, Selection, add_up, constants_of, totals_of
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.filters.aggregate import Layout, distinct
from tango_core.workspace.filters.conditions import Stored, leaves, mapped, members
from tango_core.workspace.filters.matches import Matches
from tango_core.workspace.filters.periods import partial_notes, period_notes, periods_of
from tango_core.workspace.filters.sales_table import SALES, SalesTable
from tango_core.workspace.filters.shop_table import not_goods_note
from tango_core.workspace.filters.table import Column

_IS_COUNTED = {"field": "counted", "operator": "equals", "value": True}
_HAS_COUNTED_STATUS = {"field": "status", "operator": "in", "value": list(COUNTED_STATUSES)}
_IS_CREDIT_NOTE = {"field": "status", "operator": "equals", "value": "credit_note"}
_OF_SIZE = ("order_total", "quantity", "unit_price")
_TELL_CREDIT_NOTES_APART = {*SALES, *_OF_SIZE, "counted", "status", "payment_status"}
_OF_PRODUCT = {"product_id", "sku", "name"}
# A currency without a rate is in no report.
_IN_REPORTS = {*DIMENSIONS, *_OF_PRODUCT, "date", "customer_id"} - {"currency"}


class SalesMatches(Matches):
    whole: SalesTable

    def __init__(self, snapshot: Snapshot, whole: SalesTable, stated: Stored) -> None:
        super().__init__(snapshot, whole, stated)
        self._periods = periods_of(stated, "date")
        self._span = Period(self._periods[0].start, self._periods[-1].end) if self._periods else Period()
        self._within = "" if self._span == Period() else " in that period"
        self._only_counted = _IS_COUNTED in _parts(self._condition)
        self._rows = whole.counted_rows if self._only_counted else whole.all_rows
        self._documents = "orders" if self._only_counted else "documents"
        self._totals: Totals | None = None

    @cached_property
    def table(self) -> SalesTable:
        return self.whole.during(self._span)

    @property
    def count(self) -> int:
        self._totals = self._totals or self._totals_of(self._condition, [self._rows])
        return int(self._totals[self._rows])

    def groups(self, layout: Layout) -> dict[str, Column]:
        measures = {name: self._measure(*each) for name, each in layout.aggregates.items()}
        names = [self._rows, *filter(None, measures.values())]
        fields = [field for field, _ in layout.keys.values()]
        # A report gives zero for a day of cancelled orders. Picked out by status, their sales are null.
        live = [] if {*fields, *self.tested} <= _IN_REPORTS else [self.whole.counted_rows, "credit_notes"]
        is_plain = all(measures.values()) and len(fields) <= 2 and all(map(self.whole.source, fields))
        if is_plain and (selection := self._selection(self._condition, names)):
            columns, sums = self._added_up(selection, layout, [*names, *live])
        else:
            columns, group, count = self._grouped(layout)
            sums = self.table.sums(self.places, group, count)
        signs_of_life = (sums[name] for name in (*live, *SALES.keys() & names))
        is_known = np.any([sums[self._rows] == 0, *signs_of_life], axis=0) | (not live)
        for name, measure in measures.items():
            if measure:
                columns[name] = self.whole.figure(sums, measure).only(is_known | (measure not in SALES))
            else:
                columns[name] = self._aggregated(*layout.aggregates[name], group, count)
        present = np.flatnonzero(np.any([sums[name] for name in names], axis=0) | (not fields))
        return {name: column.take(present) for name, column in columns.items()}

    def _measure(self, function: str, field: str | None) -> str | None:
        """The one that an aggregate comes to."""
        if function == "sum" and field in SALES:
            return field
        return {
            ("count", None): self._rows,
            ("count", "order_id"): self._rows,
            ("sum", "counted"): self.whole.counted_rows,
            ("count_distinct", "order_id"): self._documents,
            ("count_distinct", "customer_id"): "customers" if self._only_counted else None,
        }.get((function, field))

    def _added_up(
        self, selection: Selection, layout: Layout, names: list[str]
    ) -> tuple[dict[str, Column], Totals]:
        keys, by = {}, []
        for name, (field, grain) in layout.keys.items():
            keys[name], groups = distinct(self.whole.by_source(field), grain)
            by.append(Grouping(len(keys[name].values), self.whole.source(field), groups))
        sums = add_up(self._snapshot, selection, names, *by)
        cells = np.arange(len(sums[self._rows])) if sums.cells is None else sums.cells
        of_cells = np.divmod(cells, by[1].size) if len(by) > 1 else [cells]
        return {name: key.take(each) for (name, key), each in zip(keys.items(), of_cells, strict=False)}, sums

    def _selection(self, condition: Stored, names: Collection[str]) -> Selection | None:
        """There is one if each part of the condition is about one column of the ledger."""
        parts = _parts(condition)
        if _IS_COUNTED in parts:
            # The counts have measures of their own, and of the uncounted only credit notes have amounts.
            parts = [each for each in parts if each != _IS_COUNTED]
            parts += [_HAS_COUNTED_STATUS] if SALES.keys() & names and self._has_credit_notes else []
        masks: dict[str, Flags] = {}
        for part in parts:
            fields = {self.whole.source(each["field"]): each["field"] for each in leaves([part])}
            if len(fields) > 1 or "" in fields:
                return None
            for source, field in fields.items():
                mask = self._meeting(part, self.whole.by_source, len(self.whole.by_source(field).values))[0]
                masks[source] = masks.get(source, True) & mask
        # Without a mask that only repeats the period, the ledger can use its sums by item.
        days = slice(max(day_number(self._span.start), 0), day_number(self._span.end))
        if "day" in masks and masks["day"][days].all():
            del masks["day"]
        return Selection(self._span, masks)

    def _totals_of(self, condition: Stored, names: Collection[str]) -> Totals:
        if selection := self._selection(condition, names):
            return totals_of(self._snapshot, selection, names)
        if condition is self._condition:
            places = self.places
        else:
            places = np.flatnonzero(self._meeting(condition, self.table.column, len(self.table.keys))[0])
        sums = self.table.sums(places, np.zeros_like(places), 1)
        return Totals(constants_of(self._snapshot) | {name: int(np.sum(sums[name])) for name in names})

    @cached_property
    def _has_credit_notes(self) -> bool:
        return bool(totals_of(self._snapshot, Selection(self._span), ["credit_notes"])["credit_notes"])

    def _table_notes(self, fields: set[str], grains: Sequence[Grain], are_listed: bool) -> Iterator[str]:
        snapshot, has_sales = self._snapshot, not fields.isdisjoint(SALES)
        ranks_products = has_sales and "kind" not in self.tested and fields & _OF_PRODUCT
        names = [self._rows, self._documents, "orders", "foreign_currency", *(FOR_NOTES if has_sales else ())]
        names += ["other_sales", "gift_card_sales"] if ranks_products else []
        self._totals = totals = self._totals_of(self._condition, names)
        yield from period_notes(snapshot, self._periods)
        yield from (note for grain in grains for note in partial_notes(snapshot, self._periods, grain))
        if (others := totals[self._documents] - totals["orders"] - totals["foreign_currency"]) > 0:
            yield (
                f"The matches include {counted(others, 'document')} that no report counts as an order, such "
                "as a cancelled or test order or a credit note. Orders are those where `counted` is true."
            )
        if has_sales:
            yield from figure_notes(snapshot, totals)
        if ranks_products and (totals["other_sales"] or totals["gift_card_sales"]):
            yield not_goods_note()
        if are_listed:
            yield from super()._table_notes(fields, grains, are_listed)
        if has_sales and _TELL_CREDIT_NOTES_APART.intersection(self.tested) and self._has_credit_notes:
            yield from self._credit_notes(totals["orders"])

    def _credit_notes(self, orders: int) -> Iterator[str]:
        """A condition on size or status parts a sale from the credit note that holds its return."""
        loose = mapped(self._condition, _loosened)
        possible, kept = (
            self._totals_of({"allOf": [*members(each), _IS_CREDIT_NOTE]}, ["returns"])["returns"]
            for each in (loose, self._condition)
        )
        priced = self._snapshot.priced
        advice = "For net figures, filter only by date, product, customer or country."
        if possible > kept:
            yield f"The conditions leave out credit notes with returns of {priced(possible - kept)}. {advice}"
        if kept and 0 < orders < self._totals_of(loose, ["orders"])["orders"]:
            yield (
                f"The matches include credit notes with returns of {priced(kept)}, which may be "
                f"for sales that the conditions leave out. {advice}"
            )


def _loosened(condition: Stored) -> Stored:
    return {"allOf": []} if condition["field"] in _TELL_CREDIT_NOTES_APART else condition


def _parts(condition: Stored) -> list[Stored]:
    """Those that must all hold."""
    if "allOf" not in condition:
        return [condition]
    return [part for each in condition["allOf"] for part in _parts(each)]
