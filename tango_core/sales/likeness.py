"""What a change in sales is measured on, so that it sets like against like."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from tango_core.domain.periods import Period
from tango_core.sales.models.report import MeasuredOn
from tango_core.sales.outliers import outlier_notes
from tango_core.sales.query import Selection, add_up
from tango_core.store.snapshot import Snapshot

# The usual 30 days to send something back, and as many for the parcel's two journeys and the refund.
_RETURNS_TAKE = timedelta(60)


class LikeForLike:
    """Two selections to compare."""

    def __init__(self, snapshot: Snapshot, now: Selection, before: Selection) -> None:
        self._snapshot = snapshot
        self.on = measured_on(snapshot, now.period, before.period)
        self.sides = (
            [now, before] if self.on == "net_sales" else [before_returns(now), before_returns(before)]
        )

    def notes(self, now: int, before: int, are_sales: bool = True) -> Iterator[str]:
        """Given the two sides' net sales, or their profit."""
        if self.on == "sales_before_returns":
            priced = self._snapshot.priced
            yield (
                f"Changes are measured before returns, on {priced(now)} against {priced(before)}. "
                "The source does not date refunds, and recent orders have yet to have theirs."
            )
        if (until := self.sides[1].until) is not None:
            day, (hour, minute) = self.sides[1].period.last_day, divmod(until - 1, 60)
            yield f"The change counts {day} up to {hour:02}:{minute:02}, the time of day of the last sync."
        if are_sales:
            yield from outlier_notes(self._snapshot, *self.sides)


def as_compared(snapshot: Snapshot, selection: Selection, elapsed: Period) -> Selection:
    """Rent runs on after the data stops, so a profit is compared on the days that have their sales."""
    return (
        selection if snapshot.overheads is None or elapsed == selection.period else selection.during(elapsed)
    )


def cut_alike(snapshot: Snapshot, period: Period, earlier: Selection) -> Selection:
    """A day that a sync caught at nine in the morning is set against the hours up to nine."""
    if snapshot.extent.synced_until is None:
        return earlier
    synced = datetime.fromisoformat(snapshot.extent.synced_until)
    if synced.date() not in period or (synced.date() - period.start).days + 1 != earlier.period.days:
        return earlier
    return replace(earlier, until=synced.hour * 60 + synced.minute + 1)


def measured_on(snapshot: Snapshot, *periods: Period) -> MeasuredOn:
    """An undated refund counts on its order's day, so only an older period has had all its returns."""
    if not (snapshot.extent.undated_refunds and awaits_returns(snapshot, *periods)):
        return "net_sales"
    undated = (
        add_up(snapshot, Selection(each), ["undated_refunds"])["undated_refunds"][0] for each in periods
    )
    return "sales_before_returns" if any(undated) else "net_sales"


def awaits_returns(snapshot: Snapshot, *periods: Period) -> bool:
    return any(snapshot.last_covered_day - period.last_day < _RETURNS_TAKE for period in periods)


def before_returns(selection: Selection) -> Selection:
    """The orders without their refunds, and no credit note."""
    return selection.only(is_counted=[1])
