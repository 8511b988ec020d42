"""Decides which blocks a write must rebuild, and stores them."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from tango_core.store.bulk import fetch_rows, insert_rows, next_id
from tango_core.store.ledger.building import build_block
from tango_core.store.ledger.columns import Numbers, item_column, line_column, packed_in_steps
from tango_core.store.ledger.kinds import assumed_kinds, save_kinds
from tango_core.store.ledger.scanning import blocks_holding
from tango_core.store.ledger.tables import ledger_blocks, ledger_columns, ledger_days
from tango_core.store.tables import orders

BLOCK_ORDERS = 16_384
# A single new order rebuilds at most this many, so placing one takes as long in any size of shop.
TAIL_ORDERS = 256
# Stored even when all zero, because they give the number of entries, lines and items.
_ALWAYS_STORED = ("day", line_column("entry"), item_column("id"))


def refresh_ledger(connection: Connection, currency: str, order_ids: Sequence[int] | None) -> None:
    """Brings the blocks that hold `order_ids` (None for all) in line with the order tables."""
    stored, end = _spans(connection), next_id(connection, orders)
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

    _drop(connection, {*stored} - {*kept} | {*stale})
    kinds = assumed_kinds(connection)
    for span in stale + wanted:
        _store(connection, span, currency, kinds)


def follow_kinds(connection: Connection, currency: str, of_products: Numbers) -> None:
    """Rebuilds the blocks that took an item for another kind. `of_products` is by item id: -1 for none."""
    assumed = assumed_kinds(connection)
    stated = np.append(of_products, np.full_like(assumed, -1))[: len(assumed)]
    changed = (stated >= 0) & (stated != assumed)
    if not changed.any():
        return
    save_kinds(connection, kinds := np.where(changed, stated, assumed))
    holding = blocks_holding(connection, changed)
    stale = [span for span in _spans(connection) if span.start in holding]
    _drop(connection, stale)
    for span in stale:
        _store(connection, span, currency, kinds)


def _spans(connection: Connection) -> list[range]:
    spans = select(ledger_blocks.c.id, ledger_blocks.c.last_order).order_by(ledger_blocks.c.id)
    return [range(first, last + 1) for first, last in fetch_rows(connection, spans)]


def _drop(connection: Connection, spans: Iterable[range]) -> None:
    dropped = [span.start for span in spans]
    for table in (ledger_columns, ledger_days):
        connection.execute(delete(table).where(table.c.block.in_(dropped)))
    connection.execute(delete(ledger_blocks).where(ledger_blocks.c.id.in_(dropped)))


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


def _store(connection: Connection, span: range, currency: str, kinds: Numbers) -> None:
    block = build_block(connection, span.start, span[-1], currency, kinds)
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
