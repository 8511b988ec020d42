"""Brings together the rows of each order or product, wherever they are in the file, in little memory."""

import marshal
import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing
from itertools import compress, count, pairwise
from operator import ne
from typing import NamedTuple

from tango_core.sources.files import limits
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.data_rows import BATCH_ROWS
from tango_core.sources.files.table import InputTable

# With more scattered groups than this, sorting every row takes less memory than listing them.
_MOST_LISTED = 100_000
_BUCKETS = 256

Keyed = tuple[Batch, list[str]]


class Groups(NamedTuple):
    """A batch of whole groups: each one's key, and where its rows start and stop."""

    batch: Batch
    keys: list[str]
    spans: list[tuple[int, int]]


def grouped(table: InputTable, keys_in: Callable[..., list[str]], *fields: str) -> Iterator[Groups]:
    """Rows belong together if `keys_in(batch, *fields)` gives them the same key."""
    for groups in grouped_ahead(table, keys_in, *fields):
        table.log.rows += len(groups.batch)
        yield groups


def grouped_ahead(table: InputTable, keys_in: Callable[..., list[str]], *fields: str) -> Iterator[Groups]:
    """A look ahead, which does not count as progress."""
    scattered = _scattered(keys_in(batch, *fields) for batch in table.batches(*fields))
    keyed: Iterable[Keyed] = ((batch, keys_in(batch, *fields)) for batch in table.batches())
    return _whole(_gathered(keyed, scattered) if scattered else keyed, fields[0])


def grouped_rows(table: InputTable, key: Callable[..., str], *fields: str) -> Iterator[list[Row]]:
    """`key` takes one cell of each field."""
    for batch, _, spans in grouped(table, lambda batch, *_: batch.read(key, *fields), *fields):
        for span in spans:
            yield list(batch.rows(*span))


class _Everything:
    def __contains__(self, _: object) -> bool:
        return True


def _scattered(batches_of_keys: Iterable[list[str]]) -> Container[int]:
    """Hashes of the keys that start more than one run. Two keys with one hash only cost a needless sort."""
    buckets = [array("q") for _ in range(_BUCKETS)]
    last = None
    for keys in batches_of_keys:
        for code in map(hash, compress(keys, map(ne, keys, [last, *keys]))):
            buckets[code % _BUCKETS].append(code)
        last = keys[-1]
    repeated: set[int] = set()
    for bucket in buckets:
        if len(set(bucket)) < len(bucket):
            repeated.update(code for code, runs in Counter(bucket).items() if runs > 1)
        if len(repeated) > _MOST_LISTED:
            return _Everything()
    return repeated


def _gathered(keyed: Iterable[Keyed], scattered: Container[int]) -> Iterator[Keyed]:
    """Sets the scattered rows aside and gives them back sorted.

    The last group in place stays last, because a file that was split by rows is cut there.
    """
    # A database with no name lives in a temporary file that is gone when it closes.
    with closing(sqlite3.connect("")) as aside:
        aside.execute("CREATE TABLE rows (key, number, cells)")
        held: Keyed | None = None
        for batch, keys in keyed:
            moved = [hash(key) in scattered for key in keys]
            if any(moved):
                cells = map(marshal.dumps, compress(zip(*batch.columns.values(), strict=True), moved))
                rows = zip(compress(keys, moved), compress(batch.numbers, moved), cells, strict=True)
                aside.executemany("INSERT INTO rows VALUES (?, ?, ?)", rows)
                staying = [position for position, gone in enumerate(moved) if not gone]
                batch, keys = batch.only(staying), [keys[position] for position in staying]
            if keys:
                if held:
                    batch, keys = held[0] + batch, held[1] + keys
                last = keys.index(keys[-1])
                yield batch.part(0, last), keys[:last]
                held = batch.part(last, len(keys)), keys[last:]
        in_order = aside.execute("SELECT * FROM rows ORDER BY key, number")
        while found := in_order.fetchmany(BATCH_ROWS):
            sorted_keys, numbers, packed = zip(*found, strict=True)
            columns = zip(batch.columns, zip(*map(marshal.loads, packed), strict=True), strict=True)
            yield Batch(batch.places, numbers, dict(columns)), list(sorted_keys)
        if held:
            yield held


def _whole(keyed: Iterable[Keyed], field: str) -> Iterator[Groups]:
    """Moves each batch's last group, which may go on, into the next batch."""
    held: Keyed | None = None
    for batch, keys in keyed:
        if not keys:
            continue
        if held:
            batch, keys = held[0] + batch, held[1] + keys
        starts = [0, *compress(count(1), map(ne, keys, keys[1:]))]
        held = batch.part(starts[-1], len(keys)), keys[starts[-1] :]
        if len(held[1]) > limits.MAX_ROWS_PER_GROUP:
            fault = (
                f"over {limits.MAX_ROWS_PER_GROUP:,} rows have this value. Check that it is the right column."
            )
            raise Row(held[0], 0).refusal(field, fault)
        if len(starts) > 1:
            yield Groups(batch.part(0, starts[-1]), [keys[at] for at in starts[:-1]], list(pairwise(starts)))
    if held:
        yield Groups(held[0], held[1][:1], [(0, len(held[1]))])
