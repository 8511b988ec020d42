"""Brings together the rows of each order or product, wherever they are in the file, in little memory."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tango_core.accounts.coded import Flags, Numbers
from tango_core.sources.files import limits
from tango_core.sources.files.batch import BATCH_ROWS, Batch, Row
from tango_core.sources.files.block import Block
from tango_core.sources.files.table import InputTable

KeysIn = Callable[..., list[str]]


class Groups(NamedTuple):
    """A batch of whole groups: each one's key, and where its rows start and stop."""

    batch: Batch
    keys: list[str]
    spans: list[tuple[int, int]]


class GroupedBlock(NamedTuple):
    block: Block
    # Where each group starts, and then where the last one stops.
    bounds: Numbers

    @property
    def sizes(self) -> Numbers:
        return np.diff(self.bounds)

    @property
    def owners(self) -> Numbers:
        """Each row's group."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.sizes)

    @property
    def heads(self) -> Block:
        return self.block.take(self.bounds[:-1])

    def only(self, kept: Flags) -> "GroupedBlock":
        return GroupedBlock(self.block.take(kept[self.owners]), np.append(0, np.cumsum(self.sizes[kept])))

    def part(self, first: int, stop: int) -> "GroupedBlock":
        bounds = self.bounds[first : stop + 1]
        return GroupedBlock(self.block.part(bounds[0], bounds[-1]), bounds - bounds[0])

    def batches(self, keys_in: KeysIn, *fields: str) -> Iterator[Groups]:
        firsts = np.flatnonzero(np.diff(self.bounds[:-1] // BATCH_ROWS, prepend=-1))
        for first, stop in pairwise([*firsts, len(self.sizes)]):
            block, bounds = self.part(first, stop)
            batch, starts = block.batch(), bounds.tolist()
            yield Groups(batch, keys_in(batch.only(starts[:-1], *fields), *fields), list(pairwise(starts)))


def grouped(table: InputTable, keys_in: KeysIn, *fields: str) -> Iterator[Groups]:
    """Rows belong together if `keys_in(batch, *fields)` gives them the same key."""
    for groups in grouped_ahead(table, keys_in, *fields):
        table.log.rows += len(groups.batch)
        yield groups


def grouped_ahead(table: InputTable, keys_in: KeysIn, *fields: str) -> Iterator[Groups]:
    """A look ahead, which does not count as progress."""
    for each in grouped_blocks(table, keys_in, *fields):
        yield from each.batches(keys_in, *fields)


def grouped_rows(table: InputTable, key: Callable[..., str], *fields: str) -> Iterator[list[Row]]:
    """`key` takes one cell of each field."""
    for batch, _, spans in grouped(table, lambda batch, *_: batch.read(key, *fields), *fields):
        for span in spans:
            yield list(batch.rows(*span))


def grouped_blocks(table: InputTable, keys_in: KeysIn, *fields: str) -> Iterator[GroupedBlock]:
    """The groups in the order of their first rows."""
    hashes, lengths, edges = [], [], [0]
    for block in table.blocks(*fields):
        starts = np.flatnonzero(block.changes(*fields))
        hashes.append(np.fromiter(map(hash, keys_in(block.take(starts).batch(), *fields)), np.int64))
        lengths.append(np.diff(starts, append=len(block)))
        edges.append(edges[-1] + len(block))
    _, first_run, key_of_run = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
    group_of_run, run_lengths = np.argsort(np.argsort(first_run))[key_of_run], np.concatenate(lengths)
    bounds = np.append(0, np.cumsum(np.bincount(group_of_run, run_lengths), dtype=np.int64))
    is_scattered = (np.diff(group_of_run) < 0).any()
    in_turn = np.argsort(np.repeat(group_of_run, run_lengths), kind="stable") if is_scattered else None

    def rows(start: int, stop: int) -> Block:
        return _gathered(
            table, np.array(edges), np.arange(start, stop) if in_turn is None else in_turn[start:stop]
        )

    if (sizes := np.diff(bounds)).max() > limits.MAX_ROWS_PER_GROUP:
        fault = f"over {limits.MAX_ROWS_PER_GROUP:,} rows have this value. Check that it is the right column."
        start = bounds[sizes.argmax()]
        raise Row(rows(start, start + 1).batch(), 0).refusal(fields[0], fault)
    for first, stop in pairwise(np.unique(np.searchsorted(bounds, edges))):
        yield GroupedBlock(rows(bounds[first], bounds[stop]), bounds[first : stop + 1] - bounds[first])


def _gathered(table: InputTable, edges: Numbers, rows: Numbers) -> Block:
    """`edges` are where the table's blocks start."""
    by_row = np.argsort(rows, kind="stable")
    cuts, parts = np.searchsorted(rows[by_row], edges), []
    for position in np.flatnonzero(np.diff(cuts)).tolist():
        cells, own = (
            table.spool[position],
            rows[by_row[cuts[position] : cuts[position + 1]]] - edges[position],
        )
        parts.append(cells[own[0] : own[-1] + 1] if own[-1] - own[0] < len(own) else cells.take(own))
    block = Block(table.places, pa.concat_batches(parts))
    return block if (np.diff(rows) > 0).all() else block.take(np.argsort(by_row))
