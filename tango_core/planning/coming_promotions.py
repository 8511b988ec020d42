"""The promotions that the merchant has entered, as lifts on the forecast.

Their days are valued at the discounted price.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.advice import SET_PROMOTION
from tango_core.domain.periods import day_from
from tango_core.domain.plan_settings import Event
from tango_core.planning.assortment import day_of, promoted_by
from tango_core.planning.forecast.fit import Fit
from tango_core.planning.forecast.forecast import MOST_DAYS, Boost, Forecast
from tango_core.planning.forecast.history import YEAR_WEEKS
from tango_core.store.shop_settings import plan_events
from tango_core.store.snapshot import Snapshot

_WORTH_RECALLING = 0.2


class ComingPromotions:
    def __init__(self, snapshot: Snapshot, rows: list[ProductRow], fit: Fit) -> None:
        self._rows, self._fit = rows, fit
        self._events = [each for each in plan_events(snapshot.connection) if each.kind == "promotion"]

    def lift_of(self, event: Event) -> float:
        return event.lift or self._fit.promotions.lift_at((event.discount_percent or 0) / 100)

    def applied(self, forecast: Forecast, day: int) -> Forecast:
        """Where promotions overlap, the strongest holds."""
        coming = [(each, promoted_by(each, self._rows)) for each in self._within(day, 2 * MOST_DAYS)]
        edges = {max(day_of(edge) - day, 0) for each, _ in coming for edge in (each.start, each.end)}
        boosts = []
        for start, end in pairwise(sorted(edges)):
            lift, discount = np.ones(len(forecast.lump)), np.zeros(len(forecast.lump))
            for event, products in coming:
                if day_of(event.start) <= day + start < day_of(event.end):
                    lift[products] = np.maximum(lift[products], self.lift_of(event))
                    discount[products] = np.maximum(discount[products], (event.discount_percent or 0) / 100)
            boosts.append(Boost(start, end, lift, discount))
        return replace(forecast, boosts=boosts)

    def notes(self, day: int, days: int) -> Iterator[str]:
        """About those days from `day` on."""
        entered = self._within(day, days)
        for event in entered[:3]:
            source = "as entered" if event.lift else "estimated from its discount"
            yield (
                f"The promotion of {event.about} from {event.start} is taken "
                f"to sell {self.lift_of(event):.1f} times the usual, {source}."
            )
        then, history, promoted = day - 7 * YEAR_WEEKS, self._fit.history, self._fit.promoted
        added = promoted.where((promoted.day >= then) & (promoted.day < then + days))
        if len(added.day) and not entered:
            first = max(then - history.start, 0) // 7
            usual = history.units[first : first + days // 7 + 1].sum() * days / (days // 7 * 7 + 7)
            if (share := added.units.sum() / usual) >= _WORTH_RECALLING:
                yield (
                    f"A year ago, a sale from {day_from(added.day.min())} added {share:.0%} to these weeks. "
                    f"If it comes again, enter it with {SET_PROMOTION}."
                )

    def _within(self, day: int, days: int) -> list[Event]:
        return [each for each in self._events if day_of(each.end) > day and day_of(each.start) < day + days]
