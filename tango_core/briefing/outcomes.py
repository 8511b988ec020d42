"""The last day and the last week, against what was expected of them."""

import math
from collections.abc import Iterator
from datetime import date

import numpy as np

from tango_core.briefing.expectation import Expected, expectation
from tango_core.briefing.models import Item, Outcome, Stretch, Verdict
from tango_core.briefing.series import ShopDays, by_weekday, latest
from tango_core.briefing.wording import asking, day_text, estimate
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.text import counted
from tango_core.store.snapshot import Snapshot

_CHART_DAYS, _WEEKDAYS_FROM = 28, 56
# Where fewer are expected, having none is luck.
_LEAST_ORDERS_TO_MISS = 5
_MUCH_LESS = 0.75
_VERDICTS: dict[Verdict | None, str] = {
    "as_expected": ": within the usual range",
    "above": ": unusually high",
    "below": ": unusually low",
    None: "",
}


class Outcomes:
    """`judged` is the shop without its silent channels. What they did sell is added to every figure."""

    def __init__(self, snapshot: Snapshot, whole: ShopDays, judged: ShopDays, last_day: date) -> None:
        self._snapshot, self._shop, self._last_day = snapshot, whole, last_day
        self.in_money = whole.sales is not None
        self._orders = _expected(whole._replace(sales=None), judged._replace(sales=None))
        self._of = _expected(whole, judged) if self.in_money else self._orders
        known = len(whole.orders)
        self.days = [self._outcome(1, back) for back in range(min(_CHART_DAYS, known))][::-1]
        self.day, self.week = self._stretch(1), self._stretch(7) if known >= 7 else None

    @property
    def are_usual(self) -> bool:
        of_week = self.week.verdict if self.week else None
        return self.day.verdict == "as_expected" and of_week in (None, "as_expected")

    def ahead(self, days: int) -> float | None:
        """The sales in minor units, or else the orders, that the next days would usually bring."""
        week, orders = self._of[7].expected[-1], self._shop.orders[-_WEEKDAYS_FROM:]
        if not (week > 0 and orders.any()):
            return None
        return float(week * by_weekday(orders, days).sum() / by_weekday(orders, 7).sum())

    def items(self) -> Iterator[Item]:
        of_week = self.week.verdict if self.week and not self._is_one_days_doing() else None
        if self.week and of_week in ("above", "below"):
            yield self._item(self.week, 7)
        # A day that only goes the way of its week is the same news.
        if self.day.verdict in ("above", "below") and self.day.verdict != of_week:
            yield self._item(self.day, 1)

    def _is_one_days_doing(self) -> bool:
        """A closed day or a bulk order is news on the next morning, and not for a week."""
        day, week = self._of[1], self._of[7]
        strays = np.nan_to_num(day.actual - day.expected)[-7:]
        oddest = int(np.abs(strays).argmax())
        return bool(week.low[-1] <= week.actual[-1] - strays[oddest] <= week.high[-1]) and (
            self.days[oddest - 7].verdict in ("above", "below")
        )

    def _outcome(self, days: int, back: int = 0) -> Outcome:
        period = Period.ending_on(self._last_day - back * ONE_DAY, days)
        at = len(self._shop.orders) - 1 - back
        actual, expected, low, high = (float(each[at]) for each in self._of[days])
        orders = self._orders[days]
        # Where orders differ much in size, only their number shows an outage.
        is_low = actual < low or (orders.actual[at] < orders.low[at] and actual < _MUCH_LESS * expected)
        can_be_low = orders.expected[at] >= _LEAST_ORDERS_TO_MISS
        verdict: Verdict = "below" if is_low and can_be_low else "above" if actual > high else "as_expected"
        return Outcome(
            first_day=period.start,
            last_day=period.last_day,
            orders=int(self._shop.orders[at + 1 - days : at + 1].sum()),
            sales=self._shown(actual) if self.in_money else None,
            expected=self._shown(expected),
            low=self._shown(low * can_be_low),
            high=self._shown(high),
            verdict=verdict if np.isfinite(low) else None,
        )

    def _shown(self, value: float) -> float | None:
        if not np.isfinite(value):
            return None
        return self._snapshot.money(round(value)) if self.in_money else round(value, 1)

    def _stretch(self, days: int) -> Stretch:
        outcome, found, today = self._outcome(days), self._of[days], self._snapshot.today
        named = day_text(self._last_day, today)
        if self._last_day == today - ONE_DAY:
            title = "Yesterday" if days == 1 else "The last 7 days"
        else:
            title = f"{self._last_day:%A} {named}" if days == 1 else f"The 7 days to {named}"
        summary = counted(outcome.orders, "order")
        if self.in_money:
            summary = f"{self._snapshot.priced(round(found.actual[-1]))} from {summary}"
        if outcome.expected is not None:
            summary += f", against {self._estimate(found.expected[-1])} expected"
        return Stretch(**dict(outcome), title=title, summary=f"{summary}{_VERDICTS[outcome.verdict]}.")

    def _item(self, stretch: Stretch, days: int) -> Item:
        found, is_low = self._of[days], stretch.verdict == "below"
        gap = abs(found.actual[-1] - found.expected[-1])
        orders, dates = self._orders[days], {"from": stretch.first_day, "to": stretch.last_day + ONE_DAY}
        if stretch.orders and orders.low[-1] <= stretch.orders <= orders.high[-1]:
            advice = "The number of orders was within its usual range, so see what was in them."
        else:
            advice = "Check that the shop and its checkout work." if is_low else "Check that stock will last."
        if is_low and stretch.orders < orders.low[-1]:
            usual = f"{math.ceil(orders.low[-1]):,} to {math.floor(orders.high[-1]):,} orders"
        else:
            usual = f"{self._estimate(found.low[-1])} to {self._estimate(found.high[-1])}"
        return Item(
            kind="sales",
            title=f"{stretch.title}: {self._estimate(gap)} {'less' if is_low else 'more'} than expected",
            detail=f"{stretch.summary} The usual range is {usual}.",
            money_at_stake=self._shown(gap) if self.in_money else None,
            next_step=advice,
            how=asking("report change", "explain_sales_change", **dates)
            if days == 7
            else asking("report", "sales_report", **dates, group_by="product"),
        )

    def _estimate(self, value: float) -> str:
        return estimate(self._snapshot, float(value), self.in_money)


def _expected(whole: ShopDays, judged: ShopDays) -> dict[int, Expected]:
    """Of a day and of a week."""
    if whole.sales is None or judged.sales is None:
        judged, apart = judged._replace(sales=None), whole.orders - judged.orders
    else:
        apart = whole.sales - judged.sales
    return {
        days: Expected(*(each + latest(apart, days) for each in expectation(judged, days, shown)))
        for days, shown in ((1, _CHART_DAYS), (7, 1))
    }
