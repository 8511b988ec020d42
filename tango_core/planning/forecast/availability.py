"""The days on which a product could sell. A day with nothing on the shelf says nothing about demand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tango_core.domain.periods import long_gaps
from tango_core.planning.forecast.history import YEAR_WEEKS, Flags, Floats, History, Integers, ratio

# A good seller that is not restocked within this many days has been given up, and so has a slow one sooner.
LONGEST_STOCK_OUT, _LONGEST_IF_SLOW = 365, 180
# A good seller sold on this many of its last 90 days.
_GOOD_SELLER_DAYS = 12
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


def availability(history: History, spans: Iterable[Span], empty_now: Flags, style: Integers) -> Availability:
    """A size is on offer from its style's first sale."""
    is_open = np.asarray(history.sold_on.any(axis=0))
    gaps = list(long_gaps(np.flatnonzero(is_open).tolist()))
    spans_of = defaultdict(list)
    for span in spans:
        spans_of[span.product].append(span)
    sized = np.flatnonzero(style)
    _, own_style = np.unique(style, return_inverse=True)
    style_sold_on = np.zeros((own_style.max(initial=0) + 1, len(is_open)), bool)
    for column in sized.tolist():
        style_sold_on[own_style[column]] |= history.sold_on[column]

    weeks = np.zeros((3, history.weeks, len(style)), np.uint8)
    is_out_now = np.zeros(len(style), bool)
    for start in range(0, len(style), _PRODUCTS_AT_ONCE):
        some = slice(start, start + _PRODUCTS_AT_ONCE)
        sold_on, of_style = history.sold_on[some], style_sold_on[own_style[some]]
        own_spans = [spans_of.get(product, []) for product in history.products[some].tolist()]
        counted, found_empty = _counted_out(sold_on, own_spans, history.start)
        found_empty[:, -1] |= empty_now[some]
        inferred = _inferred_out(sold_on, is_open, found_empty)
        inferred |= _sizes_out(sold_on, of_style) & empty_now[some, None]
        offered = np.logical_or.accumulate(sold_on | of_style, axis=1)
        inferred &= offered & ~counted
        offered &= ~counted & ~inferred
        for gap in gaps:
            offered[:, slice(*gap)] = False
        weeks[:, :, some] = [_by_week(each) for each in (offered, counted, inferred)]
        is_out_now[some] = counted[:, -1] | inferred[:, -1]
    return Availability(weeks[0] / np.float32(7), weeks[1], weeks[2], is_out_now)


def _counted_out(sold_on: Flags, spans: Sequence[Sequence[Span]], first_day: int) -> tuple[Flags, Flags]:
    """The days after a count found nothing, and the days of those counts.

    A sale ends a span too: the product was restocked, or it sells without stock.
    """
    out, found_empty = np.zeros((2, *sold_on.shape), bool)
    for column, own in enumerate(spans):
        for _, *days in own:
            counted, end = (max(day - first_day, 0) for day in days)
            found_empty[column, min(counted, out.shape[1] - 1)] = True
            unsold = ~np.logical_or.accumulate(sold_on[column, counted + 1 : end])
            lately = sold_on[column, max(counted - _LONGEST_PAUSE_IF_EMPTY, 0) : counted + 1].sum()
            if unsold.sum() <= (LONGEST_STOCK_OUT if lately >= _GOOD_SELLER_DAYS else _LONGEST_IF_SLOW):
                out[column, counted + 1 : end] |= unsold
    return out, found_empty


def _sizes_out(sold_on: Flags, style_sold_on: Flags) -> Flags:
    """For an empty shelf: the days since a size's last sale, if its style went on selling without it."""
    since_sale = ~np.logical_or.accumulate(sold_on[:, ::-1], axis=1)[:, ::-1]
    since_sale &= np.logical_or.accumulate(style_sold_on, axis=1)
    went_on = (since_sale & style_sold_on).sum(axis=1) >= _LEAST_SALES
    return np.asarray(since_sale & (went_on & (since_sale.sum(axis=1) <= _LONGEST_IF_SLOW))[:, None])


def _inferred_out(sold_on: Flags, is_open: Flags, found_empty: Flags) -> Flags:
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
    # A good seller that stopped dead, and has an empty shelf, ran out however long ago that was.
    keys = product * days + day
    lately = sale + 1 - np.maximum(np.searchsorted(keys, keys - _LONGEST_PAUSE_IF_EMPTY), first)
    is_good = (lately >= _GOOD_SELLER_DAYS) & (before * _LONGEST_PAUSE_IF_EMPTY >= _GOOD_SELLER_DAYS)
    to_count |= (next_empty < resumes) & is_good & unlikely(after_count, before, _BY_LUCK, LONGEST_STOCK_OUT)
    between = ~is_last & unlikely(resumes, np.minimum(before, after), _BY_LUCK, _LONGEST_PAUSE)
    ends = np.where(between, resumes, after_count)
    out = np.zeros_like(sold_on)
    for at in np.flatnonzero(between | to_count).tolist():
        if not _paused_a_year_before(sold_on[product[at]], day[at] + 1, ends[at]):
            out[product[at], day[at] + 1 : ends[at]] = True
    return out


def _paused_a_year_before(sold_on: Flags, start: int, end: int) -> bool:
    """A week's slack lets a season end a little later in one year than in the next."""
    start, end = start - 7 * YEAR_WEEKS, end - 7 * YEAR_WEEKS
    return bool(
        start > 0 and end - start > 14 and sold_on[:start].any() and not sold_on[start + 7 : end].any()
    )


def _by_week(days: Flags) -> Integers:
    return np.asarray(sum(days[:, weekday::7].astype(np.uint8) for weekday in range(7))).T
