"""Work that waits: data to bring in, goods to order, and orders to send."""

from collections.abc import Iterator
from datetime import date

from tango_core.briefing.models import Item
from tango_core.briefing.outcomes import Outcomes
from tango_core.briefing.wording import about, asking, day_text
from tango_core.catalog.stock import stock_as_of
from tango_core.domain.advice import IMPORT, SYNC
from tango_core.domain.money import money_text
from tango_core.domain.text import clip, counted
from tango_core.fulfillment.flagged import list_flagged_orders
from tango_core.fulfillment.models import FlaggedQuery
from tango_core.planning.demand import last_sales_day
from tango_core.planning.models.plan import Plan, PlanQuery
from tango_core.planning.outlook import OUT_OF_DATE_DAYS
from tango_core.planning.purchases.plan import plan_purchases
from tango_core.store.links import read_links
from tango_core.store.snapshot import FRESH_DAYS, Snapshot

# An older count has missed any delivery that was not received in Tango.
_OLD_COUNT_DAYS = 30


class Chores:
    """`outcomes` is None before the first whole day."""

    def __init__(self, snapshot: Snapshot, last_day: date, outcomes: Outcomes | None) -> None:
        self._snapshot = snapshot
        self._days_behind = (snapshot.today - last_day).days - 1
        self.is_out_of_date = self._days_behind > OUT_OF_DATE_DAYS
        self.unchecked: list[str] = []
        self.items = [*self._stale_data(outcomes), *self._to_order(), *self._stuck()]

    def _stale_data(self, outcomes: Outcomes | None) -> Iterator[Item]:
        snapshot, ends_on = self._snapshot, last_sales_day(self._snapshot)
        age = (snapshot.today - ends_on).days
        ahead = outcomes.ahead(self._days_behind) if outcomes and not self.is_out_of_date else None
        # Nothing is missing of the days on which the shop is always closed.
        if age <= FRESH_DAYS or ahead == 0:
            return
        unseen = ahead if outcomes and outcomes.in_money else None
        detail = f"It ends on {day_text(ends_on, snapshot.today)}, and the rest is as things stood then."
        if unseen:
            detail += f" At the usual pace, about {about(snapshot, unseen)} of sales are missing."
        if self.is_out_of_date:
            detail += " That is too long ago to order from."
        is_linked = any(link.active for link in read_links(snapshot.connection))
        yield Item(
            kind="stale_data",
            title=f"The data is {counted(age, 'day')} old",
            detail=detail,
            money_at_stake=snapshot.money(round(unseen)) if unseen else None,
            next_step="Sync the shop." if is_linked else "Import a fresh export, or link the shop.",
            how=str(SYNC if is_linked else IMPORT),
        )

    def _to_order(self) -> Iterator[Item]:
        snapshot = self._snapshot
        if (counted_at := stock_as_of(snapshot)) is None:
            self.unchecked.append("what to order, as no stock is known")
        if counted_at is None or self.is_out_of_date:
            return
        plan = plan_purchases(snapshot, PlanQuery(limit=1))
        if not plan.total_matches:
            return
        detail, counted_on = _buy_list(plan), date.fromisoformat(counted_at[:10])
        if (snapshot.today - counted_on).days > _OLD_COUNT_DAYS:
            detail += f" Stock was last counted on {day_text(counted_on, snapshot.today)}, so count it first."
        yield Item(
            kind="order",
            title=_what_to_order(plan, snapshot.today),
            detail=detail,
            money_at_stake=plan.totals.sales_at_risk,
            next_step="Go through the buy list.",
            how=asking("plan", "plan_purchases"),
        )

    def _stuck(self) -> Iterator[Item]:
        flagged = list_flagged_orders(self._snapshot, FlaggedQuery(limit=1))
        if not flagged.can_tell:
            self.unchecked.append("orders that are late to ship, as the data does not mark them shipped")
        for first in flagged.orders:
            hours = first.hours_overdue
            late = counted(round(hours / 24), "day") if hours > 48 else counted(round(hours), "hour")
            name = clip(first.order_id, 40)
            detail = f"First is {name}: {first.cause.replace('_', ' ')}, {late} overdue."
            if flagged.at_risk_is_ceiling:
                detail += " What is at stake may be less, as some have partly shipped."
            yield Item(
                kind="stuck_orders",
                title=f"{counted(flagged.total_matches, 'order is', 'orders are')} stuck",
                detail=detail,
                money_at_stake=flagged.money_at_risk,
                next_step=f"Start with {name}. {first.next_step}",
                how=asking("orders", "list_flagged_orders"),
            )


def _what_to_order(plan: Plan, today: date) -> str:
    count, by = plan.totals.products_to_order, plan.totals.order_by
    if not (count and by):
        return f"{counted(plan.total_matches, 'product')} may run out"
    when = "today" if by <= today else f"by {day_text(by, today)}"
    return f"{counted(count, 'product')} to order{', the first' if count > 1 else ''} {when}"


def _buy_list(plan: Plan) -> str:
    totals, first = plan.totals, plan.lines[0]
    name = clip(first.product_name, 60)
    if not totals.products_to_order:
        return f"{name}: {first.reason}"
    text = counted(totals.units, "unit")
    if totals.cost is not None:
        at_least = "at least " if plan.cash and plan.cash[0].units_without_cost else ""
        text += f" for {at_least}{money_text(totals.cost, plan.currency)}"
    return f"{text}, starting with {name}." if plan.total_matches > 1 else f"{text}, of {name}."
