"""For each product that could be ordered: when it runs out, and how many to buy."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.quantities import DECIMALS
from tango_core.domain.text import fold
from tango_core.planning.forecast.forecast import MOST_DAYS
from tango_core.planning.forecast.history import Flags, Floats, Integers
from tango_core.planning.models.plan import Policy
from tango_core.planning.outlook import Outlook
from tango_core.store.purchases import read_purchases
from tango_core.store.suppliers import lead_times, supplier_of

ASSUMED_LEAD_DAYS = 14
_NEVER = 10**7
# Goods sold by weight or length are bought to the gram or millimetre.
_FRACTION_STEP = 0.001


class Incoming(NamedTuple):
    """What is on order: the product's position in `Needs`, the day, the units."""

    position: Integers
    due: Integers
    units: Floats


def can_be_ordered(row: ProductRow) -> bool:
    return bool(row.kind == "goods" and row.status == "active" and row.stock is not None)


def known_lead_time(row: ProductRow, by_supplier: dict[str, int], supplier: str = "") -> int | None:
    own: int | None = row.lead_time_days
    return by_supplier.get(fold(supplier or supplier_of(row))) if own is None else own


class Needs:
    """Arrays follow `rows`. An order must last until the next one can arrive: the *horizon*."""

    def __init__(self, outlook: Outlook, rows: Sequence[ProductRow], policy: Policy) -> None:
        self.outlook, self.rows, self.policy = outlook, rows, policy
        ids = np.array([row.id for row in rows], np.int64)
        self.today = day_number(outlook.snapshot.today)
        self.forecast = forecast = outlook.forecast.of(ids)
        self.basis = [outlook.basis[row.id] for row in rows]
        self.prices = [row.price for row in rows]
        self.is_live = np.array([basis not in ("dead", "no_sales") for basis in self.basis], bool)
        self.stock = outlook.stock[ids]
        # The last day that the stock is known for. Nothing is guessed about the days since.
        covered = outlook.snapshot.last_covered_day.isoformat()
        known_on = np.array([max(row.stock_at[:10], covered) for row in rows], "datetime64[D]")
        self.known_on = known_on.astype(np.int64).clip(None, self.today)

        by_supplier = lead_times(outlook.snapshot.connection)
        leads = [known_lead_time(row, by_supplier) for row in rows]
        self.lead_is_assumed = np.array([lead is None for lead in leads], bool)
        self.lead = np.array([ASSUMED_LEAD_DAYS if lead is None else lead for lead in leads], np.int64)
        self.horizon = self.lead + policy.cover_days
        self.expected = forecast.expected(self.horizon)
        self.year_ago = outlook.sold_a_year_ago(ids, self.horizon)
        self.recent_orders = outlook.by_id(outlook.fit.recent_orders)[ids]
        self.outcomes = forecast.outcomes(self.horizon)

        ordered = _purchased(outlook, rows)
        # A purchase order may be entered on the platform as well, so only the excess is news.
        stated = np.array([row.incoming or 0 for row in rows], float)
        self.undated = (
            (stated - np.bincount(ordered.position, ordered.units, len(rows))).round(DECIMALS).clip(0)
        )
        [more] = self.undated.nonzero()
        on_platform = Incoming(more, self.today + self.lead[more], self.undated[more])
        self._incoming = incoming = Incoming._make(
            map(np.concatenate, zip(ordered, on_platform, strict=True))
        )
        self.on_order = self._units_of(np.ones(len(incoming.due), bool))
        # What comes after the horizon is no help within it.
        self.position = self.stock + self._units_of(
            incoming.due <= self.today + self.horizon[incoming.position]
        )
        self.step = np.where(forecast.in_fractions, _FRACTION_STEP, 1)
        self.pack = np.array([row.case_pack or 0 for row in rows]).clip(self.step)
        self.least = self.in_packs(np.array([row.min_order or 0 for row in rows]).clip(self.step))
        target = forecast.upper(self.horizon, policy.service_level)
        self.short = _rounded_up(np.maximum(target - self.position, 0), self.step) * self.is_live
        self.quantity = np.where(self.short > 0, np.maximum(self.in_packs(self.short), self.least), 0)
        safe_days = forecast.days_within(
            self.position, lambda days: forecast.upper(days, policy.service_level)
        )
        order_by = self.known_on + np.minimum(safe_days, self.horizon) - self.lead
        self.order_by = np.maximum(order_by * (self.stock > 0), self.today)

        self.days_left, arrives = self.lasting(self.stock)
        # The first delivery that is overdue, or due after the stock-out.
        self.late_due = np.full(len(rows), _NEVER)
        np.minimum.at(self.late_due, incoming.position[~arrives], incoming.due[~arrives])
        self.is_late = self.is_live & (self.late_due < _NEVER) & (self.days_left < self.horizon)
        # An overdue one may never come.
        wait = np.where(self.late_due < self.today, _NEVER, self.late_due - self.known_on).clip(
            0, self.horizon
        )
        lost_waiting = (forecast.expected(wait) - self.stock.clip(0) - self._units_of(arrives)) * self.is_late
        self.units_at_risk = np.maximum(self.lost(self.position), lost_waiting) * self.is_live

    @property
    def at_risk(self) -> Flags:
        return np.asarray((self.quantity > 0) | self.is_late)

    def in_packs(self, units: Floats) -> Floats:
        return _rounded_up(units, self.pack)

    def lost(self, stock: Floats) -> Floats:
        """The units of demand within the horizon that `stock` is expected to miss."""
        return np.asarray(np.maximum(self.outcomes - stock.clip(0)[:, None], 0).mean(axis=1))

    def lasting(self, stock: Floats) -> tuple[Integers, Flags]:
        """The days that stock lasts with the deliveries that come in time, and which those are."""
        position, due, _ = self._incoming
        arrives = np.zeros(len(due), bool)
        while True:
            days = self.forecast.days_within(stock + self._units_of(arrives))
            in_time = (due >= self.today) & (due <= (self.known_on + days)[position]) & (stock[position] > 0)
            if (in_time <= arrives).all():
                return days, arrives
            arrives |= in_time

    def runs_out_on(self, at: int, days_left: Integers) -> date | None:
        return None if days_left[at] >= MOST_DAYS else day_from(self.known_on[at] + days_left[at])

    def _units_of(self, chosen: Flags) -> Floats:
        position, _, units = self._incoming
        return np.bincount(position, units * chosen, len(self.rows)).astype(float).round(DECIMALS)


def _rounded_up(units: Floats, step: Floats) -> Floats:
    return np.asarray((np.ceil((units / step).round(DECIMALS)) * step).round(DECIMALS))


def _purchased(outlook: Outlook, rows: Sequence[ProductRow]) -> Incoming:
    awaited = [each for each in read_purchases(outlook.snapshot.connection) if any(each.outstanding)]
    finder = ProductFinder((row.key, row.sku, row.name, row.parts) for row in outlook.rows if awaited)
    position = {row.key: at for at, row in enumerate(rows)}
    lines = [
        (position[key], day_number(purchase.expected_on), units)
        for purchase in awaited
        for line, units in zip(purchase.lines, purchase.outstanding, strict=True)
        if units and (key := finder.key_of(line)) in position
    ]
    places, due, quantities = np.array(lines, float).reshape(-1, 3).T
    return Incoming(places.astype(np.int64), due.astype(np.int64), quantities)
