"""Facts about every product as arrays. Reading them as rows would take longer than most questions do."""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, get_args

import numpy as np
from sqlalchemy import Connection, bindparam, delete, select

from tango_core.accounts.coded import Numbers
from tango_core.domain.fields import DIMENSIONS
from tango_core.domain.kinds import UNNAMED_SALES
from tango_core.domain.periods import day_number
from tango_core.domain.records import ProductKind
from tango_core.domain.text import alike
from tango_core.store.arrays import packed
from tango_core.store.bulk import insert_rows
from tango_core.store.tables import product_arrays

KINDS: tuple[ProductKind, ...] = get_args(ProductKind)
GOODS, GIFT_CARD = KINDS.index("goods"), KINDS.index("gift_card")
DAY_BITS = 20
_NAMED = select(product_arrays).where(product_arrays.c.name.in_(bindparam("names", expanding=True)))
# The columns of `products` that give a dimension its text, where that is not the one of its name.
_COLUMNS = {"product_family": ["family"], "supplier": ["supplier", "vendor"], "tag": ["tags"]}


class ProductArrays(NamedTuple):
    """By product id, which starts at 1; 0 stands for no product."""

    # By item id instead.
    product_of_item: Numbers
    # Its place in `KINDS`, and -1 for no product.
    kind: Numbers

    @property
    def is_goods(self) -> Numbers:
        return np.asarray(self.kind == GOODS, np.int64)


class CostArrays(NamedTuple):
    # Each step of each product's cost, in order: its id shifted by `DAY_BITS` plus the day, and millionths.
    cost_steps: Numbers
    costs: Numbers
    # By product id.
    ships: Numbers
    needs_cost: Numbers


class Texts(NamedTuple):
    """A dimension of items. Text 0 is blank, and each other stands for all its spellings."""

    texts: list[str]
    of_product: Numbers
    of_item: Numbers
    # Where an item can have several: the two arrays then give a place in this.
    sets: list[list[int]] | None


def read_arrays(connection: Connection) -> ProductArrays:
    stored = {"kind": [-1]} | _read(connection, ProductArrays._fields)
    return ProductArrays._make(np.array(stored.get(name, [0]), np.int64) for name in ProductArrays._fields)


def read_cost_arrays(connection: Connection) -> CostArrays:
    stored = _read(connection, CostArrays._fields)
    return CostArrays._make(np.array(stored.get(name, [0]), np.int64) for name in CostArrays._fields)


def read_texts(connection: Connection, name: str, product_of_item: Numbers) -> Texts:
    stored = _read(connection, names := [f"{name}.{part}" for part in ("texts", "products", "items")])
    (texts, sets), of_product, own = (
        stored.get(*each) for each in zip(names, ([[""], None], [0], []), strict=True)
    )
    of_product = np.array(of_product, np.int64)
    of_item = of_product.take(product_of_item)
    of_item[own[::2]] = own[1::2]
    return Texts(texts, of_product, of_item, sets)


def write_arrays(
    connection: Connection,
    rows: Sequence[Mapping[str, Any]],
    product_of_item: list[int],
    of_items: Mapping[str, Mapping[int, Any]],
    ships: Sequence[bool],
) -> None:
    """`rows` are the products table's, in order. `of_items` overrules a dimension's text, by item id."""
    steps = [
        (row["id"] << DAY_BITS | max(day_number(date.fromisoformat(since)), 0), cost)
        for row in rows
        for since, cost in row["cost_history"] * (row["kind"] != "gift_card")
    ]
    arrays: dict[str, Any] = {
        "product_of_item": product_of_item,
        **dict(zip(("cost_steps", "costs"), zip((0, 0), *steps, strict=True), strict=True)),
        "ships": [0, *ships],
        "needs_cost": [
            0,
            *(row["kind"] == "goods" or row["family"].lower() in UNNAMED_SALES for row in rows),
        ],
        "kind": [-1, *(KINDS.index(row["kind"]) for row in rows)],
    }
    for name, dimension in DIMENSIONS.items():
        if dimension.of == "item":
            own, columns = of_items.get(name, {}), _COLUMNS.get(name, [name])
            values = ["", *(next(filter(None, map(row.get, columns)), "") for row in rows), *own.values()]
            texts, numbers, sets = _numbered_sets(values) if dimension.many else (*alike(values), None)
            arrays[f"{name}.texts"] = json.dumps([texts, sets])
            arrays[f"{name}.products"] = numbers[: len(rows) + 1]
            arrays[f"{name}.items"] = [
                each for pair in zip(own, numbers[len(rows) + 1 :], strict=True) for each in pair
            ]
    _write(connection, arrays)


def point_item_at(connection: Connection, item_id: int, product_id: int) -> None:
    """For an item that exists, or the next one."""
    product_of_item = read_arrays(connection).product_of_item
    if product_of_item[item_id : item_id + 1].tolist() != [product_id]:
        changed = np.concatenate([product_of_item[:item_id], [product_id], product_of_item[item_id + 1 :]])
        _write(connection, {"product_of_item": changed})


def _numbered_sets(values: Sequence[Sequence[str]]) -> tuple[list[str], list[int], list[list[int]]]:
    spellings = list({"", *(text for some in values for text in some)})
    texts, numbers = alike(spellings)
    number_of, places = dict(zip(spellings, numbers, strict=True)), dict[tuple[int, ...], int]()
    sets = [tuple(sorted({number_of[text] for text in some} - {0})) or (0,) for some in values]
    return texts, [places.setdefault(each, len(places)) for each in sets], list(map(list, places))


def _read(connection: Connection, names: Sequence[str]) -> dict[str, Any]:
    rows = connection.execute(_NAMED, {"names": list(names)})
    return {
        name: json.loads(data) if dtype == "json" else np.frombuffer(data, dtype)
        for name, dtype, data in rows
    }


def _write(connection: Connection, arrays: Mapping[str, Any]) -> None:
    connection.execute(delete(product_arrays).where(product_arrays.c.name.in_(arrays)))
    rows = [
        (name, "json", values.encode())
        if isinstance(values, str)
        else (name, *packed(np.array(values, np.int64)))
        for name, values in arrays.items()
    ]
    insert_rows(connection, product_arrays, rows)
