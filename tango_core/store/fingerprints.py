"""Finds the stored orders that a file's rows would only repeat, so that those rows need not be read."""

from collections.abc import Callable
from functools import cached_property
from zlib import crc32

import numpy as np
from sqlalchemy import select

from tango_core.accounts.coded import Flags, Numbers
from tango_core.accounts.order_columns import OrderColumns
from tango_core.domain.records import SourceLog
from tango_core.store.bulk import fetch_numbers
from tango_core.store.order_loader import OrderWriter
from tango_core.store.tables import orders

# Reading a row again takes about as long as fetching so many fingerprints.
_FINGERPRINTS_A_ROW = 50


class Fingerprints:
    """For one source. `on_listed` gets the ids and days of the orders that it repeats."""

    def __init__(
        self, writer: OrderWriter, log: SourceLog, on_listed: Callable[[Numbers, Numbers], None]
    ) -> None:
        self._writer, self._log, self._on_listed = writer, log, on_listed
        self._stored_before = writer.next_id - 1
        # Rows that name no currency are another order under another one.
        self._salt = crc32(writer.currency.encode())

    def salted(self, batch: OrderColumns) -> OrderColumns:
        if batch.fingerprints is not None:
            is_salted = (batch.fingerprints != 0) & ~batch.orders["currency"].flags()
            batch.fingerprints = batch.fingerprints ^ self._salt * is_salted
        return batch

    def are_stored(self, fingerprints: Numbers, lines: Numbers) -> Flags:
        if not 0 < self._stored_before <= (self._log.total_rows or 0) * _FINGERPRINTS_A_ROW:
            return np.zeros(len(lines), bool)
        stored, ids, days = self._stored
        both = np.stack([fingerprints, fingerprints ^ self._salt])
        nearest = np.searchsorted(stored[:-1], both)
        are_equal = stored[nearest] == both
        places, found = np.where(are_equal[0], nearest[0], nearest[1]), np.asarray(are_equal.any(axis=0))
        self._writer.lines += int(lines[found].sum())
        self._writer.count(ids[places[found]], "unchanged")
        self._on_listed(ids[places[found]], days[places[found]])
        return found

    @cached_property
    def _stored(self) -> Numbers:
        """In the fingerprints' order, and then a row of zeros for those past the last."""
        marked = select(orders.c.fingerprint, orders.c.id, orders.c.day).where(orders.c.fingerprint != 0)
        columns = fetch_numbers(self._writer.change.connection, marked)
        return np.append(columns[:, np.argsort(columns[0])], np.zeros((3, 1), np.int64), axis=1)
