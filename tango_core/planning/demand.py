"""What each product sold in a window of days."""

from collections.abc import Collection, Iterator
from datetime import date

from sqlalchemy import func, select

from tango_core.domain.periods import ONE_DAY, Period, day_number
from tango_core.domain.text import some_of
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, Sums, add_up
from tango_core.store.links import read_links
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders

# Where three more orders usually follow, a day ends without any by chance once in 20 times.
_WEEKS, _USUALLY_FOLLOW = 3, 3


def last_whole_day(snapshot: Snapshot) -> date:
    """Where demand is measured up to. A day that was not over would pass for a slow one."""
    last = snapshot.last_covered_day
    synced_on = [link.synced_at[:10] for link in read_links(snapshot.connection) if link.synced_at]
    return last - ONE_DAY if last.isoformat() in synced_on or _stops_early(snapshot, last) else last


def _stops_early(snapshot: Snapshot, last: date) -> bool:
    """A file does not say when it was made, but a busy shop's orders show that they were cut off."""
    day, time = day_number(last), func.substr(orders.c.placed_at, 12, 8)
    stop = select(func.max(time)).where(orders.c.day == day).correlate(None).scalar_subquery()
    # The same weekday, since a shop may close early on Saturdays.
    earlier = [day - 7 * weeks for weeks in range(1, _WEEKS + 1)]
    later = select(func.count()).where(orders.c.day.in_(earlier), time > stop).group_by(orders.c.day)
    missed = snapshot.connection.scalars(later).all()
    return len(missed) == _WEEKS and sum(missed) >= _WEEKS * _USUALLY_FOLLOW


def sold_by_product(snapshot: Snapshot, window: Period, measures: Collection[str]) -> Sums:
    return add_up(snapshot, Selection(window), measures, groups_of(snapshot, "product").grouping)


def days_covered(snapshot: Snapshot, window: Period) -> int:
    """Those of the window that follow the shop's first order."""
    if snapshot.order_days is None:
        return 0
    return max((window.end - max(window.start, snapshot.order_days[0])).days, 0)


def demand_notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.extent.foreign_currency:
        yield f"Orders in {some_of(snapshot.extent.without_rate)} that have no rate are not part of demand."
