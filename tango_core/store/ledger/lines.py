"""A block's lines: each one's share of its entry, and the figure that its kind of item counts in."""

from typing import Any

import numpy as np

from tango_core.store.ledger.columns import GIFT_CARD, GOODS, SPREAD, Columns, Numbers

_STORED = ("entry", "item_id", "price", "quantity", "gross", "discounts", "returns")


def lines_of(entries: Columns, sold: Columns, refunded: Columns, kinds: Numbers) -> Columns:
    lines = _in_entry_order(entries, sold, refunded)
    entry, kind = lines["entry"], kinds.take(lines["item"])
    is_goods, is_gift_card = kind == GOODS, kind == GIFT_CARD
    lines["is_gift_card"] = is_gift_card.astype(np.int64)
    lines["is_listed"] = _is_listed(entries, lines)
    lines["units"] = lines["quantity"] * is_goods
    lines["sold"] = np.maximum(lines["units"], 0)

    # A gift card is money held for the buyer. The sale comes when it is spent.
    lines["gift_cards"] = _net(lines) * is_gift_card
    for name in ("gross", "discounts", "returns"):
        lines[name] *= ~is_gift_card
    lines["fees"] = lines["gross"] * ~is_goods
    lines |= _shares(entries, lines)

    # On a document that sold nothing, a bank charge or a bad debt takes back no sale.
    sold_nothing = by_entry(lines, "gross")[entries["order"]] == 0
    charges = lines["returns"] * (sold_nothing[entry] & ~is_goods)
    lines["returns"] -= charges
    lines["adjustments"] -= charges

    lines["net"] = _net(lines)
    lines["unpaid"] = entries["unpaid"][entry] * sum(lines[name] for name in ("net", *SPREAD))
    return lines


def by_entry(lines: Columns, name: str) -> Numbers:
    return np.add.reduceat(lines[name], _starts(lines["entry"]))


def _in_entry_order(entries: Columns, sold: Columns, refunded: Columns) -> Columns:
    """An entry without lines gets one, of item 0, to carry its money."""
    orders = int((entries["refund"] == 0).sum())
    first_refund = orders + np.searchsorted(entries["order"][orders:], refunded["order"])
    sold["entry"], refunded["entry"] = sold["order"], first_refund + refunded["refund"]
    bare = np.setdiff1d(np.arange(len(entries["day"])), np.concatenate([sold["entry"], refunded["entry"]]))
    parts = [sold, refunded, {"entry": bare}]
    lines = {
        name: np.concatenate([part.get(name, np.zeros_like(part["entry"])) for part in parts])
        for name in _STORED
    }
    in_order = np.argsort(lines["entry"], kind="stable")
    return {name.removesuffix("_id"): values[in_order] for name, values in lines.items()}


def _is_listed(entries: Columns, lines: Columns) -> Numbers:
    """An order's own lines, what was given in exchange, and returns of what is on none of those."""
    listed = (entries["refund"][lines["entry"]] == 0) | (lines["quantity"] > 0) | (lines["gross"] > 0)
    pairs = entries["order"][lines["entry"]] << 32 | lines["item"]
    refunded = np.isin(pairs >> 32, pairs[~listed] >> 32, kind="table")
    listed[~listed] = ~np.isin(pairs[~listed], pairs[listed & refunded])
    return np.asarray(listed & (lines["item"] > 0), np.int64)


def _net(lines: Columns) -> Numbers:
    return lines["gross"] - lines["discounts"] - lines["returns"]


def _shares(entries: Columns, lines: Columns) -> Columns:
    """Of shipping, tax and adjustments, by what each line is worth. Failing that they are equal."""
    entry, starts, net = lines["entry"], _starts(lines["entry"]), _net(lines)
    worth = np.where(entries["refund"][entry], np.abs(net), np.maximum(net, 0))
    otherwise: Any
    for otherwise in (np.abs(net), 1 - lines["is_gift_card"], 1):
        worth = np.where(np.add.reduceat(worth, starts)[entry] == 0, otherwise, worth)
    # An entry's last running share is exactly 1, so the rounded shares add up.
    running = np.cumsum(worth)
    so_far = (running - (running - worth)[starts][entry]) / np.add.reduceat(worth, starts)[entry]
    shares = {}
    for name in SPREAD:
        due = np.rint(entries[name][entry] * so_far).astype(np.int64)
        shares[name] = np.diff(due, prepend=0)
        shares[name][starts] = due[starts]
    return shares


def _starts(entry: Numbers) -> Numbers:
    return np.flatnonzero(np.diff(entry, prepend=-1))
