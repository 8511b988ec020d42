"""Decides which blocks a write must rebuild, and stores them."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from tango_core.store.bulk import fetch_rows, insert_rows, next_id
from tango_core.store.ledger.building import build_block
from tango_core.store.ledger.columns import item_column, line_column, packed_in_steps
from tango_core.store.ledger.tables import ledger_blocks, ledger_columns, ledger_days
from tango_core.store.tables import orders

BLOCK_ORDERS = 16_384
# A single new order rebuilds at most this many, so placing one takes as long in any size of shop.
TAIL_ORDERS = 256
# Stored even when all zero, because they give the number of entries, lines and items.
_ALWAYS_STORED = ("day", line_column("entry"), item_column("id"))


def refresh_ledger(connection: Connection, currency: str, order_ids: Sequence[int] | None) -> None:
    """Brings the blocks that hold `order_ids` (None for all) in line with the order tables."""
    spans = select(ledger_blocks.c.id, ledger_blocks.c.last_order).order_by(ledger_blocks.c.id)
    stored = [range(first, last + 1) for first, last in fetch_rows(connection, spans)]
    end = next_id(connection, orders)
    kept = [] if order_ids is None else _kept(stored, end)
    touched = np.sort(np.array(order_ids or [], np.int64))

    # Ranges between kept blocks were emptied by an undo, and their ids can come back.
    wanted, start = [], 1
    for span in [*kept, range(end, end)]:
        wanted += [
            range(at, min(at + BLOCK_ORDERS, span.start)) for at in range(start, span.start, BLOCK_ORDERS)
        ]
        start = span.stop
    stale = [span for span in kept if np.ptp(np.searchsorted(touched, [span.start, span.stop]))]

    dropped = [span.start for span in {*stored} - {*kept} | {*stale}]
    for table in (ledger_columns, ledger_days):
        connection.execute(delete(table).where(table.c.block.in_(dropped)))
    connection.execute(delete(ledger_blocks).where(ledger_blocks.c.id.in_(dropped)))
    for span in stale + wanted:
        _store(connection, span, currency)


def _kept(stored: list[range], end: int) -> list[range]:
    """The blocks that new orders are not merged into. Small ones merge once they can fill a block."""
    if not stored or stored[-1].stop >= end:
        return stored
    full = len(stored)
    while full and len(stored[full - 1]) < BLOCK_ORDERS:
        full -= 1
    if full < len(stored) and end - stored[full].start >= BLOCK_ORDERS:
        return stored[:full]
    return stored[:-1] if len(stored[-1]) < TAIL_ORDERS else stored


def _store(connection: Connection, span: range, currency: str) -> None:
    block = build_block(connection, span.start, span[-1], currency)
    if block is None:
        return
    connection.execute(insert(ledger_blocks), block.summary | {"id": span.start, "last_order": span[-1]})
    rows = [
        (span.start, name, *packed_in_steps(name, values))
        for name, values in block.columns.items()
        if name in _ALWAYS_STORED or values.any()
    ]
    insert_rows(connection, ledger_columns, rows)
    insert_rows(connection, ledger_days, block.days)
