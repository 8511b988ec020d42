"""The days on which a product could sell. A day with nothing on the shelf says nothing about demand."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tango_core.domain.periods import long_gaps
from tango_core.planning.forecast.history import YEAR_WEEKS, Flags, Floats, History, Integers, ratio

# A product that is not restocked within this many days has been given up.
LONGEST_STOCK_OUT = 180
# A pause between sales is taken for a stock-out if luck would explain it less often than this.
_BY_LUCK = 0.001
# The same for a pause that leads up to a day when the shelf is known to be empty.
_BY_LUCK_IF_EMPTY = 0.05
# A longer pause is more likely a season, or the product's end.
_LONGEST_PAUSE = 60
_LONGEST_PAUSE_IF_EMPTY = 90
# The days of sales, on each side of a pause, that show how often the product sells.
_SALES_AROUND = 10
_LEAST_SALES = 3
_MOST_REGULAR = 0.9
_PRODUCTS_AT_ONCE = 500


class Span(NamedTuple):
    """From the day that a count found a product sold out, up to the day that one found it in stock."""

    product: int
    start: int
    end: int


class Availability(NamedTuple):
    # The share of each week in which the product was on offer. It is 0 before its first sale.
    on_offer: Floats
    # Days out of stock in each week, by how that is known.
    counted_out: Integers
    inferred_out: Integers
    is_out_now: Flags


def availability(history: History, spans: Iterable[Span], empty_now: Flags) -> Availability:
    sold_on = history.sold_on
    is_open = np.asarray(sold_on.any(axis=0))
    counted, found_empty = _counted_out(history, spans)
    found_empty[:, -1] |= empty_now
    inferred = np.zeros_like(sold_on)
    for start in range(0, len(sold_on), _PRODUCTS_AT_ONCE):
        some = slice(start, start + _PRODUCTS_AT_ONCE)
        _infer(inferred[some], sold_on[some], is_open, found_empty[some])
    inferred &= ~counted

    offered = np.logical_or.accumulate(sold_on, axis=1) & ~counted & ~inferred
    for start, end in long_gaps(np.flatnonzero(is_open).tolist()):
        offered[:, start:end] = False
    return Availability(
        _by_week(offered) / np.float32(7),
        _by_week(counted),
        _by_week(inferred),
        counted[:, -1] | inferred[:, -1],
    )


def _counted_out(history: History, spans: Iterable[Span]) -> tuple[Flags, Flags]:
    """The days after a count found nothing, and the days of those counts.

    A sale ends a span too: the product was restocked, or it sells without stock.
    """
    out, found_empty = np.zeros((2, *history.sold_on.shape), bool)
    column = {product: at for at, product in enumerate(history.products.tolist())}
    for product, *days in spans:
        if product in column:
            counted, end = (max(day - history.start, 0) for day in days)
            found_empty[column[product], min(counted, out.shape[1] - 1)] = True
            unsold = ~np.logical_or.accumulate(history.sold_on[column[product], counted + 1 : end])
            if unsold.sum() <= LONGEST_STOCK_OUT:
                out[column[product], counted + 1 : end] |= unsold
    return out, found_empty


def _infer(out: Flags, sold_on: Flags, is_open: Flags, found_empty: Flags) -> None:
    """Pauses are measured in days on which the shop sold anything, so a holiday is not one."""
    product, day = np.nonzero(sold_on)
    days, open_days = sold_on.shape[1], np.cumsum(is_open)
    sale, nth_open = np.arange(len(day)), open_days[day]
    sales = np.bincount(product, minlength=len(sold_on))
    last = (np.cumsum(sales) - 1)[product]
    first = last - sales[product] + 1
    following, is_last = np.minimum(sale + 1, last), sale == last

    def how_often(since: Integers, until: Integers) -> Floats:
        share = ratio((until - since).astype(float), (nth_open[until] - nth_open[since]).astype(float))
        return np.where(until - since + 1 >= _LEAST_SALES, np.minimum(share, _MOST_REGULAR), 0)

    before = how_often(np.maximum(sale - _SALES_AROUND, first), sale)
    after = how_often(following, np.minimum(following + _SALES_AROUND, last))
    resumes = np.where(is_last, days, day[following])

    def unlikely(until: Integers, share: Floats, by_luck: float, longest: int) -> Flags:
        luck = (1 - share) ** (open_days[until - 1] - nth_open)
        return np.asarray((luck < by_luck) & (until - day - 1 <= longest))

    # Cells are numbered through all products, so one search finds each sale's next empty day.
    empty_cells = np.append(np.flatnonzero(found_empty), 2 * found_empty.size)
    next_empty = empty_cells[np.searchsorted(empty_cells, product * days + day, "right")] - product * days
    after_count = np.minimum(next_empty + 1, resumes)
    to_count = (next_empty < resumes) & unlikely(
        after_count, before, _BY_LUCK_IF_EMPTY, _LONGEST_PAUSE_IF_EMPTY
    )
    between = ~is_last & unlikely(resumes, np.minimum(before, after), _BY_LUCK, _LONGEST_PAUSE)
    ends = np.where(between, resumes, after_count)
    for at in np.flatnonzero(between | to_count).tolist():
        if not _paused_a_year_before(sold_on[product[at]], day[at] + 1, ends[at]):
            out[product[at], day[at] + 1 : ends[at]] = True


def _paused_a_year_before(sold_on: Flags, start: int, end: int) -> bool:
    """A week's slack lets a season end a little later in one year than in the next."""
    start, end = start - 7 * YEAR_WEEKS, end - 7 * YEAR_WEEKS
    return bool(
        start > 0 and end - start > 14 and sold_on[:start].any() and not sold_on[start + 7 : end].any()
    )


def _by_week(days: Flags) -> Integers:
    return np.ascontiguousarray(days.reshape(len(days), days.shape[1] // 7, 7).sum(axis=2, dtype=np.uint8).T)
