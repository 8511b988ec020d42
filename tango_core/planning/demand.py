"""What each product sold in a window of days."""

from collections.abc import Collection, Iterator

from tango_core.domain.periods import Period
from tango_core.domain.text import counted
from tango_core.sales.dimensions import dimension
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import Sums, tally
from tango_core.store.snapshot import Snapshot

_QUIET_DAYS = 3


def sold_by_product(snapshot: Snapshot, window: Period, measures: Collection[str]) -> Sums:
    return tally(snapshot.connection, Selection(window), measures, dimension(snapshot, "product").grouping)


def days_covered(snapshot: Snapshot, window: Period) -> int:
    """Those of the window that follow the shop's first order."""
    if snapshot.order_days is None:
        return 0
    return max((window.end - max(window.start, snapshot.order_days[0])).days, 0)


def demand_notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.order_days and (quiet := (snapshot.as_of_day - snapshot.order_days[1]).days) > _QUIET_DAYS:
        yield (
            f"The last order is from {snapshot.order_days[1]}, {counted(quiet, 'day')} before the window "
            "ends. If later orders are missing, demand is higher than shown."
        )
    if snapshot.extent.foreign_currency:
        yield f"Orders in a currency other than {snapshot.currency} are not part of demand."
