"""What a new customer has brought in after 1, 3, 6 and 12 months, against what one costs to win."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.customers.history import NEVER, History
from tango_core.customers.models import Value, ValueRow
from tango_core.domain.fields import Totals
from tango_core.domain.money import nearest
from tango_core.domain.periods import Period, day_number
from tango_core.domain.quantities import MILLIONTHS
from tango_core.profit.report import Profit
from tango_core.sales.groups import Groups, Label, groups_of
from tango_core.sales.query import Grouping, Selection, add_up, rows_in
from tango_core.sales.ranks import ranked
from tango_core.store.snapshot import Snapshot

_SHOWN = (1, 3, 6, 12)
_FOLLOWED = 24
_AMOUNTS = ("net_sales", "whole_cost", "cost_millionths", "shipping", "shipping_cost", "fees")


def customer_value(snapshot: Snapshot, history: History, period: Period, limit: int) -> Value:
    """Of those whose first order is in the period. They are followed as far as the data goes."""
    calendar = np.arange(
        max(snapshot.extent.last_day or 0, day_number(snapshot.last_covered_day)) + 2
    ).astype("M8[D]")
    month = calendar.astype("M8[M]")
    # Two days are n months apart when their places differ by 32 n.
    place = month.astype(np.int64) * 32 + (calendar - month).astype(np.int64)
    is_member = (history.first_day >= day_number(period.start)) & (history.first_day < NEVER)
    first_day = history.first_day * is_member
    start = place[first_day]
    # Whole months for which each is known, or -1 for those of another period.
    age = np.where(
        is_member, np.clip((place[day_number(snapshot.last_covered_day) + 1] - start) // 32, 0, _FOLLOWED), -1
    )

    cohort = start // 32 * is_member
    price = _price_by_month(snapshot, month.astype(np.int64), history.first_day)[cohort]
    by_product, by_code = groups_of(snapshot, "product"), groups_of(snapshot, "discount_code")
    product, code = _first_orders(snapshot, first_day, by_product, by_code)
    tables = [_Table(groups, age, price) for groups in (cohort, product, code)]
    for customer, day, earned, is_unknown in _entries(snapshot):
        later = np.where(day <= first_day[customer], 0, (place[day] - start[customer]) // 32 + 1)
        for table in tables:
            table.add(customer, later, earned, is_unknown)

    def leading(table: _Table, by: Groups) -> list[ValueRow]:
        found = ranked(by.describe, np.flatnonzero(table.members), [table.members], slice(limit))
        return [table.row(snapshot.money, *each) for each in found]

    months = {at: str(np.datetime64(at, "M")) for at in np.flatnonzero(tables[0].members).tolist()}
    return Value(
        by_cohort=[tables[0].row(snapshot.money, at, Label(key, key), True) for at, key in months.items()],
        by_first_product=leading(tables[1], by_product),
        by_first_discount_code=leading(tables[2], by_code),
    )


class _Table:
    """By group and month since the first order, over the members who have had that month."""

    def __init__(self, group_of: Numbers, age: Numbers, price: NDArray[Any]) -> None:
        self._group_of, self._age, self._price = group_of, age, price
        self.members = np.bincount(group_of[age >= 0], minlength=group_of.max() + 1)
        # Running sums along a row give what was earned, and how often that is unknown.
        self._steps = np.zeros((2, len(self.members) * (_FOLLOWED + 2)))

    def add(self, customer: Numbers, later: Numbers, *columns: NDArray[Any]) -> None:
        kept = later <= self._age[customer]
        row = self._group_of[customer[kept]] * (_FOLLOWED + 2)
        for steps, values in zip(self._steps, columns, strict=True):
            if values.any():
                np.add.at(steps, row + later[kept], values[kept])
                np.subtract.at(steps, row + self._age[customer[kept]] + 1, values[kept])

    def row(
        self, money: Callable[[Any], float], group: int, label: Label, waits_for_all: bool = False
    ) -> ValueRow:
        own = (self._group_of == group) & (self._age >= 0)
        old_enough = np.bincount(self._age[own], minlength=_FOLLOWED + 1)[::-1].cumsum()[::-1]
        earned, unknown = self._steps.reshape(2, -1, _FOLLOWED + 2)[:, group, :-1].cumsum(axis=1)
        is_known = (unknown == 0) & (old_enough >= (own.sum() if waits_for_all else 1))
        each = [
            total / count if known else None
            for total, count, known in zip(earned, old_enough, is_known, strict=True)
        ]
        prices = self._price[own & ~np.isnan(self._price)]
        price = float(prices.mean()) if len(prices) else None
        paid_back = (
            at for at, value in enumerate(each) if price is not None and value is not None and value >= price
        )

        def shown(amount: float | None) -> float | None:
            return None if amount is None else money(nearest(amount))

        return ValueRow(
            key=label.key,
            label=label.label,
            customers=int(own.sum()),
            **{f"month{months}": shown(each[months]) for months in _SHOWN},
            acquisition_cost=shown(price),
            payback_months=next(paid_back, None),
        )


def _entries(snapshot: Snapshot) -> Iterator[tuple[Numbers, Numbers, NDArray[Any], NDArray[Any]]]:
    """Each entry's customer, day, contribution before advertising, and whether that is unknown."""
    for rows in rows_in(
        snapshot, Selection(), ["customer", "lines_without_cost", "unpriced", *_AMOUNTS], by_line=False
    ):
        figures = Totals({name: rows[name] for name in _AMOUNTS}, ad_spend=0)
        figures["known_cost"] = figures["whole_cost"] + figures["cost_millionths"] / MILLIONTHS
        yield (
            rows["customer"],
            rows["day"],
            figures["contribution"],
            (rows["lines_without_cost"] + rows["unpriced"]) * 1.0,
        )


def _price_by_month(snapshot: Snapshot, month_of_day: Numbers, first_day: Numbers) -> NDArray[Any]:
    """A month's advertising over its new customers, or NaN where no file or rule gives it."""
    profit = Profit(snapshot, Period())
    days = np.arange((profit.snapshot.extent.last_day or 0) + 1)
    month = days.astype("M8[D]").astype("M8[M]").astype(np.int64)
    size = max(month[-1], month_of_day[-1]) + 1
    spent = add_up(profit.snapshot, Selection(), ["ad_spend"], Grouping(size, "day", month))["ad_spend"]
    is_known = (np.bincount(month, profit.months.covered["ads"], size) > 0) | (spent != 0)
    new = np.bincount(month_of_day[first_day[first_day < NEVER]], minlength=size)
    return np.where(is_known, spent / np.maximum(new, 1), np.nan)


def _first_orders(
    snapshot: Snapshot, first_day: Numbers, by_product: Groups, by_code: Groups
) -> Sequence[Numbers]:
    """Each customer's first order's dearest goods, and its discount code."""
    counted, first = Selection().only(is_counted=[1]), np.full(len(first_day), np.iinfo(np.int64).max)
    code, best = np.zeros((2, len(first_day)), np.int64)
    for rows in rows_in(
        snapshot, counted, ["customer", "minute", "order_id", "discount_code"], by_line=False
    ):
        customer, when = rows["customer"], rows["minute"] << 32 | rows["order_id"]
        on_the_day = rows["day"] == first_day[customer]
        np.minimum.at(first, customer[on_the_day], when[on_the_day])
        is_first = when == first[customer]
        code[customer[is_first]] = rows.narrow("discount_code", by_code.grouping.groups)[is_first]
    size, goods = by_product.grouping.size, snapshot.of_items(snapshot.products.is_goods) == 1
    for rows in rows_in(
        snapshot, counted.only(item=goods), ["customer", "order_id", "item", "gross_sales"], True
    ):
        is_first = rows["order_id"] == first[rows["customer"]] % (1 << 32)
        worth = np.clip(rows["gross_sales"], 0, 2**62 // size) * size + rows.narrow(
            "item", by_product.grouping.groups
        )
        np.maximum.at(best, rows["customer"][is_first], worth[is_first])
    return best % size, code
