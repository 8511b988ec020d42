"""Which columns the declared measures need, and how one is stored."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.domain.fields import DIMENSIONS, MEASURES
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.arrays import packed
from tango_core.store.sales_facts import ENTRY_FACTS, LINE_FACTS

# On lines and, added up, on entries.
AMOUNTS = tuple(name for name, each in MEASURES.items() if each.of in ("line", "sum"))
# On entries: 1 or 0.
COUNTS = tuple(name for name, each in MEASURES.items() if each.of == "order")
# On lines: the flags that counts go by.
FLAGS = tuple({each.without for each in MEASURES.values() if each.without})
# These are in millionths.
QUANTITIES = frozenset(("quantity", *(name for name in AMOUNTS if MEASURES[name].type == "quantity")))
_ITEM_TEXTS = (name for name, each in DIMENSIONS.items() if each.of == "item")
# A shop whose ledger has another is rebuilt.
LAYOUT = " ".join([*AMOUNTS, *COUNTS, *ENTRY_FACTS, *LINE_FACTS, *_ITEM_TEXTS])
# A block's sums by day: a row of days, then one for each of `AMOUNTS` and `COUNTS`.
BY_DAY = "by_day"


def line_column(name: str) -> str:
    return f"line.{name}"


def item_column(name: str) -> str:
    """Of a block's sums by item."""
    return f"item.{name}"


def sums_by(keys: Numbers, columns: Iterable[Numbers]) -> list[Numbers]:
    """The distinct keys in order, then each column's sums beside them."""
    in_order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[in_order], return_index=True)
    return [distinct, *(np.add.reduceat(column[in_order], starts) for column in columns)]


def stored_form(name: str, values: Numbers) -> tuple[str, int, bytes]:
    """Its type, step and bytes. Quantities are nearly always whole, and then take a byte each."""
    is_whole = name.rpartition(".")[2] in QUANTITIES and not (values % MILLIONTHS).any()
    dtype, data = packed(values // MILLIONTHS if is_whole else values)
    return dtype, MILLIONTHS if is_whole else 1, data


def unpacked(dtype: str, step: int, data: bytes) -> NDArray[Any]:
    return in_steps(np.frombuffer(data, dtype), step)


def in_steps(values: NDArray[Any], step: int) -> NDArray[Any]:
    return values if step == 1 else np.multiply(values, step, dtype=np.int64)
