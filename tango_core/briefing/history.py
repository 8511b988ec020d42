"""The shop's latest days, and those of the products and channels that are worth watching."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple, Self

import numpy as np

from tango_core.briefing.series import Flags, Floats, Integers, ShopDays, Sold, earlier, latest, share
from tango_core.domain.periods import Period, day_number
from tango_core.sales.groups import Groups
from tango_core.sales.likeness import before_returns
from tango_core.sales.query import Grouping, Selection, add_up, rows_in
from tango_core.store.snapshot import Snapshot

# The leaders of each of these stretches are watched, so a newcomer is, and so is one that has just stopped.
_LEADING_IN_DAYS, _LEADERS = (7, 28, 91), 100
# A year of the shop's noise, and the weeks before it that set what was expected.
_HISTORY_DAYS = 364 + 84
_MORE_LEFT_OUT = 0.05
_MEASURES = ("orders", "sales_before_returns", "units_sold", "costed_sales", "known_cost")


class History(NamedTuple):
    """Of the days in the selection's period, before returns."""

    snapshot: Snapshot
    selection: Selection

    @classmethod
    def up_to(cls, snapshot: Snapshot, last_day: date) -> Self:
        assert snapshot.order_days
        days = min((last_day - snapshot.order_days[0]).days + 1, _HISTORY_DAYS)
        return cls(snapshot, Selection(Period.ending_on(last_day, days)))

    def shop(self) -> ShopDays:
        period = self.selection.period
        measures = ("orders", "sales_before_returns", "unpriced")
        sums = add_up(self.snapshot, before_returns(self.selection), measures, self._by_day())
        left_out = add_up(self.snapshot, self.selection, ["foreign_currency"], self._by_day())
        is_known = np.ones(period.days, bool)
        for gap in self.snapshot.extent.gaps:
            is_known[slice(*(np.array(gap) - day_number(period.start)).clip(0))] = False
        has_prices = not np.any(sums["unpriced"])
        orders = sums["orders"].astype(float)
        is_known &= ~_newly_left_out(left_out["foreign_currency"] * 1.0, orders)
        return ShopDays(orders, sums["sales_before_returns"] * 1.0 if has_prices else None, is_known)

    def leaders(self, groups: Groups) -> Integers:
        """By sales, by units and by returns."""
        found = np.unique(np.concatenate(list(self._leaders(groups))))
        return np.setdiff1d(found, groups.unranked)

    def sold(self, groups: Groups, chosen: Integers) -> Sold:
        grouping, shape = _only(groups.grouping, chosen), (len(chosen) + 1, self.selection.period.days)
        sums = add_up(self.snapshot, before_returns(self.selection), _MEASURES, grouping, self._by_day())

        def of(name: str) -> Floats:
            values = np.zeros(shape)
            values.flat[slice(None) if sums.cells is None else sums.cells] = sums[name]
            return values[1:]

        refunds, returns = self._returns(grouping) if grouping.column == "item" else np.zeros((2, *shape))
        return Sold._make([*map(of, _MEASURES), refunds[1:], returns[1:]])

    def _leaders(self, groups: Groups) -> Iterator[Integers]:
        period, measures = self.selection.period, ("sales_before_returns", "units_sold", "returns")
        for days in _LEADING_IN_DAYS:
            lately = self.selection.during(Period.ending_on(period.last_day, days))
            sums = add_up(self.snapshot, lately, measures, groups.grouping)
            for values in (sums[name] for name in measures):
                best = np.argsort(-values, kind="stable")[:_LEADERS]
                yield best[values[best] > 0]

    def _returns(self, grouping: Grouping) -> Floats:
        """How many refunds each group had on each day, and what they came to."""
        period = self.selection.period
        found = np.zeros((2, grouping.size, period.days))
        for rows in rows_in(self.snapshot, self.selection, ["item", "returns"], by_line=True):
            back = np.flatnonzero(rows["returns"] > 0)
            group = rows.narrow("item", grouping.groups)[back]
            day = rows["day"][back] - day_number(period.start)
            _, once = np.unique(rows.entries[back] * grouping.size + group, return_index=True)
            np.add.at(found[0], (group[once], day[once]), 1)
            np.add.at(found[1], (group, day), rows["returns"][back])
        return found

    def _by_day(self) -> Grouping:
        period = self.selection.period
        days = np.arange(max(self.snapshot.extent.last_day or 0, day_number(period.end)) + 1)
        return Grouping(period.days, "day", (days - day_number(period.start)).clip(0, period.days - 1))


def _only(grouping: Grouping, chosen: Integers) -> Grouping:
    """The chosen groups from 1, and all the others as 0."""
    assert grouping.groups is not None
    places = np.zeros(grouping.size, np.int64)
    places[chosen] = np.arange(1, len(chosen) + 1)
    return Grouping(len(chosen) + 1, grouping.column, places[grouping.groups])


def _newly_left_out(left_out: Floats, orders: Floats) -> Flags:
    """Days that lose more orders than usual to a missing rate, as when the installed rates have run out."""
    lost = share(left_out, left_out + orders)
    usual = share(earlier(latest(left_out, 56), 7), earlier(latest(left_out + orders, 56), 7))
    lately = share(latest(left_out, 7), latest(left_out + orders, 7))
    return np.asarray((lost > usual) & (lately > usual + _MORE_LEFT_OUT))
