"""What each product sold in a window of days."""

from collections.abc import Collection, Iterator
from datetime import date

from tango_core.domain.periods import ONE_DAY, Period
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, Sums, add_up
from tango_core.store.arrays import Numbers
from tango_core.store.links import read_links
from tango_core.store.product_arrays import read_texts
from tango_core.store.snapshot import Snapshot


def last_whole_day(snapshot: Snapshot) -> date:
    """Where demand is measured up to. The day of a sync was not over, and would pass for a slow one."""
    last = snapshot.last_covered_day
    synced_on = [link.synced_at[:10] for link in read_links(snapshot.connection) if link.synced_at]
    return last - ONE_DAY if last.isoformat() in synced_on else last


def sold_by_product(snapshot: Snapshot, window: Period, measures: Collection[str]) -> Sums:
    return add_up(snapshot, Selection(window), measures, groups_of(snapshot, "product").grouping)


def categories(snapshot: Snapshot) -> Numbers:
    """A number for each product's, by product id."""
    return read_texts(snapshot.connection, "category", snapshot.products.product_of_item).of_product


def days_covered(snapshot: Snapshot, window: Period) -> int:
    """Those of the window that follow the shop's first order."""
    if snapshot.order_days is None:
        return 0
    return max((window.end - max(window.start, snapshot.order_days[0])).days, 0)


def demand_notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.extent.foreign_currency:
        yield f"Orders in a currency other than {snapshot.currency} are not part of demand."
