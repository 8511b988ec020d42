"""What the ledger holds. Every reply needs it, so each write works it out and stores it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, func, select

from tango_core.domain.advice import Later, read_by
from tango_core.domain.periods import Period, day_number, long_gaps
from tango_core.store.costing import Costing
from tango_core.store.ledger.layout import LAYOUT
from tango_core.store.ledger.rows import day_sums
from tango_core.store.ledger.tables import ledger_blocks
from tango_core.store.links import link_notes, read_links


class Extent(NamedTuple):
    """Days are `day_number`s, and `first_day` and `last_day` include refunds."""

    first_day: int | None = None
    first_order_day: int | None = None
    last_day: int | None = None
    last_order_day: int | None = None
    newest: str | None = None
    documents: int = 0
    lines: int = 0
    # With the lines that exchanges and returns added.
    line_rows: int = 0
    counted: int = 0
    cancelled: int = 0
    foreign_currency: int = 0
    unpriced: int = 0
    simulated: int = 0
    undated_refunds: int = 0
    spread_refunds: int = 0
    # Orders with a time of day, and lines with a compare-at price.
    timed: int = 0
    compare_at_prices: int = 0
    # Orders in another currency that count, and the currencies of those that have no rate.
    converted: int = 0
    without_rate: Sequence[str] = ()
    # Whether any product has a cost, and whether some of what sold then has none.
    has_costs: bool = False
    lacks_costs: bool = False
    # Whether a rule stands in for some products' costs.
    estimates_costs: bool = False
    layout: str = LAYOUT
    # The start and end of each unusually long stretch without any order.
    gaps: Sequence[Sequence[int]] = ()
    # The last day whose orders are known: that of the last order or the last sync.
    last_imported_day: int | None = None
    # The time of the last sync, if that is where the data ends.
    synced_until: str | None = None
    # What every answer must say about the linked platforms.
    link_notes: Sequence[str] = ()


_OF_ALL_BLOCKS = select(
    *(func.min(ledger_blocks.c[name]) for name in Extent._fields[:2]),
    *(func.max(ledger_blocks.c[name]) for name in Extent._fields[2:5]),
    *(
        func.coalesce(func.sum(ledger_blocks.c[name]), 0)
        for name in Extent._fields[5:]
        if name in ledger_blocks.c
    ),
)


def measure_extent(connection: Connection, costing: Costing) -> Extent:
    by_day = day_sums(connection, Period())
    days = np.unique(by_day["day"][by_day["imported"] > 0]).tolist()
    extent, links = Extent(*connection.execute(_OF_ALL_BLOCKS).one()), read_links(connection)
    synced = [link.synced_at for link in links if link.synced_at]
    newest = max(filter(None, [extent.newest, *synced]), default=None)
    covered = [*days[-1:], *(day_number(datetime.fromisoformat(at)) for at in synced)]
    with read_by(Later()):
        notes = list(link_notes(connection, links, newest))
    return extent._replace(
        newest=newest,
        without_rate=sorted({*" ".join(connection.scalars(select(ledger_blocks.c.unrated))).split()}),
        has_costs=costing.has_costs,
        lacks_costs=bool(by_day["uncosted_units"].any()),
        estimates_costs=any(rule.category == "goods" for rule in costing.rules),
        gaps=long_gaps(days),
        last_imported_day=max(covered, default=None),
        synced_until=newest if newest in synced else None,
        link_notes=notes,
    )
