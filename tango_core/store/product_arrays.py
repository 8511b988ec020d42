"""Facts about every product as arrays. Reading them as rows would take longer than most questions do."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, select

from tango_core.domain.text import fold
from tango_core.store.bulk import fetch_rows, insert_rows
from tango_core.store.ledger.columns import GOODS, KINDS, Numbers, packed
from tango_core.store.tables import product_arrays

_ALL = select(product_arrays)


class ProductArrays(NamedTuple):
    """By product id, which starts at 1; 0 stands for no product."""

    # By item id instead.
    product_of_item: Numbers
    # 0 where unknown.
    cost: Numbers
    # Its place in `KINDS`, and -1 for no product.
    kind: Numbers
    # For these three, the id of the product whose spelling stands for all that share it; 0 for a blank.
    family: Numbers
    category: Numbers
    vendor: Numbers

    @property
    def is_goods(self) -> Numbers:
        return np.asarray(self.kind == GOODS, np.int64)


def read_arrays(connection: Connection) -> ProductArrays:
    stored = {name: np.frombuffer(data, dtype) for name, dtype, data in fetch_rows(connection, _ALL)}
    stored.setdefault("kind", np.array([-1]))
    return ProductArrays._make(np.array(stored.get(name, [0]), np.int64) for name in ProductArrays._fields)


def write_arrays(
    connection: Connection, rows: Sequence[Mapping[str, Any]], product_of_item: list[int]
) -> None:
    """`rows` are those of the products table, in order."""
    arrays = {
        "product_of_item": product_of_item,
        "cost": [0, *(row["cost"] or 0 for row in rows)],
        "kind": [-1, *(KINDS.index(row["kind"]) for row in rows)],
        **{name: alike(["", *(row[name] for row in rows)]) for name in ("family", "category", "vendor")},
    }
    _write(connection, arrays)


def point_item_at(connection: Connection, item_id: int, product_id: int) -> None:
    """For an item that exists, or the next one."""
    product_of_item = read_arrays(connection).product_of_item
    if product_of_item[item_id : item_id + 1].tolist() != [product_id]:
        changed = np.concatenate([product_of_item[:item_id], [product_id], product_of_item[item_id + 1 :]])
        _write(connection, {"product_of_item": changed})


def alike(texts: Sequence[str]) -> list[int]:
    """For each text, the position of one that stands for all its spellings in any case and accents."""
    position = {text: at for at, text in reversed(list(enumerate(texts)))}
    standing: dict[str, int] = {}
    for text in sorted(position):
        position[text] = standing.setdefault(fold(text), position[text])
    return [position[text] for text in texts]


def _write(connection: Connection, arrays: Mapping[str, Any]) -> None:
    connection.execute(delete(product_arrays).where(product_arrays.c.name.in_(arrays)))
    rows = [(name, *packed(np.array(values, np.int64))) for name, values in arrays.items()]
    insert_rows(connection, product_arrays, rows)
