"""What each product sold in a window of days."""

from collections.abc import Collection, Iterator
from datetime import date

from tango_core.domain.periods import ONE_DAY, Period
from tango_core.sales.dimensions import dimension
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import Sums, tally
from tango_core.store.links import read_links
from tango_core.store.snapshot import Snapshot


def last_whole_day(snapshot: Snapshot) -> date:
    """Where demand is measured up to. The day of a sync was not over, and would pass for a slow one."""
    last = snapshot.last_covered_day
    synced_on = [link.synced_at[:10] for link in read_links(snapshot.connection) if link.synced_at]
    return last - ONE_DAY if last.isoformat() in synced_on else last


def sold_by_product(snapshot: Snapshot, window: Period, measures: Collection[str]) -> Sums:
    return tally(snapshot.connection, Selection(window), measures, dimension(snapshot, "product").grouping)


def days_covered(snapshot: Snapshot, window: Period) -> int:
    """Those of the window that follow the shop's first order."""
    if snapshot.order_days is None:
        return 0
    return max((window.end - max(window.start, snapshot.order_days[0])).days, 0)


def demand_notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.extent.foreign_currency:
        yield f"Orders in a currency other than {snapshot.currency} are not part of demand."
