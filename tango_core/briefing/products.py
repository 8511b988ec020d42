"""Products that have stopped selling, or whose sales, returns or margin have changed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tango_core.briefing.history import History
from tango_core.briefing.models import Item
from tango_core.briefing.series import ShopDays, Sold
from tango_core.briefing.shifts import RETURN_DAYS, RETURNS_BEFORE, WEEK, Shift, shifts
from tango_core.briefing.stops import BEFORE_DAYS, Stop, stops
from tango_core.briefing.wording import asking, day_text, estimate
from tango_core.catalog.lookup import ProductRow, products_by_id
from tango_core.domain.periods import ONE_DAY, bucket_start
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import clip, counted
from tango_core.sales.groups import groups_of

_STOPS_BY_CHANCE = 0.02
_LEAST_SILENT_DAYS, _STOP_IS_NEWS_FOR_DAYS = 2, 10
# Longer for a stall that opens once or twice a week.
_NEWS_FOR_OPEN_DAYS, _MOST_NEWS_DAYS = 3, 28
_NAME_LENGTH = 60
_SHOWN_BY = {
    "returns": ["net_sales", "returns", "return_rate_percent"],
    "margin": ["net_sales", "average_price", "margin_percent"],
    "price": ["net_sales", "average_price", "discount_rate_percent"],
}


class _Subject(NamedTuple):
    name: str
    # The filter that chooses it in a report.
    chosen: dict[str, str]
    variants: list[ProductRow]


class WatchedProducts:
    """The leading products and families. One size may be too slow to show what all of them do."""

    def __init__(self, history: History, shop: ShopDays) -> None:
        self._snapshot, self._shop = history.snapshot, shop
        self._last_day = history.selection.period.last_day
        products, families = (groups_of(history.snapshot, each) for each in ("product", "product_family"))
        self._levels = products, families
        assert products.grouping.groups is not None and families.grouping.groups is not None
        self._family_of = np.zeros(products.grouping.size, np.int64)
        self._family_of[products.grouping.groups] = families.grouping.groups
        has_variants = np.flatnonzero(np.bincount(self._family_of) > 1)
        chosen = history.leaders(products), np.intersect1d(history.leaders(families), has_variants)
        # Each row's level and its group there.
        self._rows = [(level, int(group)) for level, groups in enumerate(chosen) for group in groups]
        self._sold = Sold(*map(np.concatenate, zip(*map(history.sold, self._levels, chosen), strict=True)))

    def items(self) -> Iterator[Item]:
        sold, shop = self._sold, self._shop
        if not shop.is_known[-1]:
            return
        told: set[tuple[str, int]] = set()
        found: list[Stop | Shift] = [
            *stops(sold, shop.orders, _STOPS_BY_CHANCE, _LEAST_SILENT_DAYS, _days_of_news(shop)),
            *shifts(sold, shop.orders, shop.sales),
        ]
        # A family speaks for its variants, and a stop for a fall in sales.
        for each in sorted(found, key=lambda each: (isinstance(each, Shift), -self._rows[each.row][0])):
            subject = self._subject(each.row)
            topic = each.kind if isinstance(each, Shift) else "product_sales"
            news = {(topic, row.id) for row in subject.variants}
            if news <= told or all(row.status != "active" for row in subject.variants):
                continue
            if topic == "product_sales" and self._has_a_namesake(each.row, subject):
                continue
            told |= news
            item = self._shifted(each, subject) if isinstance(each, Shift) else self._stopped(each, subject)
            item.product_id, item.product_family = map(subject.chosen.get, ("product", "product_family"))
            yield item

    @property
    def have_costs(self) -> bool:
        return bool(self._sold.cost.any())

    def _has_a_namesake(self, row: int, subject: _Subject) -> bool:
        """A product whose SKU was changed goes on selling as a new one of the same name."""
        is_new = self._sold.orders[:, -WEEK:].any(axis=1) & ~self._sold.orders[:, : -2 * WEEK].any(axis=1)
        new = [self._rows[at][1] for at in np.flatnonzero(is_new) if at != row and not self._rows[at][0]]
        names = {each.name for each in products_by_id(self._snapshot, new).values()}
        return all(each.name in names for each in subject.variants)

    def _subject(self, row: int) -> _Subject:
        level, group = self._rows[row]
        groups = self._levels[level]
        [label] = groups.describe([group])
        ids = np.flatnonzero(self._family_of == group).tolist() if level else [group]
        variants = list(products_by_id(self._snapshot, ids).values())
        return _Subject(clip(label.label, _NAME_LENGTH), {groups.dimension.name: label.key or ""}, variants)

    def _stopped(self, stop: Stop, subject: _Subject) -> Item:
        snapshot, in_money = self._snapshot, self._shop.sales is not None
        since = day_text(self._last_day - stop.silent_days * ONE_DAY, snapshot.today)
        orders = counted(round(stop.orders_missed), "order")
        stock = [row.stock for row in subject.variants if row.status == "active"]
        how = self._weeks(subject, [])
        if None in stock:
            advice = "Check that it is in stock and on sale."
        elif left := sum(max(each, 0) for each in stock):
            advice = f"Tango counts {quantity_text(left)} in stock, so check that it can be bought."
        else:
            advice, how = "It is sold out, so order more.", asking("plan", "plan_purchases")
        return Item(
            kind="stopped",
            title=f"{subject.name} has not sold for {counted(stop.silent_days, 'day')}",
            detail=f"Its last sale was on {since}. It would usually have had {orders} since.",
            money_at_stake=snapshot.money(round(stop.sales_missed)) if in_money else None,
            next_step=advice,
            how=how,
        )

    def _shifted(self, shift: Shift, subject: _Subject) -> Item:
        snapshot, in_money, rose = self._snapshot, self._shop.sales is not None, shift.now > shift.usual
        name, before = subject.name, f"the {BEFORE_DAYS // 7} weeks before"
        if shift.kind == "product_sales":
            now = snapshot.priced(round(shift.now)) if in_money else counted(shift.now, "order")
            usual = estimate(snapshot, shift.usual, in_money)
            title = f"{name} is selling {'more' if rose else 'less'} than usual"
            detail = f"{now} in {WEEK} days, where {before} would give {usual}."
            advice = "Check that its stock will last." if rose else "Check its stock, price and page."
        elif shift.kind == "returns":
            refunds = counted(self._sold.refunds[shift.row, -RETURN_DAYS:].sum(), "refund")
            title = f"Returns of {name} rose to {shift.now:.0%} of its sales"
            detail = (
                f"It had {refunds} in {RETURN_DAYS} days. "
                f"In the {RETURNS_BEFORE // 7} weeks before, returns were {shift.usual:.0%}."
            )
            advice = "Check its latest batch and its description."
        elif shift.kind == "price":
            title = f"{name} sold for {1 - shift.now / shift.usual:.0%} less than usual"
            now, usual = (snapshot.priced(round(each)) for each in (shift.now, shift.usual))
            detail = f"A unit brought {now} over {WEEK} days, and {usual} in {before}."
            advice = "Check its price and discounts."
        else:
            title = f"The margin of {name} {'rose' if rose else 'fell'} to {shift.now:.0%}"
            detail = f"That is over {WEEK} days, before returns. In {before}, it was {shift.usual:.0%}."
            advice = "Check its price, discounts and cost."
        return Item(
            kind=shift.kind,
            title=title,
            detail=detail,
            money_at_stake=snapshot.money(round(shift.stake)) if in_money else None,
            next_step=advice,
            how=self._weeks(subject, _SHOWN_BY.get(shift.kind, [])),
        )

    def _weeks(self, subject: _Subject, measures: list[str]) -> str:
        since = bucket_start(self._last_day - BEFORE_DAYS * ONE_DAY, "week")
        rows = {"group_by": "week", "from": since, "measures": measures}
        return asking("report", "sales_report", **subject.chosen, **rows)


def _days_of_news(shop: ShopDays) -> int:
    open_days_ago = np.flatnonzero(shop.orders[::-1][: _MOST_NEWS_DAYS + 1])
    return int(open_days_ago[: _NEWS_FOR_OPEN_DAYS + 1].max(initial=_STOP_IS_NEWS_FOR_DAYS))
