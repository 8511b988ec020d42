"""What each product sold in a window of days."""

from collections.abc import Collection, Iterator
from datetime import date

from sqlalchemy import exists, func, select

from tango_core.domain.periods import ONE_DAY, Period, day_from, day_number
from tango_core.domain.text import some_of
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, Sums, add_up
from tango_core.store.links import read_links
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import order_lines, orders

# Where three more orders usually follow, a day ends without any by chance once in 20 times.
_WEEKS, _USUALLY_FOLLOW = 3, 3


def last_sales_day(snapshot: Snapshot) -> date:
    """The last whose sales are known. A later credit note or a date in the future says nothing of them."""
    last = min(snapshot.last_covered_day, snapshot.today + ONE_DAY)
    sells = exists().where(order_lines.c.order_id == orders.c.id, order_lines.c.quantity > 0)
    latest = select(orders.c.day).where(orders.c.day <= day_number(last), sells).order_by(orders.c.day.desc())
    sold_on = snapshot.connection.scalar(latest.limit(1))
    known = [*_synced_on(snapshot), *([] if sold_on is None else [day_from(sold_on)])]
    return max(known, default=snapshot.last_covered_day)


def last_whole_day(snapshot: Snapshot) -> date:
    """Where demand is measured up to. A day that was not over would pass for a slow one."""
    last = last_sales_day(snapshot)
    return last - ONE_DAY if last in _synced_on(snapshot) or _stops_early(snapshot, last) else last


def _synced_on(snapshot: Snapshot) -> list[date]:
    links = read_links(snapshot.connection)
    return [date.fromisoformat(link.synced_at[:10]) for link in links if link.synced_at]


def _stops_early(snapshot: Snapshot, last: date) -> bool:
    """A file does not say when it was made, but a busy shop's orders show that they were cut off."""
    day, time = day_number(last), func.substr(orders.c.placed_at, 12, 8)
    stop = select(func.max(time)).where(orders.c.day == day).correlate(None).scalar_subquery()
    # The same weekday, since a shop may close early on Saturdays.
    earlier = [day - 7 * weeks for weeks in range(1, _WEEKS + 1)]
    later = select(func.count()).where(orders.c.day.in_(earlier), time > stop).group_by(orders.c.day)
    missed = snapshot.connection.scalars(later).all()
    until = select(func.count()).where(time <= stop)
    own = snapshot.connection.scalars(until.where(orders.c.day == day)).one()
    usual = snapshot.connection.scalars(until.where(orders.c.day.in_(earlier))).one()
    # Fewer follow on a day that has been slow throughout.
    pace = min((own + _USUALLY_FOLLOW) / (usual / _WEEKS + _USUALLY_FOLLOW), 1)
    return len(missed) == _WEEKS and sum(missed) * pace >= _WEEKS * _USUALLY_FOLLOW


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
