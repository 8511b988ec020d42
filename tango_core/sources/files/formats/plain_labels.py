"""A plain table's columns that only describe a sale. A cell that makes no sense there is blank."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import get_args

from tango_core.domain.payment_methods import method_label
from tango_core.domain.records import CUSTOMER_TYPES, ORDER_TYPES, Line, Order, ProductKind
from tango_core.sources.files import cells, limits
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.numerals import Numbers

ORDER_LABELS = ("location", "payment_method", "discount_code", "customer_type", "order_type")
_WORDS = {
    "kind": {kind: kind for kind in get_args(ProductKind)} | {"product": "goods", "shipping": "postage"},
    "customer_type": CUSTOMER_TYPES,
    "order_type": ORDER_TYPES,
}


@lru_cache(cells.CACHED)
def label(cell: str, field: str = "") -> str:
    text = cells.text(cell[: limits.MAX_NAME_CHARACTERS])
    return _WORDS[field].get(cells.keyword(text), "") if field in _WORDS else text


def order_label(field: str, *of_its_rows: str) -> str:
    stated = [text for cell in of_its_rows if (text := label(cell, field))] or [""]
    return method_label(*stated) if field == "payment_method" else stated[0]


def label_orders(batch: Batch, spans: Sequence[tuple[int, int]], orders: Sequence[Order]) -> None:
    for field in batch.columns.keys() & set(ORDER_LABELS):
        for order, (start, stop) in zip(orders, spans, strict=True):
            setattr(order, field, order_label(field, *batch.columns[field][start:stop]))


def add_compare_at(batch: Batch, field: str, lines: Sequence[Line], numbers: Numbers) -> None:
    for line, cell in zip(lines, batch.columns.get(field, ()), strict=False):
        with suppress(cells.BadCell):
            line.compare_at = numbers.amount(cell)
