"""Decides which blocks a write must build again, and stores them."""

from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from tango_core.accounts.coded import Flags
from tango_core.domain.rates import Rates
from tango_core.store.arrays import Columns
from tango_core.store.bulk import fetch_rows, insert_rows, next_id
from tango_core.store.costing import Costing
from tango_core.store.ledger.layout import item_column, line_column, stored_form, unpacked
from tango_core.store.ledger.measures import measure_columns
from tango_core.store.ledger.tables import ledger_blocks, ledger_columns
from tango_core.store.sales_facts import ENTRY_FACTS, LINE_FACTS, stated_facts
from tango_core.store.tables import orders

BLOCK_ORDERS = 16_384
# A single new order rebuilds at most this many, so placing one takes as long in any size of shop.
TAIL_ORDERS = 256
_FACTS = (*ENTRY_FACTS, *map(line_column, LINE_FACTS))
# Stored even when all zero, because they give the number of entries, lines and items.
_ALWAYS_STORED = ("day", line_column("entry"), item_column("id"))


def store_facts(connection: Connection, rates: Rates, order_ids: Sequence[int] | None) -> set[int]:
    """For the blocks that hold `order_ids`, or for all. Gives those blocks, which now lack their measures."""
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
    connection.execute(delete(ledger_columns).where(ledger_columns.c.block.in_(dropped)))
    connection.execute(delete(ledger_blocks).where(ledger_blocks.c.id.in_(dropped)))
    built = set()
    for span in stale + wanted:
        if facts := stated_facts(connection, span, rates):
            connection.execute(
                insert(ledger_blocks), facts.summary | {"id": span.start, "last_order": span[-1]}
            )
            _store(
                connection,
                span.start,
                facts.entries | {line_column(name): facts.lines[name] for name in LINE_FACTS},
            )
            built.add(span.start)
    return built


def store_measures(connection: Connection, blocks: set[int], before: Costing, costing: Costing) -> None:
    """For those blocks, and for the ones that would no longer be costed as `before`."""
    for block in sorted(blocks | _holding(connection, costing.items_changed_since(before))):
        its_own = ledger_columns.c.block == block
        connection.execute(delete(ledger_columns).where(its_own, ledger_columns.c.name.not_in(_FACTS)))
        stored = {
            name: unpacked(*form)
            for _, name, *form in fetch_rows(connection, select(ledger_columns).where(its_own))
        }
        entries = _filled(stored, ENTRY_FACTS, "", len(stored["day"]))
        lines = _filled(stored, LINE_FACTS, line_column(""), len(stored[line_column("entry")]))
        _store(connection, block, measure_columns(entries, lines, costing))


def _filled(stored: Columns, names: Collection[str], prefix: str, length: int) -> Columns:
    return {name: stored.get(prefix + name, np.zeros(length)).astype(np.int64) for name in names}


def _holding(connection: Connection, items: Flags) -> set[int]:
    listed = select(ledger_columns).where(ledger_columns.c.name == item_column("id"))
    rows = fetch_rows(connection, listed) if items.any() else ()
    return {block for block, _, *form in rows if items.take(unpacked(*form)).any()}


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


def _store(connection: Connection, block: int, columns: Columns) -> None:
    kept = {name: values for name, values in columns.items() if name in _ALWAYS_STORED or values.any()}
    insert_rows(
        connection,
        ledger_columns,
        [(block, name, *stored_form(name, values)) for name, values in kept.items()],
    )
