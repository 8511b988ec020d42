"""The facts that the measures in `domain.fields` are worked out from, for a range of stored orders."""

import json
from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple, get_args

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Table, case, cast, func, select

from tango_core.accounts.coded import Coded, Numbers, combined, distinct
from tango_core.domain.cost_rules import COST_LINES
from tango_core.domain.fields import DIMENSIONS
from tango_core.domain.money import is_in_currency, micros_per_minor
from tango_core.domain.outlines import is_table
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.rates import Rates
from tango_core.domain.records import (
    AT_AMAZON,
    COUNTED_STATUSES,
    SIMULATED,
    UNPAID_STATUSES,
    VOID_STATUSES,
    OrderStatus,
)
from tango_core.store.arrays import Columns
from tango_core.store.bulk import fetch_numbers, fetch_rows
from tango_core.store.conversion import convert
from tango_core.store.expressions import JsonArray
from tango_core.store.ledger.labels import label_numbers
from tango_core.store.paid_costs import paid_for_orders
from tango_core.store.tables import customers, order_lines, orders, refund_lines, refunds

STATUSES: tuple[OrderStatus, ...] = get_args(OrderStatus)
# An entry's own, of which each of its lines has a share.
SPREAD = ("shipping", "tax", "adjustments")
# Each is the column of `orders` that has its name.
_LABELS = tuple(name for name, each in DIMENSIONS.items() if each.of == "order")
# A number for each order, from a text of it. A type is its place in the dimension's keys, from 1.
_FROM_TEXT: dict[str, tuple[str, Callable[[str], int]]] = {
    "status": ("status", STATUSES.index),
    "is_void": ("status", VOID_STATUSES.__contains__),
    "is_counted": ("status", COUNTED_STATUSES.__contains__),
    "is_cancelled": ("status", "cancelled".__eq__),
    "is_unpaid": ("payment_status", UNPAID_STATUSES.__contains__),
    "is_simulated": ("platform", SIMULATED.__eq__),
    "is_table": ("platform", is_table),
    "is_in_person": ("channel", lambda channel: channel.lower() in ("pos", "square")),
    "is_from_amazon": ("location", AT_AMAZON.__eq__),
    "is_cash": ("payment_method", lambda method: method.lower() == "cash"),
    **{name: (name, ("", *DIMENSIONS[name].keys).index) for name in ("customer_type", "order_type")},
}
_IS_FIRST = select(customers).filter_by(id=orders.c.customer_id, first_order=orders.c.id).exists()
_TEXTS = list({"rate": None} | dict.fromkeys(_LABELS) | {name: None for name, _ in _FROM_TEXT.values()})
_OF_LINES = {"item": "item_id", "charged": "gross", "taken_off": "discounts", "paid_back": "returns"}
_LINE_AMOUNTS = ("quantity", "charged", "taken_off", "paid_back", "marked_down", "written_off")
LINE_FACTS = ("entry", "item", "price", "is_listed", *_LINE_AMOUNTS)
ENTRY_FACTS = (
    *(
        "order_id",
        "day",
        "minute",
        "customer",
        "is_refund",
        "is_live",
        "is_unpriced",
        "is_foreign",
        "is_converted",
        "is_undated",
    ),
    *_FROM_TEXT,
    *_LABELS,
    *(f"own_{name}" for name in SPREAD),
    *(f"{fact}_{line}" for fact in ("own", "has") for line in COST_LINES.values()),
)


class Stated(NamedTuple):
    """The orders, then their refunds. The amounts of void orders and of those without a rate are 0."""

    entries: Columns
    lines: Columns
    # Its row of `ledger_blocks`, less the range.
    summary: dict[str, Any]


def stated_facts(connection: Connection, span: range, rates: Rates) -> Stated | None:
    def read(table: Table, **wanted: Any) -> Columns:
        key = table.primary_key.columns[0]
        columns = [table.c[each] if isinstance(each, str) else each for each in wanted.values()]
        query = select(key, *columns).where(key.between(span[0], span[-1])).order_by(*table.primary_key)
        return dict(zip(("order_id", *wanted), fetch_numbers(connection, query), strict=True))

    charges = {f"own_{name}": name for name in SPREAD}
    placed = read(
        orders,
        day="day",
        minute=_minute(orders.c.placed_at),
        customer="customer_id",
        priced="priced",
        is_first=_IS_FIRST,
        **charges,
    )
    if not len(placed["day"]):
        return None
    in_span = orders.c.id.between(span[0], span[-1])
    text = _texts(connection, in_span)
    currency = rates.currency
    text["currency"] = text["currency"].map(lambda code: currency if is_in_currency(code, currency) else code)
    placed |= _factors(rates, text["currency"], placed["day"], text["rate"])
    for name in _LABELS:
        placed[name] = label_numbers(connection, name, text[name].values)[text[name].codes]
    placed |= {
        name: text[source].map(number).array(np.int64) for name, (source, number) in _FROM_TEXT.items()
    }
    worked_out = np.where(placed.pop("is_first"), 1, 2) * (placed["customer"] > 0)
    placed["customer_type"] = np.where(placed["customer_type"], placed["customer_type"], worked_out)

    later = read(
        refunds,
        day="day",
        minute=_minute(refunds.c.at),
        is_undated=refunds.c.at == "",
        itemised="itemised",
        **charges,
    )
    prices = {name: func.coalesce(order_lines.c[name], 0) for name in ("unit_price", "compare_at")}
    sold = read(
        order_lines,
        quantity=_millionths(order_lines.c.units),
        price=prices["unit_price"],
        was=prices["compare_at"],
        written_off=_millionths(func.coalesce(order_lines.c.written_off, 0)),
        **_OF_LINES,
    )
    if placed["is_converted"].any():
        rate = placed["rate"][np.searchsorted(placed["order_id"], sold["order_id"])]
        sold |= {
            name: np.where(rate == 1, sold[name], np.rint(sold[name] * rate).astype(np.int64))
            for name in ("price", "was")
        }
    below = np.maximum(sold["was"] - sold["price"], 0) / micros_per_minor(currency)
    sold["marked_down"] = np.rint(below * np.maximum(sold["quantity"], 0) / MILLIONTHS).astype(np.int64)
    entries = _entries(placed, later)
    lines = _lines(
        entries,
        sold,
        read(refund_lines, quantity=_millionths(refund_lines.c.units), refund="refund", **_OF_LINES),
    )
    if placed["is_converted"].any():
        convert(entries, lines, list(charges))
    paid = paid_for_orders(connection, rates, placed["order_id"], placed["factor"], text["currency"])
    entries |= {name: np.append(each, np.zeros_like(later["day"])) for name, each in paid.items()}
    del entries["factor"], entries["rate"]
    is_live = entries["is_live"]
    entries |= {name: entries[name] * is_live for name in charges}
    lines |= {name: lines[name] * is_live[lines["entry"]] for name in _LINE_AMOUNTS}

    newest = select(func.max(orders.c.updated_at)).where(in_span, orders.c.platform != SIMULATED)
    counts = {
        "first_day": entries["day"].min(),
        "last_day": entries["day"].max(),
        "first_order_day": placed["day"].min(),
        "last_order_day": placed["day"].max(),
        "documents": len(placed["day"]),
        "lines": len(sold["item"]),
        "line_rows": lines["is_listed"].sum(),
        "counted": entries["is_counted"].sum(),
        "cancelled": entries["is_cancelled"].sum(),
        "foreign_currency": entries["is_foreign"].sum(),
        "converted": entries["is_converted"] @ entries["is_counted"],
        "unpriced": entries["is_counted"] @ entries["is_unpriced"],
        "simulated": placed["is_simulated"].sum(),
        "undated_refunds": entries["is_undated"].sum(),
        "spread_refunds": (1 - later["itemised"]) @ is_live[len(placed["day"]) :],
        "timed": np.count_nonzero(placed["minute"]),
        "compare_at_prices": np.count_nonzero(sold["was"]),
    }
    unrated = " ".join({*text["currency"].take(entries["is_foreign"][: len(placed["day"])] > 0).values})
    return Stated(
        entries,
        lines,
        {name: int(count) for name, count in counts.items()}
        | {"newest": connection.scalar(newest) or "", "unrated": unrated},
    )


def _factors(rates: Rates, currencies: Coded[str], days: Numbers, stated: Coded[str]) -> Columns:
    """For each order: the rate between major units and between minor ones, or 0 where it has none."""
    is_own = currencies.flags(rates.currency.__eq__)
    found = {"rate": np.ones(len(days)), "factor": np.ones(len(days))}
    if not is_own.all():
        others = (
            currencies.take(~is_own),
            distinct(days[~is_own].tolist()).map(day_from),
            stated.take(~is_own),
        )
        for name, rate_of in (("rate", rates.of), ("factor", rates.per_minor)):
            found[name][~is_own] = combined(rate_of, *others).map(lambda rate: rate or 0).array(float)
    return found | {
        "is_foreign": (found["rate"] == 0) * 1,
        "is_converted": (~is_own & (found["rate"] > 0)) * 1,
    }


def _entries(placed: Columns, later: Columns) -> Columns:
    count = len(placed["day"])
    order = np.append(np.arange(count), np.searchsorted(placed["order_id"], later["order_id"]))
    entries = {name: values[order] for name, values in placed.items()}
    for name in ("day", *(f"own_{name}" for name in SPREAD)):
        entries[name][count:] = later[name]
    # An undated refund counts with its order.
    entries["minute"][count:] = np.where(later["is_undated"], entries["minute"][count:], later["minute"])
    is_order = np.arange(len(order)) < count
    stands = entries["is_void"] == 0
    is_live = stands & (entries["is_foreign"] == 0)
    return entries | {
        "is_live": is_live,
        "is_refund": ~is_order * 1,
        "is_counted": entries["is_counted"] * (is_order & is_live),
        "is_cancelled": entries["is_cancelled"] * is_order,
        "is_foreign": entries["is_foreign"] * (is_order & stands),
        "is_unpriced": 1 - entries.pop("priced"),
        "is_undated": np.append(np.zeros(count, np.int64), later["is_undated"]) * is_live,
    }


def _lines(entries: Columns, sold: Columns, refunded: Columns) -> Columns:
    """In entry order. An entry without lines gets one, of item 0, to carry its money."""
    count = int((entries["is_refund"] == 0).sum())
    sold["entry"] = np.searchsorted(entries["order_id"][:count], sold["order_id"])
    refunded["entry"] = (
        count + np.searchsorted(entries["order_id"][count:], refunded["order_id"]) + refunded["refund"]
    )
    bare = np.setdiff1d(np.arange(len(entries["day"])), np.append(sold["entry"], refunded["entry"]))
    parts = [sold, refunded, {"entry": bare}]
    in_order = np.argsort(np.concatenate([part["entry"] for part in parts]), kind="stable")
    lines = {
        name: np.concatenate([part.get(name, np.zeros_like(part["entry"])) for part in parts])[in_order]
        for name in LINE_FACTS
    }
    # Listed are an order's own lines, what was given in exchange, and returns of what is on none of those.
    listed = (lines["entry"] < count) | (lines["quantity"] > 0) | (lines["charged"] > 0)
    pairs = entries["order_id"][lines["entry"]] << 32 | lines["item"]
    is_refunded = np.isin(pairs >> 32, pairs[~listed] >> 32, kind="table")
    listed[~listed] = ~np.isin(pairs[~listed], pairs[listed & is_refunded])
    return lines | {"is_listed": (listed & (lines["item"] > 0)) * 1}


def _minute(time: ColumnElement[str]) -> ColumnElement[int]:
    """Of the day, from 1. It is 0 where the source gave only the day."""
    hour, minute = (cast(func.substr(time, at, 2), BigInteger) for at in (12, 15))
    return case((func.substr(time, 12).in_(["", "00:00:00"]), 0), else_=hour * 60 + minute + 1)


def _millionths(units: ColumnElement[Any]) -> ColumnElement[int]:
    return cast(func.round(units * MILLIONTHS), BigInteger)


def _texts(connection: Connection, chosen: ColumnElement[bool]) -> dict[str, Coded[str]]:
    """Most orders are alike in these, so each different row is looked at once."""
    query = select(JsonArray(*(orders.c[name] for name in _TEXTS))).where(chosen).order_by(orders.c.id)
    rows = distinct(map(itemgetter(0), fetch_rows(connection, query)))
    columns = map(distinct, zip(*json.loads(f"[{','.join(rows.values)}]"), strict=True))
    return {
        name: Coded(each.values, each.codes[rows.codes]) for name, each in zip(_TEXTS, columns, strict=True)
    }
