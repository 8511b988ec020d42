"""Sets the orders that a sync holds against the platform's own sales report.

A report lags, and has rules of its own, so the orders decide: those that it has otherwise are read again.
What differs even then is remembered, and is looked into again only when it changes.
"""

from calendar import monthrange
from collections import Counter
from datetime import date

from tango_core.domain.links import Grouping, Held, SalesReporter
from tango_core.domain.money import micros_per_minor, to_micros
from tango_core.domain.sales_by_day import Sale, by_month_and_day
from tango_core.store.links import UNPAID, UNSEEN, share_of

# Less than this share of all sales is the report's rounding and rules.
_TRIFLE = 0.001
# Not the earliest order held, since it may be the earliest that are missing.
_BEFORE_ANY_SHOP = date(2000, 1, 1)


class ReportCheck:
    """Amounts are millionths, and months and days are named as `SalesReporter` names them."""

    def __init__(self, source: SalesReporter, currency: str, differences: dict[str, int]) -> None:
        self._source, self._least, self._first = source, micros_per_minor(currency), date.min
        self._currency, self.differences = currency, differences
        self.months: dict[str, int] = {}
        self._days: dict[str, int] = {}
        # The days of a month from the first to the last that differ, and their sales by order, if known.
        self._spans: list[tuple[list[str], dict[str, int] | None]] = []
        # As they were before they were to be read again.
        self._doubted: dict[str, Sale | None] = {}
        self._unnamed = 0

    def doubted(self, held: Held, complete_from: str | None, today: date) -> set[str]:
        """The orders to read again."""
        self._first = date.fromisoformat(complete_from) if complete_from else _BEFORE_ANY_SHOP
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
        self._doubted = {order_id: held.sales.get(order_id) for order_id in self._by_order(held)}
        if not self._doubted and self._unnamed_in(held, own):
            # Reading any order again also brings those that were placed meanwhile.
            return {max(held.orders, default="")}
        return set(self._doubted)

    def settle(self, held: Held) -> int:
        """After they were read again. Returns any new shortfall that the report names no orders for."""
        own, before = by_month_and_day(held.sales.values(), self._first), self.shortfall
        self._unnamed = self._beyond_a_trifle(self._unnamed_in(held, own))
        if self.months:
            more = {key: amount - own[key] for key, amount in (self.months | self._days).items()}
            found = self.differences | more | self._shares(held, more)
            # A share goes with its day's difference, and that with its month's.
            found = {key: _within(amount, found.get(key[:10], 0)) for key, amount in found.items()}
            self.differences = {
                key: amount
                for key, amount in found.items()
                if min(abs(amount), abs(more.get(key[:7], 0))) >= self._least
            }
        names_none = any(each is None for _, each in self._spans)
        return max(self.shortfall - before, 0) if names_none else self._unnamed

    @property
    def shortfall(self) -> int:
        """Over all time, so that a sale and its cancellation in a later month leave none."""
        more = sum(self.differences.get(month, 0) for month in self.months)
        explained = share_of(self.differences, UNPAID) + share_of(self.differences, UNSEEN)
        return max(self._beyond_a_trifle(more - explained), self._unnamed) if self.months else 0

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
        more = self._by_order(held)
        return {key: more[key] for key in shown & more.keys() if not _is_unpaid(held, key)}

    def _unnamed_in(self, held: Held, own: Counter[str]) -> int:
        """What the report newly has more of, where its orders do not add up to its days."""
        # The report may have converted these.
        foreign = (sale for sale in held.sales.values() if sale.currency != self._currency)
        unnamed, unlike = 0, by_month_and_day(foreign if self._spans else ())
        for days, orders in self._spans:
            if orders is not None:
                more = {day: 0 if day in unlike else self._days[day] - own[day] for day in days}
                new = sum(max(more[day] - max(self.differences.get(day, 0), 0), 0) for day in days)
                named = sum(max(each, 0) for each in _more_of(held, days, orders).values())
                rest = sum(map(self._days.__getitem__, days)) - sum(orders.values())
                unnamed += max(min(new - named, rest - self._least * len(orders)), 0)
        return unnamed

    def _shares(self, held: Held, more: dict[str, int]) -> dict[str, int]:
        """How much of each day's difference has a known cause."""
        shares, hides_the_past = {}, self._first != _BEFORE_ANY_SHOP
        for days, orders in self._spans:
            causes = {UNPAID: 0, UNSEEN: 0}
            for key, amount in _more_of(held, days, orders or {}).items():
                sale = held.sales.get(key)
                # An order that was read again has a new `Sale`.
                is_out_of_sight = hides_the_past and key in self._doubted and self._doubted[key] is sale
                if _is_unpaid(held, key):
                    causes[UNPAID] += amount
                elif is_out_of_sight and orders and orders[key] < 0 and (not sale or sale.amounts):
                    causes[UNSEEN] += amount
            for cause, left in causes.items():
                for day in days:
                    shares[day + cause] = _within(left, more[day])
                    left -= shares[day + cause]
        return shares

    def _beyond_a_trifle(self, amount: int) -> int:
        return amount if amount > _TRIFLE * abs(sum(self.months.values())) else 0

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


def _more_of(held: Held, days: list[str], orders: dict[str, int]) -> dict[str, int]:
    """By how much more the report has of each order that it names on those days."""
    more = dict(orders)
    for key in orders.keys() & held.sales.keys():
        more[key] -= sum(amount for day, amount in held.sales[key].amounts if days[0] <= str(day) <= days[-1])
    return more


def _is_unpaid(held: Held, order_id: str) -> bool:
    return order_id in held.orders and held.orders[order_id].status == "not_paid"


def _within(amount: int, limit: int) -> int:
    """Between zero and the limit, whatever its sign."""
    return sorted((0, amount, limit))[1]
