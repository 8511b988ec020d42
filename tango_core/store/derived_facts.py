"""The facts that depend on the items' kinds, and so are worked out with the measures."""

from typing import Any

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.store.arrays import Columns, run_starts

# Those that are stored.
DERIVED_FACTS = ("is_free",)


class Shares:
    """Moves amounts between a block's entries and their lines, which have their items' facts."""

    def __init__(self, entries: Columns, lines: Columns) -> None:
        entry = self._entry = lines["entry"]
        starts = self._starts = run_starts(entry)
        # For each entry, that of its order.
        self.order = np.searchsorted(entries["order_id"][entries["is_refund"] == 0], entries["order_id"])
        self.net = lines["charged"] - lines["taken_off"] - lines["paid_back"]

        net = self.net * lines["is_sale"]
        worth = np.where(entries["is_refund"][entry], np.abs(net), np.maximum(net, 0))
        otherwise: Any
        for otherwise in (np.abs(net), lines["is_sale"], 1):
            worth = np.where(np.add.reduceat(worth, starts)[entry] == 0, otherwise, worth)
        # An entry's last running share is exactly 1, so the rounded shares add up.
        running = np.cumsum(worth)
        self._so_far = (running - (running - worth)[starts][entry]) / np.add.reduceat(worth, starts)[entry]

    def of(self, amounts: Numbers) -> Numbers:
        """Each line's share of its entry's amount, by what it is worth. Failing that they are equal."""
        if not amounts.any():
            return np.zeros(len(self._entry), np.int64)
        due = np.rint(amounts[self._entry] * self._so_far).astype(np.int64)
        shares: Numbers = np.diff(due, prepend=0)
        shares[self._starts] = due[self._starts]
        return shares

    def of_order(self, values: Any) -> Any:
        """For each entry, the sum of the lines of its order's own day."""
        return np.add.reduceat(values, self._starts)[self.order]


def kinds_of_order(entries: Columns, lines: Columns, shares: Shares) -> Columns:
    of_order, is_sale = shares.of_order, lines["is_sale"]
    gross = of_order(lines["charged"] * is_sale)
    is_free = (gross <= of_order(lines["taken_off"] * is_sale)) & (of_order(is_sale) > 0)
    is_free &= of_order(shares.net * lines["is_gift_card"]) == 0
    is_free &= entries["is_counted"][shares.order] > entries["is_unpriced"]
    stated = entries["order_type"]
    return {"is_free": np.where(stated, stated - 1, is_free), "is_credit": (gross == 0) * entries["is_table"]}
