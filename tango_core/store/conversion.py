"""Puts the ledger's facts into the shop's currency. The stored orders keep their own."""

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.domain.money import nearest
from tango_core.store.arrays import Columns, run_starts


def convert(entries: Columns, lines: Columns, charges: list[str]) -> None:
    """By each entry's `factor`. Running sums are rounded, so its net sales and its total are each exact."""
    factor, entry = entries["factor"], lines["entry"]
    net, starts = lines["charged"] - lines["taken_off"] - lines["paid_back"], run_starts(entry)
    running = np.cumsum(net)
    so_far = running - (running - net)[starts][entry]
    net = _times(so_far, factor[entry]) - _times(so_far - net, factor[entry])
    off, back = (_times(lines[name], factor[entry]) for name in ("taken_off", "paid_back"))
    sells = lines["charged"] != 0
    lines["charged"], lines["taken_off"] = np.where(sells, net + off + back, 0), off
    lines["paid_back"] = np.where(sells, back, -net - off)
    before = so_far[np.append(starts[1:], len(entry)) - 1]
    for name in charges:
        after = before + entries[name]
        entries[name], before = _times(after, factor) - _times(before, factor), after


def _times(amounts: Numbers, factor: Numbers) -> Numbers:
    return np.where(factor == 1, amounts, nearest(np.round(amounts * factor, 6)).astype(np.int64))
