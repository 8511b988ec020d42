"""Turns a range of stored orders into one block's columns."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Table, cast, func, select

from tango_core.domain.money import is_in_currency
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.records import COUNTED_STATUSES, SIMULATED, UNPAID_STATUSES, VOID_STATUSES
from tango_core.store import tables
from tango_core.store.bulk import Row, fetch_numbers, fetch_rows
from tango_core.store.ledger.columns import (
    AMOUNTS,
    LABELS,
    SPREAD,
    STATUSES,
    Columns,
    Numbers,
    item_column,
    line_column,
    sums_by,
)
from tango_core.store.ledger.days import day_rows
from tango_core.store.ledger.labels import label_numbers
from tango_core.store.ledger.lines import by_entry, lines_of

_OF_LINES = ("item_id", "gross", "discounts", "returns")
_ORDER_NUMBERS = ("id", "day", "minute", "customer_id", "priced", *SPREAD)
_ORDER_TEXTS = ("status", "payment_status", "currency", "platform", "updated_at", *LABELS)


class Block(NamedTuple):
    columns: Columns
    days: list[Row]
    # Its row of `ledger_blocks`, less the range.
    summary: dict[str, Any]


def build_block(connection: Connection, first: int, last: int, currency: str, kinds: Numbers) -> Block | None:
    """`kinds` is by item id."""
    names = [*_ORDER_NUMBERS, *_ORDER_TEXTS]
    known = {**tables.orders.c, "minute": _minute(tables.orders.c.placed_at)}
    chosen = select(*(known[name] for name in names)).where(tables.orders.c.id.between(first, last))
    rows = fetch_rows(connection, chosen.order_by(tables.orders.c.id))
    if not rows:
        return None
    stored = dict(zip(names, zip(*rows, strict=True), strict=True))
    orders = {name: np.array(stored[name], np.int64) for name in _ORDER_NUMBERS}
    orders |= {name: label_numbers(connection, name, stored[name]) for name in LABELS}
    orders["status"] = _mapped(stored["status"], STATUSES.index)
    orders["unpaid"] = _mapped(stored["payment_status"], lambda status: status in UNPAID_STATUSES)
    orders["simulated"] = _mapped(stored["platform"], SIMULATED.__eq__)
    orders["own_currency"] = _mapped(stored["currency"], lambda code: is_in_currency(code, currency))

    def read(table: Table, *plain: str, **computed: ColumnElement[Any]) -> Columns:
        wanted = {name: table.c[name] for name in ("order_id", *plain)} | computed
        query = select(*wanted.values()).where(table.c.order_id.between(first, last))
        part = dict(zip(wanted, fetch_numbers(connection, query.order_by(*table.primary_key)), strict=True))
        return part | {"order": np.searchsorted(orders["id"], part["order_id"])}

    price = func.coalesce(tables.order_lines.c.unit_price, 0)
    sold = read(tables.order_lines, *_OF_LINES, price=price, quantity=_millionths(tables.order_lines))
    at = tables.refunds.c.at
    refunds = read(tables.refunds, "day", "itemised", *SPREAD, undated=at == "", minute=_minute(at))
    refunded = read(tables.refund_lines, "refund", *_OF_LINES, quantity=_millionths(tables.refund_lines))

    entries = _entries(orders, refunds)
    lines = lines_of(entries, sold, refunded, kinds)
    live, is_refund = entries.pop("live"), entries["refund"] == 1
    for name in AMOUNTS:
        lines[name] *= live[lines["entry"]]
        entries[name] = by_entry(lines, name)
    entries |= _kinds_of_order(entries, lines)
    entries["order_id"] = orders["id"][entries.pop("order")]

    is_real = orders["simulated"] == 0
    real = list(compress(stored["updated_at"], is_real))
    summary = {
        "first_day": entries["day"].min(),
        "last_day": entries["day"].max(),
        "first_order_day": orders["day"].min(),
        "last_order_day": orders["day"].max(),
        "documents": len(rows),
        "lines": len(sold["order"]),
        "line_rows": lines["is_listed"].sum(),
        "counted": entries["orders"].sum(),
        **{name: entries[name].sum() for name in ("cancelled", "foreign_currency", "unpriced")},
        "simulated": len(rows) - len(real),
        "undated_refunds": entries["undated"].sum(),
        "spread_refunds": ((1 - refunds["itemised"]) * live[is_refund]).sum(),
    }
    columns = entries | {line_column(name): values for name, values in lines.items()} | _by_item(lines)
    imported = np.append(is_real, np.zeros(len(refunds["order"]), np.int64))
    return Block(
        columns,
        day_rows(first, entries | {"imported": imported}),
        {name: int(value) for name, value in summary.items()} | {"newest": max(real, default="")},
    )


def _minute(time: ColumnElement[str]) -> ColumnElement[int]:
    """Of the day, or 0 where there is no time."""
    hour, minute = (cast(func.nullif(func.substr(time, at, 2), ""), BigInteger) for at in (12, 15))
    return func.coalesce(hour * 60 + minute, 0)


def _millionths(lines: Table) -> ColumnElement[int]:
    return cast(func.round(lines.c.units * MILLIONTHS), BigInteger)


def _entries(orders: Columns, refunds: Columns) -> Columns:
    """The orders, then their refunds."""
    count = len(orders["id"])
    order = np.concatenate([np.arange(count), refunds["order"]])
    entries = {name: orders[name][order] for name in ("status", "unpaid", "simulated", *LABELS)}
    entries |= {name: np.concatenate([orders[name], refunds[name]]) for name in ("day", "minute", *SPREAD)}
    is_order = np.arange(len(order)) < count
    stands, own = ~_has_status(entries, VOID_STATUSES), orders["own_currency"][order] == 1
    counted = is_order & own & _has_status(entries, COUNTED_STATUSES)
    flags = {
        "refund": ~is_order,
        "live": stands & own,
        "orders": counted,
        "unpriced": counted & (orders["priced"][order] == 0),
        "cancelled": is_order & _has_status(entries, ["cancelled"]),
        "foreign_currency": is_order & stands & ~own,
        "undated": stands & own & np.append(np.zeros(count, np.bool_), refunds["undated"] == 1),
    }
    entries |= {name: flag.astype(np.int64) for name, flag in flags.items()}
    return entries | {"order": order, "customer": orders["customer_id"][order]}


def _kinds_of_order(entries: Columns, lines: Columns) -> Columns:
    priced = (entries["orders"] == 1) & (entries["unpriced"] == 0)
    only_gift_cards = by_entry(lines, "is_gift_card") == np.bincount(lines["entry"])
    is_free = ~only_gift_cards & (entries["gross"] <= entries["discounts"]) & (entries["gift_cards"] == 0)
    flags = {"gift_orders": priced & only_gift_cards, "free": priced & is_free}
    return {name: flag.astype(np.int64) for name, flag in flags.items()}


def _by_item(lines: Columns) -> Columns:
    sums = sums_by(lines["item"], (lines[name] for name in AMOUNTS))
    return dict(zip(map(item_column, ("id", *AMOUNTS)), sums, strict=True))


def _has_status(entries: Columns, statuses: Sequence[Any]) -> Any:
    return np.isin(entries["status"], [STATUSES.index(status) for status in statuses])


def _mapped(texts: Sequence[Any], number_for: Any) -> Numbers:
    numbers = {text: number_for(text) for text in set(texts)}
    return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))
