"""The pairs of goods most often in one order, counted exactly.

A wholesaler's orders hold tens of millions of pairs. So products are taken from the most ordered down,
a batch at a time, until the next one is in fewer orders than the weakest pair kept.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.catalog.lookup import products_by_id
from tango_core.customers.models import Pair, PairedProduct
from tango_core.domain.periods import Period
from tango_core.sales.query import Selection, rows_in
from tango_core.store.database import check_deadline
from tango_core.store.snapshot import Snapshot

_PAIRS_AT_ONCE = 500_000
# One order with both says nothing.
_LEAST_ORDERS = 2
_BITS = 32
_LOW = (1 << _BITS) - 1


def bought_together(snapshot: Snapshot, period: Period, limit: int, among: list[int] | None) -> list[Pair]:
    """With `among`, only pairs that hold one of those products."""
    orders_with = np.zeros_like(snapshot.products.is_goods)
    for _, product in _baskets(snapshot, period):
        np.add.at(orders_with, product, 1)
    product_at = np.argsort(-orders_with, kind="stable")
    rank, place = _ranked_baskets(snapshot, period, np.argsort(product_at))

    best = np.empty((3, 0), np.int64)
    batch_of_rank = np.cumsum(np.bincount(rank, place, len(product_at))) // _PAIRS_AT_ONCE
    for ranks in np.split(np.arange(len(product_at)), np.flatnonzero(np.diff(batch_of_rank)) + 1):
        check_deadline(snapshot.connection)
        if orders_with[product_at[ranks[0]]] < (best[0, -1] if best.shape[1] == limit else _LEAST_ORDERS):
            break
        found = _pair_counts(rank, place, (rank >= ranks[0]) & (rank <= ranks[-1]))
        found[1:] = np.sort(product_at.take(found[1:]), axis=0)
        if among is not None:
            found = found[:, np.isin(found[1:], among).any(axis=0)]
        best = np.concatenate([best, found], axis=1)
        best = best[:, np.lexsort((best[2], best[1], -best[0]))[:limit]]

    rows = products_by_id(snapshot, best[1:].ravel().tolist())
    return [
        Pair(
            orders=orders,
            products=[
                PairedProduct(
                    product_id=rows[each].key, product_name=rows[each].name, orders=int(orders_with[each])
                )
                for each in pair
            ],
        )
        for orders, *pair in best.T.tolist()
    ]


def _baskets(
    snapshot: Snapshot, period: Period, numbers: Numbers | None = None
) -> Iterator[tuple[Numbers, Numbers]]:
    """Each order's distinct goods in order, a block at a time. `numbers` renumbers the products first."""
    number_of_item = snapshot.products.product_of_item if numbers is None else snapshot.of_items(numbers)
    goods = Selection(period).only(item=snapshot.of_items(snapshot.products.is_goods) == 1, is_counted=[1])
    for rows in rows_in(snapshot, goods, ["units_sold", "item"], by_line=True):
        lines = np.sort((rows["entry"] << _BITS | number_of_item.take(rows["item"]))[rows["units_sold"] > 0])
        lines = lines[np.diff(lines, prepend=-1) != 0]
        yield lines >> _BITS, lines & _LOW


def _ranked_baskets(
    snapshot: Snapshot, period: Period, rank_of: Numbers
) -> tuple[NDArray[Any], NDArray[Any]]:
    """For the goods of every order with several: the product's rank, and how many come before it there."""
    parts = [np.empty((2, 0), np.int32)]
    for order, rank in _baskets(snapshot, period, rank_of):
        place = np.arange(len(order)) - np.searchsorted(order, order)
        parts.append(np.stack([rank, place]).astype(np.int32)[:, np.bincount(order).take(order) > 1])
    rank, place = np.concatenate(parts, axis=1)
    return rank, place


def _pair_counts(rank: NDArray[Any], place: NDArray[Any], chosen: NDArray[np.bool_]) -> Numbers:
    """Rows of orders and two ranks, for the chosen goods paired with those before them in their order."""
    lines = np.flatnonzero(chosen)
    before = place.take(lines)
    partners = np.repeat(lines - np.cumsum(before), before) + np.arange(before.sum())
    pairs = np.repeat(rank.take(lines).astype(np.int64), before) << _BITS | rank.take(partners)
    pairs, orders = np.unique(pairs, return_counts=True)
    return np.stack([orders, pairs >> _BITS, pairs & _LOW])[:, orders >= _LEAST_ORDERS]
