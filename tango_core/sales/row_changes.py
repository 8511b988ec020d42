"""Each row of a sales report against the same row of an earlier period."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from tango_core.domain.money import percent_change
from tango_core.domain.periods import Period
from tango_core.domain.replies import Dates
from tango_core.sales.comparing import Compared, comparable
from tango_core.sales.figures import amount, group_of, has_prices
from tango_core.sales.likeness import awaits_returns, before_returns, cut_alike, measured_on
from tango_core.sales.models.report import Earlier, MeasuredOn
from tango_core.sales.timeline import Timeline
from tango_core.store.ledger.columns import Numbers
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import Grouping, Sums, tally
from tango_core.store.snapshot import Snapshot


class RowChanges:
    def __init__(
        self, snapshot: Snapshot, selection: Selection, sums: Sums, by: Timeline | Grouping, against: Compared
    ) -> None:
        self._snapshot, self._sums, self._against = snapshot, sums, against
        self._timeline = by if isinstance(by, Timeline) else None
        now, before = (
            (by.dimension.grouping, by.grouping(against.step)) if isinstance(by, Timeline) else (by, by)
        )
        earlier = cut_alike(snapshot, selection.period, replace(selection, period=against.earlier))
        self._sides = (selection, now), (earlier, before)
        self._on = measured_on(snapshot, selection.period, against.earlier)
        self.earlier = tally(snapshot.connection, earlier, ("orders", "unpriced", "units", "net"), before)

    def sizes(self) -> Numbers:
        """Each group's change."""
        if self._timeline is None or self._on == "net_sales":
            return np.subtract(*self._measured(self._on))
        groups = range(1, len(self._sums["net"]))
        return np.array([0, *(np.subtract(*self._pair(group)[1:]) for group in groups)])

    def fields(self, group: int) -> dict[str, Any]:
        days, earlier = self._periods(group)
        fields: dict[str, Any] = {}
        if self._timeline:
            fields["compared_with"] = Dates(start=earlier.start, end=earlier.end)
        if not comparable(self._snapshot, days, earlier):
            return fields
        previous = group_of(self.earlier, group)
        fields["previous"] = Earlier(
            orders=previous["orders"],
            units=previous["units"],
            net_sales=amount(self._snapshot, previous, "net"),
        )
        if has_prices(group_of(self._sums, group)) and has_prices(previous):
            on, now, before = self._pair(group)
            fields["change"] = self._snapshot.money(now - before)
            fields["change_percent"] = percent_change(now, before)
            fields["measured_on"] = None if on == "net_sales" else on
        return fields

    def _periods(self, group: int) -> tuple[Period, Period]:
        days, earlier, step = self._against
        if self._timeline is None:
            return days, earlier
        days = self._timeline.bucket(group)
        return days, Period(step.before(days.start), step.before(days.end))

    def _pair(self, group: int) -> tuple[MeasuredOn, int, int]:
        """The older months of a long period have had their returns."""
        on = self._on if awaits_returns(self._snapshot, *self._periods(group)) else "net_sales"
        now, before = self._measured(on)
        return on, int(now[group]), int(before[group])

    def _measured(self, on: MeasuredOn) -> list[Numbers]:
        return [self._sums["net"], self.earlier["net"]] if on == "net_sales" else self._before_returns

    @cached_property
    def _before_returns(self) -> list[Numbers]:
        connection = self._snapshot.connection
        return [tally(connection, before_returns(side), ["net"], by)["net"] for side, by in self._sides]
