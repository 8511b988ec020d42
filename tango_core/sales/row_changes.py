"""Each row of a sales report against the same row of an earlier period."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.domain.fields import MEASURES
from tango_core.domain.money import percent_change
from tango_core.domain.periods import Period
from tango_core.domain.replies import Dates
from tango_core.sales.form import Form
from tango_core.sales.groups import Groups
from tango_core.sales.likeness import as_compared, awaits_returns, before_returns, cut_alike, measured_on
from tango_core.sales.models.report import MeasuredOn
from tango_core.sales.periods import Compared, comparable
from tango_core.sales.query import Selection, Sums, add_up
from tango_core.sales.timeline import Timeline
from tango_core.store.snapshot import Snapshot


class RowChanges:
    def __init__(
        self,
        snapshot: Snapshot,
        form: Form,
        selection: Selection,
        sums: Sums,
        axes: Sequence[Groups],
        against: Compared,
    ) -> None:
        self._snapshot, self._form, self._axes, self._against = snapshot, form, axes, against
        now = [each.grouping for each in axes]
        before = [
            each.earlier(against.step) if isinstance(each, Timeline) else each.grouping for each in axes
        ]
        then = cut_alike(snapshot, selection.period, selection.during(against.earlier))
        self._sides = (as_compared(snapshot, selection, against.elapsed), now), (then, before)
        self._on = measured_on(snapshot, selection.period, against.earlier)
        earlier = form.settled(add_up(snapshot, then, [*form.earlier.model_fields, *form.needed], *before))
        cells = None if sums.cells is None or earlier.cells is None else np.union1d(sums.cells, earlier.cells)
        # With the cells of both periods.
        self.sums, self.earlier = sums.on(cells), earlier.on(cells)
        self._now = self.sums
        if self._sides[0][0] is not selection:
            self._now = form.settled(
                add_up(snapshot, self._sides[0][0], [form.headline, *form.needed], *now)
            ).on(self.sums.cells)

    def sizes(self, groups: Sequence[Numbers]) -> Numbers:
        """Each cell's change, given its group in each grouping."""
        changes = np.subtract(*self._measured(self._on))
        for axis, group in zip(self._axes, groups, strict=True):
            if isinstance(axis, Timeline) and self._on != "net_sales":
                waits = [
                    False,
                    *(self._awaits(self._days_of(axis, each)) for each in range(1, axis.grouping.size)),
                ]
                changes = np.where(np.take(waits, group), changes, np.subtract(*self._measured("net_sales")))
        needs = MEASURES[self._form.headline].needs
        return np.where(needs == "has_prices" or self.sums[needs] & self.earlier[needs], changes, np.nan)

    def fields(self, cell: int, groups: Sequence[int]) -> dict[str, Any]:
        days, fields = self._against[:2], dict[str, Any]()
        for axis, group in zip(self._axes, groups, strict=True):
            if isinstance(axis, Timeline):
                days = self._days_of(axis, group)
                fields["compared_with"] = Dates(start=days[1].start, end=days[1].end)
        if not comparable(self._snapshot, *days):
            return fields
        form, previous = self._form, self.earlier.at(cell)
        fields["previous"] = form.earlier(**form.shown(previous, list(form.earlier.model_fields), days[1]))
        sides = zip((self.sums.at(cell), previous), days, strict=True)
        if all(
            form.shown(each, [form.headline], its_days)[form.headline] is not None for each, its_days in sides
        ):
            on = self._on if self._awaits(days) else "net_sales"
            now, before = (int(side[cell]) for side in self._measured(on))
            fields["change"] = self._snapshot.money(now - before)
            fields["change_percent"] = percent_change(now, before)
            fields["measured_on"] = None if on == "net_sales" else on
        return fields

    def _days_of(self, timeline: Timeline, group: int) -> tuple[Period, Period]:
        days, step = timeline.bucket(group), self._against.step
        return days, Period(step.before(days.start), step.before(days.end))

    def _awaits(self, periods: tuple[Period, Period]) -> bool:
        """The older months of a long period have had their returns."""
        return awaits_returns(self._snapshot, *periods)

    def _measured(self, on: MeasuredOn) -> list[Numbers]:
        name = self._form.headline
        return [self._now[name], self.earlier[name]] if on == "net_sales" else self._before_returns

    @cached_property
    def _before_returns(self) -> list[Numbers]:
        name = self._form.headline
        sides = (add_up(self._snapshot, before_returns(side), [name], *by) for side, by in self._sides)
        return [each.on(self.sums.cells)[name] for each in sides]
