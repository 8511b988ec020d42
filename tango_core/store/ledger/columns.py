"""The ledger's columns, and how one is stored."""

from collections.abc import Iterable
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.records import OrderStatus, ProductKind

Numbers = NDArray[np.int64]
Columns = dict[str, Numbers]

# An entry's own, of which each of its lines has a share.
SPREAD = ("shipping", "tax", "adjustments")
# In millionths. `quantity` is sold less returned, `units` is that of goods, and `sold` is before returns.
QUANTITIES = ("quantity", "units", "sold")
# On entries and on lines. They are zero for void and other-currency orders. `fees` is the part of `gross`
# that is not goods, `unpaid` is the total of an order not yet paid, and `gift_cards` stands apart.
AMOUNTS = (*QUANTITIES, "gross", "discounts", "returns", "net", *SPREAD, "fees", "unpaid", "gift_cards")
# On entries: 1 or 0. An order counts once in a group, however many of its lines fall in it.
# `gift_orders` have nothing but gift cards, `free` orders cost nothing, and `undated` is for refunds.
COUNTS = ("orders", "gift_orders", "free", "unpriced", "cancelled", "foreign_currency", "undated")
# On entries: numbers from `ledger_labels`.
LABELS = ("country", "channel", "discount_code")
LINE_COLUMNS = frozenset(("entry", "item", "price", "is_gift_card", "is_listed", *AMOUNTS))
STATUSES: tuple[OrderStatus, ...] = get_args(OrderStatus)
KINDS: tuple[ProductKind, ...] = get_args(ProductKind)
GOODS, GIFT_CARD = KINDS.index("goods"), KINDS.index("gift_card")

_WIDTHS = [(dtype, np.iinfo(dtype)) for dtype in ("<u1", "<i1", "<u2", "<i2", "<i4", "<i8")]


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


def packed_in_steps(name: str, values: Numbers) -> tuple[str, int, bytes]:
    """Quantities are nearly always whole, and then take a byte each."""
    is_whole = name.rpartition(".")[2] in QUANTITIES and not (values % MILLIONTHS).any()
    dtype, data = packed(values // MILLIONTHS if is_whole else values)
    return dtype, MILLIONTHS if is_whole else 1, data


def unpacked(dtype: str, step: int, data: bytes) -> NDArray[Any]:
    values = np.frombuffer(data, dtype)
    return values if step == 1 else np.multiply(values, step, dtype=np.int64)


def packed(values: Numbers) -> tuple[str, bytes]:
    """In the narrowest type that holds them, since reading the bytes is most of a question's time."""
    low, high = values.min(), values.max()
    dtype = next(dtype for dtype, limits in _WIDTHS if limits.min <= low and high <= limits.max)
    return dtype, values.astype(dtype).tobytes()
