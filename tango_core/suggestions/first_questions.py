"""Three questions that this shop's data can answer, in its own months and product names."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice

from sqlalchemy import ColumnElement, select

from tango_core.catalog.stock import IS_GOODS, ON_SALE
from tango_core.domain.emails import has_address
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.fulfillment.flagged import list_flagged_orders
from tango_core.fulfillment.models import FlaggedQuery
from tango_core.sales.caveats import coverage, gaps
from tango_core.sales.groups import Label
from tango_core.sales.leaders import leaders
from tango_core.sales.query import Selection, totals_of
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products
from tango_core.suggestions.models import Suggestions

_COUNT = 3
# What to reorder and what is stuck are about today, of which older data says nothing.
_RECENT = timedelta(31)
# Below this share of sales, a ranking by profit would leave out too much.
_LEAST_COSTED = 0.8
_BEST_SELLERS = 50
# A name that is cut short may fit no product.
_LONGEST_NAME = 60


def first_questions(snapshot: Snapshot) -> Suggestions:
    found = chain(_of_sales(snapshot), _of_products(snapshot), _of_any_shop())
    return Suggestions(**snapshot.header(), questions=list(islice(found, _COUNT)))


def _of_sales(snapshot: Snapshot) -> Iterator[str]:
    """The most valuable first."""
    if not (snapshot.order_days and snapshot.extent.counted):
        return
    month = _month_before(snapshot.last_covered_day + ONE_DAY)
    is_whole = _is_known(snapshot, month)
    period = month if is_whole else Period(snapshot.order_days[0], snapshot.order_days[1] + ONE_DAY)
    when = f"in {month.start:%B %Y}" if is_whole else _days(period)
    totals = totals_of(snapshot, Selection(period), ("net_sales", "costed_sales", "has_margin"))
    has_sales, best = totals["net_sales"] > 0, _best_sellers(snapshot, period)
    earlier = _month_before(month.start)

    if compares := has_sales and is_whole and _is_known(snapshot, earlier):
        yield f"How did my sales {when} compare with {earlier.start:%B %Y}, and why?"
    elif has_sales:
        yield f"What were my sales {when}{', and what sold best' if best else ''}?"
    elif best:
        yield f"Which products sold the most units {when}?"
    is_recent = snapshot.today - snapshot.last_covered_day <= _RECENT
    if is_recent and (name := _stocked_best_seller(snapshot)):
        yield f'When will "{name}" run out, and how many should I reorder?'
    if has_sales and totals["has_margin"] and totals["costed_sales"] >= _LEAST_COSTED * totals["net_sales"]:
        yield f"Which products made me the most profit {when}?"
    if is_recent and (flagged := list_flagged_orders(snapshot, FlaggedQuery())).can_tell and flagged.orders:
        yield "Which orders are stuck, and what should I do about them?"
    days = (snapshot.order_days[1] - snapshot.order_days[0]).days
    if days and (name := next(filter(_can_be_named, (each.label for each in best)), None)):
        grain = "month" if days > 90 else "week" if days > 21 else "day"
        yield f'How has "{name}" sold, {grain} by {grain}?'
    elif best and compares:
        yield f"Which products sold best {when}?"
    if has_sales and leaders(snapshot, Selection(period), "customer", ("net_sales", "orders"), slice(1)).rows:
        yield f"Who were my best customers {when}?"
    if period.days >= 14:
        yield f"Which days of the week brought the most orders {when}?"


def _of_products(snapshot: Snapshot) -> Iterator[str]:
    def first(*conditions: ColumnElement[bool]) -> str | None:
        names = select(products.c.name).where(IS_GOODS, products.c.listed == 1, *conditions)
        found = snapshot.connection.scalars(names.order_by(products.c.key).limit(_BEST_SELLERS))
        return next(filter(_can_be_named, found), None)

    if first(ON_SALE, products.c.stock.is_not(None)):
        yield "Which products are low on stock?"
    if first(products.c.stock > 0, products.c.cost.is_not(None)):
        yield "What is my stock worth at cost?"
    if name := first(ON_SALE, products.c.stock > 0):
        yield f'How many of "{name}" do I have in stock?'
    if name := first(ON_SALE, products.c.price > 0):
        yield "Which are my most expensive products?"
        yield f'Can you draft a product page for "{name}"?'


def _of_any_shop() -> Iterator[str]:
    yield "What does Tango know about my shop, and what is missing?"
    yield "How up to date is my shop's data?"
    yield "Which of my files should I import next?"


def _month_before(day: date) -> Period:
    end = day.replace(day=1)
    return Period((end - ONE_DAY).replace(day=1), end)


def _is_known(snapshot: Snapshot, month: Period) -> bool:
    has_gap = any(gap.start < month.end and month.start < gap.end for gap in gaps(snapshot))
    is_covered = coverage(snapshot, month) == "full" and not has_gap
    return is_covered and totals_of(snapshot, Selection(month), ("orders",))["orders"] > 0


def _days(period: Period) -> str:
    first, last = (f"{day.day} {day:%B %Y}" for day in (period.start, period.last_day))
    return f"on {last}" if first == last else f"from {first} to {last}"


def _best_sellers(snapshot: Snapshot, period: Period) -> list[Label]:
    top = leaders(snapshot, Selection(period), "product", ("units", "net_sales"), slice(_BEST_SELLERS))
    return [label for label, _ in top.rows]


def _stocked_best_seller(snapshot: Snapshot) -> str | None:
    """One that has not run out already."""
    best = _best_sellers(snapshot, Period.ending_on(snapshot.latest_day, _RECENT.days))
    in_stock = select(products.c.key).where(
        products.c.key.in_([each.key for each in best]), ON_SALE, products.c.stock > 0
    )
    keys = set(snapshot.connection.scalars(in_stock))
    return next((each.label for each in best if each.key in keys and _can_be_named(each.label)), None)


def _can_be_named(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_NAME and not has_address(name)
