"""The last day and the last week, against what was expected of them."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from tango_core.briefing.expectation import expectation
from tango_core.briefing.models import Item, Outcome, Stretch, Verdict
from tango_core.briefing.series import ShopDays
from tango_core.briefing.wording import asking, day_text, estimate
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.text import counted
from tango_core.store.snapshot import Snapshot

_CHART_DAYS = 28
_VERDICTS: dict[Verdict | None, str] = {
    "as_expected": ": within the usual range",
    "above": ": unusually high",
    "below": ": unusually low",
    None: "",
}


class Outcomes:
    def __init__(self, snapshot: Snapshot, shop: ShopDays, last_day: date) -> None:
        self._snapshot, self._shop, self._last_day = snapshot, shop, last_day
        self.in_money = shop.sales is not None
        self._of = {1: expectation(shop, 1, _CHART_DAYS), 7: expectation(shop, 7)}
        known = len(shop.orders)
        self.days = [self._outcome(1, back) for back in range(min(_CHART_DAYS, known))][::-1]
        self.day, self.week = self._stretch(1), self._stretch(7) if known >= 7 else None

    @property
    def daily_sales(self) -> float | None:
        """Those expected, in minor units."""
        week = self._of[7].expected[-1]
        return float(week / 7) if self.in_money and np.isfinite(week) else None

    def items(self) -> Iterator[Item]:
        of_week = self.week.verdict if self.week else None
        if self.week and of_week in ("above", "below"):
            yield self._item(self.week, 7)
        # A day that only goes the way of its week is the same news.
        if self.day.verdict in ("above", "below") and self.day.verdict != of_week:
            yield self._item(self.day, 1)

    def _outcome(self, days: int, back: int = 0) -> Outcome:
        period = Period.ending_on(self._last_day - back * ONE_DAY, days)
        at = len(self._shop.orders) - 1 - back
        actual, expected, low, high = (float(each[at]) for each in self._of[days])
        verdict: Verdict = "below" if actual < low else "above" if actual > high else "as_expected"
        return Outcome(
            first_day=period.start,
            last_day=period.last_day,
            orders=int(self._shop.orders[at + 1 - days : at + 1].sum()),
            sales=self._shown(actual) if self.in_money else None,
            expected=self._shown(expected),
            low=self._shown(low),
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
        usual = f"{self._estimate(found.low[-1])} to {self._estimate(found.high[-1])}"
        dates = {"from": stretch.first_day, "to": stretch.last_day + ONE_DAY}
        advice = "Check that the shop and its checkout work." if is_low else "Check that stock will last."
        orders = expectation(self._shop._replace(sales=None), days)
        if orders.low[-1] <= orders.actual[-1] <= orders.high[-1] and stretch.orders:
            advice = "The number of orders was within its usual range, so see what was in them."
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
