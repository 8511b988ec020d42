"""A channel that has gone silent, most often because its exports have stopped coming."""

from collections.abc import Iterator

import numpy as np

from tango_core.briefing.history import History
from tango_core.briefing.models import Item
from tango_core.briefing.series import Floats
from tango_core.briefing.stops import BEFORE_DAYS, Stop, stops
from tango_core.briefing.wording import day_text
from tango_core.domain.advice import IMPORT
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.text import clip, counted
from tango_core.sales.groups import groups_of

_BY_CHANCE = 0.002
# After that a note is enough. Its orders stay out for as long as they would raise what is expected.
_NEWS_FOR_DAYS, _LEFT_OUT_FOR_DAYS = 14, BEFORE_DAYS + 7
# A channel has leapt at this many times its usual orders, if that is also 4 standard deviations.
_LEAP, _LEAST_TAKEN_OVER = 2.5, 4


class SilentChannels:
    def __init__(self, history: History) -> None:
        groups = groups_of(history.snapshot, "channel")
        sold = history.sold(groups, np.arange(groups.grouping.size))
        stopped = stops(sold, sold.orders.sum(axis=0), _BY_CHANCE, 1, _LEFT_OUT_FOR_DAYS)
        found = [stop for stop in stopped if not _was_taken_over(stop, sold.orders)]
        silent = [stop.row for stop in found]
        # Where all are silent, it is the shop that is.
        days = min([2, *(stop.silent_days for stop in found)])
        if not np.delete(sold.orders, silent, axis=0)[:, -days:].any():
            found, silent = [], []
        self._history, self._found = history, list(zip(found, groups.describe(silent), strict=True))
        # Of the channels that go on. A silent one would make the week, and all that it sold, look bad.
        self.others = history
        if found:
            goes_on = ~np.isin(np.asarray(groups.grouping.groups), silent)
            self.others = history._replace(selection=history.selection.only(channel=goes_on))

    def notes(self) -> Iterator[str]:
        for stop, label in self._found:
            yield (
                f"Nothing is expected of {_named(label.key)}, which has had no order for "
                f"{counted(stop.silent_days, 'day')}, and the products' changes leave it out."
            )

    def items(self) -> Iterator[Item]:
        snapshot, last_day = self._history.snapshot, self._history.selection.period.last_day
        for stop, label in self._found:
            if stop.silent_days <= _NEWS_FOR_DAYS:
                since = day_text(last_day - stop.silent_days * ONE_DAY, snapshot.today)
                orders = counted(round(stop.orders_missed), "order")
                yield Item(
                    kind="stopped",
                    title=f"No order from {_named(label.key)} since {since}",
                    detail=f"It would usually have had {orders} since.",
                    money_at_stake=snapshot.money(round(stop.sales_missed)) or None,
                    next_step="If its export is behind, import a newer one. If not, check that it works.",
                    how=str(IMPORT),
                    channel=label.key,
                )


def _was_taken_over(stop: Stop, orders: Floats) -> bool:
    """A channel that is renamed, or replaced by a new app, goes on as a leap of another."""
    days = stop.silent_days
    # On any day so far, since a quiet week later on does not undo it.
    since, passed = orders[:, -days:].cumsum(axis=1), np.arange(1, days + 1)
    usual = orders[:, -days - BEFORE_DAYS : -days].mean(axis=1, keepdims=True) * passed
    has_leapt = (since > _LEAP * usual) & (since - usual > 4 * np.sqrt(usual))
    fills_in = since - usual > np.maximum(stop.orders_missed * passed / days / 4, _LEAST_TAKEN_OVER)
    return bool(np.any(has_leapt & fills_in))


def _named(channel: str | None) -> str:
    return f"the {clip(channel, 40)} channel" if channel else "the source that names no channel"
