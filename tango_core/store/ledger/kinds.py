"""The kind that the ledger took each item for. Products decide it, and they are assembled from the ledger."""

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from tango_core.domain.kinds import infer_kind
from tango_core.store.bulk import fetch_rows, next_id
from tango_core.store.ledger.columns import KINDS, Numbers
from tango_core.store.ledger.tables import ledger_kinds
from tango_core.store.tables import items


def assumed_kinds(connection: Connection) -> Numbers:
    """By item id. A new item goes by its name, as its product nearly always will, which spares a rebuild."""
    known = np.frombuffer(connection.scalar(select(ledger_kinds.c.data)) or b"\0", np.uint8)
    kinds = np.pad(known.astype(np.int64), (0, max(next_id(connection, items) - len(known), 0)))
    if len(kinds) > len(known):
        new = select(items.c.id, items.c.name, items.c.sku, items.c.ships).where(items.c.id >= len(known))
        for number, name, sku, ships in fetch_rows(connection, new):
            kinds[number] = KINDS.index(infer_kind(name or sku, bool(ships)))
        save_kinds(connection, kinds)
    return kinds


def save_kinds(connection: Connection, kinds: Numbers) -> None:
    connection.execute(delete(ledger_kinds))
    connection.execute(insert(ledger_kinds), {"id": 1, "data": kinds.astype(np.uint8).tobytes()})
