"""What a merchant should know before spending money on the buy list."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.catalog.stock import NO_STOCK
from tango_core.domain.advice import IMPORT, SET_LEAD_TIME, SET_STAKES, argument
from tango_core.domain.money import percent
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.replies import Header
from tango_core.domain.text import counted, some_of
from tango_core.planning.demand import last_sales_day
from tango_core.planning.forecast.history import YEAR_WEEKS, Flags, Floats
from tango_core.planning.outlook import DEAD_AFTER, Outlook
from tango_core.planning.purchases.lead_times import ASSUMED_LEAD_DAYS
from tango_core.planning.purchases.needs import Needs
from tango_core.store.snapshot import FRESH_DAYS

_OLD_DEMAND_DAYS = 14
_A_SEASONS_UNITS = 5


def plan_header(outlook: Outlook, *notes: Iterable[str]) -> Header:
    header = outlook.snapshot.header(*notes)
    if outlook.is_out_of_date:
        last = last_sales_day(outlook.snapshot)
        age = counted((outlook.snapshot.today - last).days, "day")
        header["notes"] = [
            f"Do not order from this. The data ends on {last}, {age} ago, so it goes by the demand of then "
            f"and has no order dates. {IMPORT} brings in fresh orders and stock.",
            *(note for note in header["notes"] if note != outlook.snapshot.stale_note),
        ]
    return header


def plan_notes(needs: Needs, chosen: Flags, rows: Sequence[ProductRow]) -> Iterator[str]:
    """`rows` are the chosen ones, with those that cannot be ordered."""
    outlook, wanted = needs.outlook, chosen & (needs.quantity > 0)
    yield from outlook.notes()
    if all(row.stock is None for row in outlook.rows):
        yield NO_STOCK
        return
    if not outlook.is_out_of_date:
        yield from _age_notes(needs, chosen)
        horizon = int(needs.horizon[chosen].max(initial=0))
        yield from outlook.promotions.notes(needs.today, horizon)
    if wanted.any():
        yield _how_decided(needs, wanted)
    yield from _left_out_notes(needs, chosen, rows)
    if assumed := np.count_nonzero(needs.lead_is_assumed & needs.is_live & chosen):
        yield (
            f"A lead time of {ASSUMED_LEAD_DAYS} days is assumed for {counted(int(assumed), 'product')}. "
            f"Set it per supplier, with {SET_LEAD_TIME}."
        )
    if unplaced := _names(needs, chosen & np.isin(needs.ids, list(needs.locations.unplaced))):
        yield f"Not in the locations' figures, as their count names none: {some_of(unplaced, 3)}."
    if coming := _names(needs, chosen & (needs.incoming.undated > 0)):
        yield (
            "Stock that the platform lists as incoming has no date, so it is taken to arrive after the lead "
            f"time: {some_of(coming, 3)}."
        )
    if sold_out := _names(needs, chosen & needs.at_risk & (needs.basis == "out_of_stock")):
        yield (
            "Planned at their pace before they ran out, which is inferred from their sales unless a count "
            f"dates it. Skip any that you have dropped: {some_of(sold_out, 3)}."
        )


def budget_notes(needs: Needs, chosen: Flags, quantities: Floats, has_budget: bool) -> Iterator[str]:
    has_cost = needs.costs > 0
    if costless := np.count_nonzero(chosen & (needs.quantity > 0) & ~has_cost):
        effect = "they get none of the budget" if has_budget else "the total cost leaves them out"
        yield (
            f"No cost is known for {counted(int(costless), 'product')} to order, so {effect}. "
            "Import a sheet with `sku` and `cost` to add it."
        )
    if priceless := int(np.count_nonzero(chosen & needs.at_risk & ~needs.has_price)):
        yield f"No price is known for {counted(priceless, 'product')}, so sales at risk leave them out."
    if cut := np.count_nonzero(chosen & has_cost & (quantities < needs.quantity)):
        yield (
            f"The budget cuts {counted(int(cut), 'line')}. "
            "It goes first to the units that earn most for their cost before the next order."
        )


def _how_decided(needs: Needs, wanted: Flags) -> str:
    policy, stakes = needs.policy, needs.stakes
    lasts = f"A quantity is for the {counted(policy.cover_days, 'day')} from its arrival to the next order's"
    if policy.service_level:
        return f"{lasts}, with a {100 * policy.service_level:g}% chance to cover them."
    assumed = f" and a {stakes.assumed_margin_percent:g}% margin where the cost is unknown"
    return (
        f"{lasts}. Each unit in it saves more margin than it costs to hold, at "
        f"{stakes.holding_cost_percent:g}% of cost a year"
        f"{assumed if (wanted & (needs.costs * needs.prices == 0)).any() else ''}. {SET_STAKES} changes that."
    )


def _age_notes(needs: Needs, chosen: Flags) -> Iterator[str]:
    live, last_order = needs.is_live & chosen, day_number(last_sales_day(needs.outlook.snapshot))
    if not live.any():
        return
    if needs.today - (oldest := needs.known_on[live].min()) > FRESH_DAYS:
        yield (
            f"Stock is known only up to {day_from(oldest)}, and run-out dates count from then. What has sold "
            "since is missing from the quantities: import fresh orders and stock before you buy."
        )
    if (wait := int(needs.known_on[live].max() - last_order)) > _OLD_DEMAND_DAYS:
        yield (
            f"The orders end {counted(wait, 'day')} before the stock count, so demand may have changed. "
            "Import fresh orders."
        )
    is_outsold = np.array([bool(row.sold_since_count) for row in needs.rows], bool) & (needs.stock <= 0)
    if sold := _names(needs, chosen & is_outsold & needs.at_risk):
        yield (
            f"Sales since the count have used up the stock of {some_of(sold, 3)}. "
            "If more arrived that was not received in Tango, count again before you buy."
        )


def _left_out_notes(needs: Needs, chosen: Flags, rows: Sequence[ProductRow]) -> Iterator[str]:
    expected = needs.outlook.forecast.expected(30)
    selling = [
        row for row in rows if row.kind == "goods" and not row.components and needs.outlook.is_live[row.id]
    ]
    if untracked := [row for row in selling if row.stock is None and row.status == "active"]:
        share = percent(sum(expected[row.id] for row in untracked), sum(expected[row.id] for row in selling))
        untracked.sort(key=lambda row: -expected[row.id])
        yield (
            "Not planned, because their stock is unknown or not tracked: "
            f"{counted(len(untracked), 'product')} with {share or 0}% of the expected demand "
            f"({some_of((row.name for row in untracked), 3)})."
        )
    if off_sale := sum(row.status != "active" for row in selling):
        yield f"Left out: {counted(off_sale, 'draft or archived product')} with recent sales."
    if slow := _names(needs, chosen & needs.is_live & (needs.position <= 0) & ~needs.at_risk):
        yield (
            f"Out of stock, but unlikely to sell before the next order: {counted(len(slow), 'product')} "
            f"({some_of(slow, 3)}). If you order seldom, raise {argument('cover_days')}."
        )
    is_dead, outlook = chosen & (needs.basis == "dead"), needs.outlook
    past_year = outlook.by_id(outlook.fit.history.units[-YEAR_WEEKS:].sum(axis=0))[needs.ids]
    if dead := _names(needs, is_dead & (needs.stock <= 0), past_year):
        yield (
            f"Out of stock, but unsold for over {DEAD_AFTER} days and so not reordered: "
            f"{counted(len(dead), 'product')}, led by {some_of(dead, 3)}. Order any you want by hand."
        )
    if seasonal := _names(
        needs, is_dead & (needs.year_ago > needs.stock.clip(0) + _A_SEASONS_UNITS), needs.year_ago
    ):
        yield (
            "Unsold lately and not reordered, but sold more than their stock in these weeks last year: "
            f"{some_of(seasonal, 3)}. If they are seasonal, order them by hand."
        )


def _names(needs: Needs, chosen: Flags, units: Floats | None = None) -> list[str]:
    """Best sellers first: by `units`, or else by those expected."""
    found, units = np.flatnonzero(chosen), needs.expected if units is None else units
    return [needs.rows[at].name for at in found[np.argsort(-units[found], kind="stable")]]
