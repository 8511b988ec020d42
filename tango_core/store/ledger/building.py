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
    STATUSES,
    Numbers,
    item_column,
    line_column,
    sums_by,
)
from tango_core.store.ledger.days import day_rows
from tango_core.store.ledger.labels import label_numbers

Columns = dict[str, Numbers]
_SPREAD = ("shipping", "tax", "adjustments")
_OF_LINES = ("item_id", "gross", "discounts", "returns")
_ORDER_NUMBERS = ("id", "day", "customer_id", "priced", *_SPREAD)
_ORDER_TEXTS = ("status", "payment_status", "currency", "platform", "updated_at", *LABELS)


class Block(NamedTuple):
    columns: Columns
    days: list[Row]
    # Its row of `ledger_blocks`, less the range.
    summary: dict[str, Any]


def build_block(connection: Connection, first: int, last: int, currency: str) -> Block | None:
    names = [*_ORDER_NUMBERS, *_ORDER_TEXTS]
    chosen = select(*(tables.orders.c[name] for name in names)).where(tables.orders.c.id.between(first, last))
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
    sold = read(tables.order_lines, *_OF_LINES, price=price, units=_millionths(tables.order_lines))
    refunds = read(tables.refunds, "day", "itemised", *_SPREAD, undated=tables.refunds.c.at == "")
    returned = read(tables.refund_lines, "refund", *_OF_LINES, units=_millionths(tables.refund_lines))

    entries = _entries(orders, refunds)
    lines = _lines(entries, sold, returned)
    live, is_refund = entries.pop("live"), entries["refund"] == 1
    for name in AMOUNTS:
        lines[name] *= live[lines["entry"]]
        entries[name] = np.add.reduceat(lines[name], _starts(lines["entry"]))
    del entries["order"]

    is_real = orders["simulated"] == 0
    real = list(compress(stored["updated_at"], is_real))
    summary = {
        "first_day": entries["day"].min(),
        "last_day": entries["day"].max(),
        "first_order_day": orders["day"].min(),
        "last_order_day": orders["day"].max(),
        "documents": len(rows),
        "lines": len(sold["order"]),
        "counted": entries["orders"].sum(),
        **{name: entries[name].sum() for name in ("cancelled", "foreign_currency", "unpriced")},
        "simulated": len(rows) - len(real),
        "undated_refunds": (refunds["undated"] * live[is_refund]).sum(),
        "spread_refunds": ((1 - refunds["itemised"]) * live[is_refund]).sum(),
    }
    columns = entries | {line_column(name): values for name, values in lines.items()} | _by_item(lines)
    imported = np.append(is_real, np.zeros(len(refunds["order"]), np.int64))
    return Block(
        columns,
        day_rows(first, entries | {"imported": imported}),
        {name: int(value) for name, value in summary.items()} | {"newest": max(real, default="")},
    )


def _millionths(lines: Table) -> ColumnElement[int]:
    return cast(func.round(lines.c.units * MILLIONTHS), BigInteger)


def _entries(orders: Columns, refunds: Columns) -> Columns:
    """The orders, then their refunds."""
    count = len(orders["id"])
    order = np.concatenate([np.arange(count), refunds["order"]])
    entries = {name: orders[name][order] for name in ("status", "unpaid", "simulated", *LABELS)}
    entries |= {name: np.concatenate([orders[name], refunds[name]]) for name in ("day", *_SPREAD)}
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
    }
    entries |= {name: flag.astype(np.int64) for name, flag in flags.items()}
    return entries | {"order": order, "customer": orders["customer_id"][order]}


def _lines(entries: Columns, sold: Columns, returned: Columns) -> Columns:
    """In entry order. An entry without lines gets one, of item 0, to carry its money."""
    orders = int((entries["refund"] == 0).sum())
    first_refund = orders + np.searchsorted(entries["order"][orders:], returned["order"])
    sold["entry"], returned["entry"] = sold["order"], first_refund + returned["refund"]
    bare = np.setdiff1d(np.arange(len(entries["day"])), np.concatenate([sold["entry"], returned["entry"]]))
    parts = [sold, returned, {"entry": bare}]
    lines = {
        name: np.concatenate([part.get(name, np.zeros_like(part["entry"])) for part in parts])
        for name in ("entry", "item_id", "price", "units", "gross", "discounts", "returns")
    }
    in_order = np.argsort(lines["entry"], kind="stable")
    lines = {name.removesuffix("_id"): values[in_order] for name, values in lines.items()}

    entry = lines["entry"]
    lines["sold"] = np.maximum(lines["units"], 0)
    lines["net"] = lines["gross"] - lines["discounts"] - lines["returns"]
    worth = np.where(entries["refund"][entry], np.abs(lines["returns"]), np.maximum(lines["net"], 0))
    share_so_far = _share_so_far(entry, worth)
    for name in _SPREAD:
        due = np.rint(entries[name][entry] * share_so_far).astype(np.int64)
        lines[name] = np.diff(due, prepend=0)
        lines[name][_starts(entry)] = due[_starts(entry)]
    lines["unpaid"] = entries["unpaid"][entry] * sum(lines[name] for name in ("net", *_SPREAD))
    return lines


def _by_item(lines: Columns) -> Columns:
    sums = sums_by(lines["item"], (lines[name] for name in AMOUNTS))
    return dict(zip(map(item_column, ("id", *AMOUNTS)), sums, strict=True))


def _share_so_far(entry: Numbers, worth: Numbers) -> Any:
    """Each line's running share of its entry. The last is exactly 1, so rounded shares add up."""
    starts = _starts(entry)
    worth = np.where(np.add.reduceat(worth, starts)[entry] == 0, 1, worth)
    running = np.cumsum(worth)
    return (running - (running - worth)[starts][entry]) / np.add.reduceat(worth, starts)[entry]


def _starts(entry: Numbers) -> Numbers:
    return np.flatnonzero(np.diff(entry, prepend=-1))


def _has_status(entries: Columns, statuses: Sequence[Any]) -> Any:
    return np.isin(entries["status"], [STATUSES.index(status) for status in statuses])


def _mapped(texts: Sequence[Any], number_for: Any) -> Numbers:
    numbers = {text: number_for(text) for text in set(texts)}
    return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))
