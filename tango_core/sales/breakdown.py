"""The rows of a sales report: the figures of every group or pair of groups, in order, a page at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.advice import DEAD_STOCK
from tango_core.domain.fields import MEASURES
from tango_core.domain.pages import ROW_BUDGET, PageFields, size_of
from tango_core.domain.periods import Period
from tango_core.domain.text import counted
from tango_core.sales.filters import BY_LINE, Filtered, lacking
from tango_core.sales.form import Form
from tango_core.sales.groups import UNALLOCATED, Groups, Label
from tango_core.sales.models.report import SalesReportQuery, SalesRow
from tango_core.sales.periods import Compared
from tango_core.sales.query import Selection, add_up, totals_of
from tango_core.sales.ranks import ranked
from tango_core.sales.row_changes import RowChanges
from tango_core.sales.timeline import Timeline, groups_during
from tango_core.store.snapshot import Snapshot

# Enough to see who leads. `limit` asks for more.
_USUAL_ROWS = 25
_MANY_GROUPS = 2_000
# Whatever is shown, a group has a row if one of these is not zero.
_SIGNS_OF_SALES = ("gross_sales", "discounts", "returns", "units", "gift_card_sales")
_UNRANKED = {
    "product": "Postage, fees and tips",
    "product_family": "Postage, fees and tips",
    "kind": "Gift cards",
    "customer": "Guests",
    "customer_type": "Guests",
}


class Breakdown:
    def __init__(
        self,
        snapshot: Snapshot,
        query: SalesReportQuery,
        form: Form,
        filtered: Filtered,
        period: Period,
        against: Compared | None,
        for_rows: Sequence[str],
        for_totals: Sequence[str],
    ) -> None:
        self._snapshot, self._query, self._filtered = snapshot, query, filtered
        self._form, self._period = form, period
        self._axes = [
            groups_during(snapshot, name, period) for name in (query.group_by, query.then_by) if name
        ]
        self.sort_by: str = query.sort_by or ("date" if self._axes[0].dimension.is_time else form.ranked_by)
        by = [each.grouping for each in self._axes]
        self.notes = [BY_LINE] if any(each.column == "item" for each in by) else []
        selection = filtered.during(period)
        measures = [*query.shown_measures, *_SIGNS_OF_SALES, "net_sales", form.ranked_by, *for_rows]
        # Without filters, the days' sums give the totals at once. That beats adding up each for many groups.
        are_apart = not selection.where and by[0].size > _MANY_GROUPS
        measures += () if are_apart else for_totals
        more = ["net_quantity"] if query.group_by == "product" else []
        self._sums = form.settled(add_up(snapshot, selection, [*measures, *more], *by))

        # An order can be in several groups of items, a customer in several of any kind, and a line in tags.
        kinds = {"distinct", "order"} if self.notes else {"distinct"}
        has_overlap = any(each.starts is not None for each in by)
        apart = [name for name in self._sums.stored if has_overlap or MEASURES[name].of in kinds]
        self.totals = self._sums.total()
        self.totals |= totals_of(snapshot, selection, apart) if apart else {}
        self.totals |= totals_of(snapshot, selection, for_totals) if are_apart else {}
        if has_overlap:
            self.notes.append(
                "A sale counts under each of its tags, so the rows add up to more than the totals."
            )

        self._changes = against and RowChanges(snapshot, form, selection, self._sums, self._axes, against)
        self._sums = self._changes.sums if self._changes else self._sums
        self._sums["all_net_sales"] = self._sums.constants["all_net_sales"] = self.totals["net_sales"]
        cells = np.arange(len(self._sums["units"])) if self._sums.cells is None else self._sums.cells
        # Each cell's group in each grouping.
        self._groups: Sequence[Numbers] = np.divmod(cells, by[1].size) if query.then_by else [cells]

    def page(self) -> tuple[list[SalesRow], PageFields]:
        """What is never ranked comes last, so that all the rows still add up to the totals."""
        is_short = len(self._axes) == 1 and not self._axes[0].dimension.is_time and not self._filtered.on_rows
        pager = self._snapshot.pager(self._query, _USUAL_ROWS if is_short else None)
        present = self._present()
        is_last = np.any([self._is_unranked(axis) for axis in range(len(self._axes))], axis=0)
        is_last &= not self._is_nested
        leading, trailing = np.flatnonzero(present & ~is_last), np.flatnonzero(present & is_last)
        scores, window = self._scores(), pager.window
        rest = slice(max(window.start - len(leading), 0), window.stop - len(leading))
        describe = self._describe if self._query.then_by else self._axes[0].describe
        rows = ranked(describe, leading, scores, window) + ranked(describe, trailing, scores, rest)
        # The reply repeats the conditions.
        room = ROW_BUDGET - self._form.room - sum(map(size_of, self._query.where or ()))
        page = pager.take((self._row(*each) for each in rows), len(leading) + len(trailing), room)
        name = str(self._query.group_by)
        if not self._query.then_by and (net := int(self._sums["net_sales"].take(trailing).sum())):
            what = _UNRANKED.get(name, f"Sales with no {name.replace('_', ' ')}")
            self.notes.append(f"{what} are listed last, unranked: {self._snapshot.priced(net)} of net sales.")
        if self._query.order == "asc" and name in ("product", "product_family"):
            self.notes.append(f"Products that sold nothing have no row. {DEAD_STOCK} lists dead stock.")
        if self._form.headline != "net_sales" and any(
            (getattr(row, "net_sales", 0) or 0) < 0 for row in page[0]
        ):
            self.notes.append(
                "Net sales below zero are returns of earlier sales, and no sign of a bad price."
            )
        self.notes += pager.notes
        return page

    @property
    def _is_nested(self) -> bool:
        """Whether each group's rows come together, as a pivot has them."""
        return len(self._axes) > 1 and self._query.sort_by in (None, "date")

    def _is_unranked(self, axis: int) -> Flags:
        unranked = np.zeros(self._axes[axis].grouping.size, np.bool_)
        unranked[np.asarray(self._axes[axis].unranked, np.int64)] = True
        return unranked.take(self._groups[axis])

    def _present(self) -> Flags:
        present = np.zeros(len(self._groups[0]), np.bool_)
        earlier = self._changes.earlier.stored.values() if self._changes else ()
        for values in [
            *(each for name, each in self._sums.stored.items() if name != "foreign_currency"),
            *earlier,
        ]:
            present |= values != 0
        for axis, group in zip(self._axes, self._groups, strict=True):
            if present.any() and not group[present].any() and self._is_lacking(axis):
                self._filtered.notes.insert(0, lacking(axis.dimension))
                self.notes.clear()
                return np.zeros_like(present)
        for axis, group in zip(self._axes, self._groups, strict=True):
            if axis.dimension.is_time and len(self._axes) == 1:
                has_own_row = (group > 0) & (group != axis.overheads)
                present = has_own_row | (present & (not isinstance(axis, Timeline)))
            if isinstance(axis, Timeline):
                present &= (group > 0) & self._has_days(axis).take(group)
            elif (allowed := self._filtered.allowed.get(axis.dimension.name)) is not None:
                present &= allowed.take(group)
        if self._filtered.on_rows:
            before, present = present, present & self._filtered.passes(self._sums)
            self.notes.append(
                f"{present.sum():,} of {before.sum():,} rows meet the conditions. The totals are of all."
            )
            if unknown := self._without_profit(before):
                self.notes.append(
                    f"The profit of {counted(unknown, 'row')} is unknown, so none of them is listed."
                )
        return present

    def _without_profit(self, rows: Flags) -> int:
        is_tested = any(MEASURES[each.field].needs == "has_profit" for each in self._filtered.on_rows)
        return int(np.count_nonzero(rows & ~self._sums["has_profit"])) if is_tested else 0

    def _is_lacking(self, axis: Groups) -> bool:
        """In the whole shop. A week without a discount code has a row that says so."""
        sums = add_up(self._snapshot, Selection(), ["documents"], axis.grouping)
        return bool(axis.dimension.given_by) and not sums["documents"][1:].any()

    def _has_days(self, timeline: Timeline) -> Flags:
        """For each bucket, whether the conditions leave it any."""
        days = self._filtered.during(Period()).where.get("day")
        assert timeline.grouping.groups is not None
        weights = np.asarray(days)[: len(timeline.grouping.groups)] if days is not None else None
        return (np.bincount(timeline.grouping.groups, weights, timeline.grouping.size) > 0) | (days is None)

    def _scores(self) -> list[NDArray[Any]]:
        """Ties go to higher net sales, then more units."""
        if self._is_nested:
            return [score for axis in range(len(self._axes)) for score in self._places(axis)]
        ascending = self._query.order == "asc" or (self._query.order is None and self.sort_by == "date")
        score = -self._score() if ascending else self._score()
        return [np.nan_to_num(score, nan=-np.inf), self._sums["net_sales"], self._sums["units"]]

    def _places(self, axis: int) -> list[NDArray[Any]]:
        """Time runs forward, and other groups go by all their net sales, then units."""
        group, is_time = self._groups[axis], self._axes[axis].dimension.is_time
        sums = (np.bincount(group, self._sums[name]).take(group) for name in ("net_sales", "units"))
        sign = -1 if axis == 0 and self._query.order == ("desc" if is_time else "asc") else 1
        scores = [sign * each for each in ([-group] if is_time else sums)]
        return [-1 * self._is_unranked(axis), *scores, -group]

    def _score(self) -> NDArray[Any]:
        if self._changes and self.sort_by == "change":
            return self._changes.sizes(self._groups)
        return self._groups[0] if self.sort_by == "date" else self._sums.values_of(self.sort_by)

    def _describe(self, cells: Sequence[int]) -> list[Label]:
        first, then = (
            _labelled(axis, group.take(cells).tolist())
            for axis, group in zip(self._axes, self._groups, strict=True)
        )
        return [label._replace(then=other) for label, other in zip(first, then, strict=True)]

    def _row(self, cell: int, label: Label) -> SalesRow:
        figures = self._sums.at(cell)
        is_partial = any(
            isinstance(axis, Timeline) and axis.is_partial(group[cell])
            for axis, group in zip(self._axes, self._groups, strict=True)
        )
        buckets = (
            axis.bucket(at[cell])
            for axis, at in zip(self._axes, self._groups, strict=True)
            if isinstance(axis, Timeline)
        )
        row: SalesRow = self._form.row(
            key=label.key,
            label=label.label,
            **({"then_key": label.then.key, "then_label": label.then.label} if label.then else {}),
            sku=label.sku,
            kind=None if label.kind == "goods" else label.kind,
            quantity=None if label.kind in (None, "goods") else figures["net_quantity"],
            email=label.email,
            partial=is_partial or None,
            unallocated=UNALLOCATED in (label._replace(then=None), label.then) or None,
            **self._form.shown(figures, self._query.shown_measures, next(buckets, self._period)),
            **(self._changes.fields(cell, [group[cell] for group in self._groups]) if self._changes else {}),
        )
        return row


def _labelled(axis: Groups, groups: list[int]) -> list[Label]:
    distinct = list(set(groups))
    labels = dict(zip(distinct, axis.describe(distinct), strict=True))
    return [labels[group] for group in groups]
