"""Sets the orders that a sync holds against the platform's own sales report.

A report lags, and has rules of its own, so the orders decide: those that it has otherwise are read again.
What differs even then is remembered, and is looked into again only when it changes.
"""

from calendar import monthrange
from collections import Counter
from datetime import date

from tango_core.domain.links import Grouping, Held, SalesReporter
from tango_core.domain.money import micros_per_minor, to_micros
from tango_core.domain.sales_by_day import by_month_and_day

# Less than this share of all sales is the report's rounding and rules.
_TRIFLE = 0.001


class ReportCheck:
    """Amounts are millionths, and months and days are named as `SalesReporter` names them."""

    def __init__(self, source: SalesReporter, currency: str, differences: dict[str, int]) -> None:
        self._source, self._least, self._first = source, micros_per_minor(currency), date.min
        self.differences = differences
        self.months: dict[str, int] = {}
        self._days: dict[str, int] = {}
        # The days of a month from the first to the last that differ, and their sales by order, if known.
        self._spans: list[tuple[list[str], dict[str, int] | None]] = []

    def doubted(self, held: Held, complete_from: str | None, today: date) -> set[str]:
        """The orders to read again."""
        earliest = min((order.day for order in held.orders.values()), default=today)
        self._first = date.fromisoformat(complete_from) if complete_from else earliest.replace(day=1)
        own = by_month_and_day(held.sales.values(), self._first)
        months = self._reported(self._first, today, "month") or {}
        # A report may never have been filled with the past.
        begins = min((month for month, amount in months.items() if amount), default="9999")
        self.months = {key: months.get(key, 0) for key in {*months, *own} if begins <= key == key[:7]}
        for month in self._changed(self.months, own):
            start = date.fromisoformat(f"{month}-01")
            end = start.replace(day=monthrange(start.year, start.month)[1])
            days = self._reported(max(start, self._first), end, "day") or {}
            days = {day: days.get(day, 0) for day in sorted({*days, *own}) if day.startswith(f"{month}-")}
            self._days |= days
            if differing := self._changed(days, own):
                first, last = differing[0], differing[-1]
                by_order = self._reported(date.fromisoformat(first), date.fromisoformat(last), "order")
                self._spans.append(([day for day in days if first <= day <= last], by_order))
        return set(self._by_order(held))

    def settle(self, held: Held) -> int:
        """After they were read again. Returns any new shortfall that the report names no orders for."""
        own, before = by_month_and_day(held.sales.values(), self._first), self.shortfall
        if self.months:
            more = {key: amount - own[key] for key, amount in (self.months | self._days).items()}
            self.differences = {
                key: amount
                for key, amount in (self.differences | more).items()
                if min(abs(amount), abs(more.get(key[:7], 0))) >= self._least
            }
        return max(self.shortfall - before, 0) if any(each is None for _, each in self._spans) else 0

    @property
    def shortfall(self) -> int:
        """Over all time, so that a sale and its cancellation in a later month leave none."""
        more = sum(self.differences.get(month, 0) for month in self.months)
        return more if more > _TRIFLE * abs(sum(self.months.values())) else 0

    def differing_orders(self, held: Held) -> dict[str, int]:
        """By how much more the report has of each."""
        shown, whole_days = set[str](), set[str]()
        for days, orders in self._spans:
            shown.update(orders or ())
            # Only a list that adds up to its days shows that an order is missing from them.
            rest = sum(map(self._days.__getitem__, days)) - sum((orders or {}).values())
            if orders is not None and abs(rest) <= self._least * len(orders):
                whole_days.update(days)
        for order_id, sale in held.sales.items() if whole_days else ():
            if any(str(day) in whole_days for day, _ in sale.amounts):
                shown.add(order_id)
        return {order_id: more for order_id, more in self._by_order(held).items() if order_id in shown}

    def _by_order(self, held: Held) -> dict[str, int]:
        more, days = Counter[str](), {date.fromisoformat(day) for span, _ in self._spans for day in span}
        for _, orders in self._spans:
            more.update(orders or {})
        for order_id, sale in held.sales.items() if days else ():
            for day, amount in sale.amounts:
                if day in days:
                    more[order_id] -= amount
        return {order_id: amount for order_id, amount in more.items() if abs(amount) >= self._least}

    def _changed(self, reported: dict[str, int], own: Counter[str]) -> list[str]:
        more = {key: amount - own[key] for key, amount in sorted(reported.items())}
        return [
            x for x in more if min(abs(more[x]), abs(more[x] - self.differences.get(x, 0))) >= self._least
        ]

    def _reported(self, first: date, last: date, by: Grouping) -> dict[str, int] | None:
        found = self._source.reported(first, last, by)
        return None if found is None else {key: to_micros(amount) for key, amount in found.items()}
