"""The ledger's rows for some orders, for a reader that needs each order or line and not their sums."""

from collections.abc import Collection

import numpy as np
from sqlalchemy import Connection

from tango_core.store.ledger.columns import Columns, Numbers
from tango_core.store.ledger.scanning import Selection, scan


def rows_of(connection: Connection, order_ids: Numbers, names: Collection[str], by_line: bool) -> Columns:
    """Entries or lines, with their `order_id`, in the ledger's order. `order_ids` ascend."""
    parts: dict[str, list[Numbers]] = {name: [np.zeros(0, np.int64)] for name in ("order_id", *names)}
    if len(order_ids):
        span = Selection(orders=range(int(order_ids[0]), int(order_ids[-1]) + 1))
        for rows in scan(connection, span, parts, by_line):
            found = rows["order_id"]
            wanted = order_ids.take(np.searchsorted(order_ids, found), mode="clip") == found
            for name, values in parts.items():
                values.append(rows[name][wanted])
    return {name: np.concatenate(values) for name, values in parts.items()}
