"""Reads a table of orders, but for those whose rows an earlier import has read already."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

import tango_core
from tango_core.accounts.coded import Numbers
from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.records import Order
from tango_core.sources.files.batch import ORIGIN, Batch
from tango_core.sources.files.row_groups import GroupedBlock, grouped_blocks
from tango_core.sources.files.table import InputTable

# Some orders, the group that each is all of, or -1, and so the fingerprint that it may keep.
Read = tuple[OrderColumns, Numbers]


def orders_by_number(
    table: InputTable, field: str, read: Callable[[GroupedBlock], Iterable[Read]], reading: object
) -> Iterator[OrderColumns]:
    """`reading` is all that the whole file has shown of how to read a row. With None, every row is read."""
    options = table.options
    meaning = _build(), table.log.format, table.places.columns, table.answers, sorted(table.filled), reading
    salt = _fingerprint(repr(meaning).encode())
    is_answered_anew = options.date_order or options.decimal or options.discount
    are_stored = None if reading is None or is_answered_anew else table.are_stored
    for groups, is_at_an_end in _ends_apart(table, grouped_blocks(table, Batch.required_identifiers, field)):
        table.log.rows += len(groups.block)
        fingerprints = _fingerprints(groups) ^ np.frombuffer(salt, np.int64)
        if are_stored and not is_at_an_end:
            are_new = ~are_stored(fingerprints, groups.sizes)
            table.unread_orders += int(np.count_nonzero(~are_new))
            groups, fingerprints = groups.only(are_new), fingerprints[are_new]
        for orders, places in read(groups) if len(fingerprints) else ():
            if len(orders):
                is_whole = (places >= 0) & (np.diff(orders.lines.bounds(len(orders))) == groups.sizes[places])
                orders.fingerprints = np.where(is_whole, fingerprints[places], 0)
                yield orders


def from_records(orders: Sequence[Order], groups: dict[str, int]) -> Read:
    """`groups` has the place of each number whose orders may keep a fingerprint."""
    times = Counter(order.number for order in orders)
    places = [
        groups.get(order.number, -1)
        if times[order.number] == 1 and not any(line.returned_at for line in order.lines)
        else -1
        for order in orders
    ]
    return OrderColumns.of(orders), np.array(places, np.int64)


def _ends_apart(table: InputTable, blocks: Iterable[GroupedBlock]) -> Iterator[tuple[GroupedBlock, bool]]:
    """A file that was split by rows is cut in its first and its last order, so those come first and last."""
    rows = 0
    for groups in blocks:
        count, is_first = len(groups.sizes), rows == 0
        rows += len(groups.block)
        ends = [0] * is_first + [count - 1] * (rows == table.rows)
        for first, stop in pairwise(sorted({0, count, *ends, *(end + 1 for end in ends)})):
            yield groups.part(first, stop), first in ends


def _fingerprints(groups: GroupedBlock) -> Numbers:
    cells = groups.block.cells
    fields = [cells[name] for name in cells.schema.names[1:] if not name.startswith(ORIGIN)]
    _, offsets, text = pc.binary_join_element_wise(*fields, "", "\x1f").buffers()
    starts, rows = np.frombuffer(offsets, np.int32)[groups.bounds].tolist(), memoryview(text)
    return np.frombuffer(
        b"".join([_fingerprint(rows[start:stop]) for start, stop in pairwise(starts)]), np.int64
    )


def _fingerprint(content: bytes | memoryview) -> bytes:
    return blake2b(content, digest_size=8).digest()


@cache
def _build() -> float:
    """Another Tango may read the same rows better."""
    files = [Path(sys.executable), *Path(tango_core.__file__).parent.rglob("*.py")]
    return max(file.stat().st_mtime for file in files)
