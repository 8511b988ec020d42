"""For each product that could be ordered: when it runs out, and how many to buy."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.plan_settings import Stakes
from tango_core.domain.text import fold
from tango_core.planning.decision.quantity import Decision, rounded_up
from tango_core.planning.decision.shortfall import CHANCES, Supply
from tango_core.planning.demand import last_sales_day
from tango_core.planning.forecast.forecast import MOST_DAYS
from tango_core.planning.forecast.history import Flags, Floats, Integers, ratio
from tango_core.planning.locations import Locations
from tango_core.planning.models.forecast import USUAL_SERVICE_LEVEL
from tango_core.planning.models.plan import Policy
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.incoming import Incoming
from tango_core.planning.purchases.lead_times import LeadTimes, Timing
from tango_core.planning.purchases.supplier_terms import Met, meet_terms
from tango_core.store.shop_settings import plan_stakes
from tango_core.store.suppliers import supplier_of

_NEVER = 10**7


def can_be_ordered(row: ProductRow) -> bool:
    return bool(
        row.kind == "goods" and row.status == "active" and row.stock is not None and not row.components
    )


def margins(prices: Floats, costs: Floats, stakes: Stakes) -> Floats:
    """What a sale earns, as a share of its cost. 0 is an unknown price or cost."""
    assumed = 100 / (100 - stakes.assumed_margin_percent)
    return ratio(prices, costs * (prices > 0), assumed) - 1


class Needs:
    """Arrays follow `rows`. An order must last until the next one can arrive: the *horizon*."""

    def __init__(self, outlook: Outlook, policy: Policy, rows: Sequence[ProductRow] | None = None) -> None:
        """Suppliers' terms are about whole orders, so quantities need all of a supplier's `rows`."""
        snapshot = outlook.snapshot
        self.rows = rows = [row for row in outlook.rows if can_be_ordered(row)] if rows is None else rows
        self.outlook, self.policy, self.stakes = outlook, policy, plan_stakes(snapshot.connection)
        self.ids = ids = np.array([row.id for row in rows], np.int64)
        self.today = day_number(snapshot.today)
        self.forecast = forecast = outlook.forecast_from(self.today).of(ids)
        self.basis, self.is_live = np.array(outlook.basis, object)[ids], outlook.is_live[ids]
        self.stock = outlook.stock[ids]
        # The last day that the stock is known for. Nothing is guessed about the days since.
        covered = last_sales_day(snapshot).isoformat()
        known_on = np.array([max(row.stock_at[:10], covered) for row in rows], "datetime64[D]")
        self.known_on = known_on.astype(np.int64).clip(None, self.today)
        self.suppliers, self.supplier = np.unique([fold(supplier_of(x)) for x in rows], return_inverse=True)

        self.lead_times = LeadTimes(snapshot)
        self.timings = [self.lead_times.timing(row, policy.cover_days) for row in rows]
        timing = dict(
            zip(
                Timing._fields,
                np.array(self.timings, np.int64).reshape(-1, len(Timing._fields)).T,
                strict=True,
            )
        )
        self.lead_is_assumed, self.ordered = timing["is_assumed"] > 0, timing["ordered"]
        self.lead, self.horizon = timing["arrives"], timing["horizon"]
        self.expected = forecast.expected(self.horizon)

        self.incoming = incoming = Incoming(outlook, rows, self.today + self.lead)
        self.on_order, wait = incoming.units_of(), incoming.due - self.today
        # What comes after the horizon is no help within it, and what is overdue is taken to come late.
        in_time = wait <= self.horizon[incoming.product]
        self.position = self.stock + incoming.units_of(in_time)
        due = incoming.in_turn(np.where(wait < 0, self.lead[incoming.product], wait), in_time)
        self.locations = Locations(outlook)
        usable = self.stock - self.locations.stranded(ids, forecast, self.horizon)

        self.prices, self.costs, self.buying_prices = (
            np.array([getattr(row, name) or 0 for row in rows], float)
            for name in ("price", "cost", "buying_price")
        )
        if len(outlook.components.bundle):
            price, cost = np.array([(0, 0), *((x.price or 0, x.cost or 0) for x in outlook.rows)], float).T
            self.prices = outlook.components.prices(price, cost, outlook.forecast.expected(30))[ids]
        self.has_price = (self.prices > 0) | np.array([row.price is not None for row in rows], bool)
        self.usual_margin = margins(self.prices, self.costs, self.stakes)
        self.margin = (1 + self.usual_margin) * (1 - forecast.discount(self.lead, self.horizon)) - 1
        supply = Supply(usable, self.lead, self.horizon, *due)
        self.decision = decision = Decision(
            forecast, supply, self.margin, self.stakes.holding_cost_percent / 100
        )
        self.step = decision.step
        self.pack = np.array([row.case_pack or 0 for row in rows]).clip(self.step)
        self.least = rounded_up(np.array([row.min_order or 0 for row in rows]).clip(self.step), self.pack)
        level = policy.service_level
        self.short = (decision.by_service_level(level) if level else decision.by_money()) * self.is_live
        # What customers have already paid for is bought whatever it earns.
        self.short = np.maximum(self.short, rounded_up((-self.position).clip(0), self.step) * self.is_live)
        in_lots = self.in_lots(self.short)
        is_raised = (in_lots > self.short) & (not level)
        self.lot_loses = is_raised & (decision.earns(in_lots) < 0)
        self.short *= ~is_raised | self.lot_loses | decision.pays_now(in_lots) | (self.position < 0)
        self.before_terms = in_lots * (self.short > 0) * ~self.lot_loses

        self.days_left, arrives = self.lasting(self.stock)
        # The first delivery that is overdue, or due after the stock-out.
        self.late_due = np.full(len(rows), _NEVER)
        np.minimum.at(self.late_due, incoming.product[~arrives], incoming.due[~arrives])
        runs_out = self.is_live & (self.days_left < self.horizon)
        self.is_late = runs_out & (self.late_due < _NEVER)
        self.earns_nothing = runs_out & (self.margin <= 0) & (self.short == 0) & (self.expected >= 1)
        # An overdue one may never come.
        wait = np.where(self.late_due < self.today, _NEVER, self.late_due - self.known_on).clip(
            0, self.horizon
        )
        lost_waiting = (
            forecast.expected(wait) - self.stock.clip(0) - incoming.units_of(arrives)
        ) * self.is_late
        lost = np.maximum(decision.futures.demand - self.position.clip(0)[:, None], 0) @ CHANCES
        self.units_at_risk = np.maximum(lost, lost_waiting) * self.is_live

    @cached_property
    def met(self) -> Met:
        return meet_terms(self)

    @property
    def quantity(self) -> Floats:
        return self.met.quantity

    @cached_property
    def at_risk(self) -> Flags:
        return np.asarray((self.quantity > 0) | (self.short > 0) | self.is_late | self.earns_nothing)

    @cached_property
    def order_by(self) -> Integers:
        """The last day on which an order is likely to be in time, or the supplier's order day."""
        level, some = (
            self.policy.service_level or USUAL_SERVICE_LEVEL,
            np.flatnonzero(self.quantity * self.stock > 0),
        )
        forecast, days = self.forecast.of(some), np.zeros(len(self.rows), np.int64)
        safe = forecast.days_within(self.position[some], lambda days: forecast.upper(days, level))
        latest = (np.minimum(safe, self.days_left[some]) - self.lead[some]).clip(None, self.policy.cover_days)
        days[some] = (latest + self.known_on[some] - self.today).clip(0)
        # What is bought ahead goes with the rest of its supplier's order.
        for supplier in self.met.outcomes:
            if (own := (self.supplier == supplier) & (self.quantity > 0)).any():
                days[own] = days[own].min()
        has_a_day = np.array([self.lead_times.terms[x].order_day != "any" for x in self.suppliers], bool)
        is_closing = np.array([each.closed_days > 0 for each in self.timings], bool)
        return np.asarray(self.today + np.where(has_a_day[self.supplier] | is_closing, self.ordered, days))

    @cached_property
    def year_ago(self) -> Floats:
        return self.outlook.sold_a_year_ago(self.ids, self.horizon)

    @cached_property
    def promoted(self) -> Floats:
        return self.forecast.promoted(self.horizon)

    @cached_property
    def recent_orders(self) -> Floats:
        return self.outlook.by_id(self.outlook.fit.recent_orders)[self.ids]

    def in_lots(self, units: Floats, of: Integers | slice = slice(None)) -> Floats:
        """Whole packs, and at least the minimum."""
        return np.where(units > 0, np.maximum(rounded_up(units, self.pack[of]), self.least[of]), 0)

    def lasting(self, stock: Floats) -> tuple[Integers, Flags]:
        """The days that stock lasts with the deliveries that come in time, and which those are."""
        product, due = self.incoming.product, self.incoming.due
        arrives = np.zeros(len(due), bool)
        while True:
            days = self.forecast.days_within(stock + self.incoming.units_of(arrives))
            in_time = (due >= self.today) & (due <= (self.known_on + days)[product]) & (stock[product] > 0)
            if (in_time <= arrives).all():
                return days, arrives
            arrives |= in_time

    def runs_out_on(self, at: int, days_left: Integers) -> date | None:
        return None if days_left[at] >= MOST_DAYS else day_from(self.known_on[at] + days_left[at])
