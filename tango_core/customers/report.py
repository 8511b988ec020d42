"""New against returning customers, cohorts, lapsed customers and products bought together."""

from collections.abc import Iterator
from datetime import date
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tango_core.catalog.lookup import products_named, sharing_notes
from tango_core.customers.baskets import bought_together
from tango_core.customers.cohorts import cohorts
from tango_core.customers.history import NEVER, SPENDING, History
from tango_core.customers.models import (
    CustomerQuery,
    CustomerReport,
    Lapsed,
    LapsedCustomer,
    Overview,
    Section,
    Segment,
    Value,
)
from tango_core.customers.value import customer_value
from tango_core.domain.advice import PROFIT_REPORT, SET_COST, argument
from tango_core.domain.money import percent
from tango_core.domain.pages import ROW_BUDGET, size_of
from tango_core.domain.periods import Period, day_from, day_number
from tango_core.domain.text import counted
from tango_core.sales.caveats import coverage_notes, left_out_notes
from tango_core.sales.periods import asked_period, covered
from tango_core.sales.query import Selection, add_up
from tango_core.sales.ranks import rankable, ranked
from tango_core.store.snapshot import Snapshot

_REGULAR_ORDERS = 2
# Each of the two lists; the cohorts take as much again.
_LIST_BUDGET = 7_000


def customer_report(snapshot: Snapshot, query: CustomerQuery) -> CustomerReport:
    period = asked_period(snapshot, query).period
    wanted = [query.section] if query.section else get_args(Section)
    history = History(snapshot, period.end)
    partners = products_named(snapshot, query.bought_with) if query.bought_with else None
    among = partners and [row.id for row in partners]
    report = CustomerReport(
        **snapshot.header(
            coverage_notes(snapshot, period),
            left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced),
            sharing_notes(query.bought_with or "", partners) if partners else [],
        ),
        period=covered(snapshot, period),
        overview=_overview(snapshot, history, period) if "overview" in wanted else None,
        cohorts=cohorts(snapshot, history, period) if "cohorts" in wanted else None,
        value=None,
        lapsed=_lapsed(snapshot, history, period, query.lapsed_days, slice(0, query.limit))
        if "lapsed" in wanted
        else None,
        bought_together=(
            bought_together(snapshot, period, query.limit, among or None)
            if "bought_together" in wanted
            else None
        ),
    )
    if pairs := report.bought_together:
        report.bought_together = snapshot.fitting(pairs, _LIST_BUDGET)
        if len(report.bought_together) < len(pairs):
            report.notes.append(f"Only the first {len(report.bought_together)} pairs fit in this reply.")
    report.notes += _notes(snapshot, report, period)
    if "value" in wanted and snapshot.extent.has_costs:
        _add_value(snapshot, report, customer_value(snapshot, history, period, query.limit))
    elif query.section == "value":
        report.notes.append(
            f"No product has a cost, so what a customer brings in is unknown. To estimate costs: {SET_COST}."
        )
    return report


def _add_value(snapshot: Snapshot, report: CustomerReport, value: Value) -> None:
    """In the room that the other parts leave. The latest cohorts stay."""
    room = ROW_BUDGET + 1_500 - size_of(report)
    report.value = Value(
        by_cohort=snapshot.fitting(value.by_cohort[::-1], room // 2)[::-1],
        by_first_product=snapshot.fitting(value.by_first_product, room // 4),
        by_first_discount_code=snapshot.fitting(value.by_first_discount_code, room // 4),
    )
    if report.value != value:
        report.notes.append(f"Not all of `value` fits. {argument('section')} value has more room.")
    if value.by_cohort:
        report.notes.append(
            f"Customers' value is after the costs that Tango knows. {PROFIT_REPORT} shows any gaps."
        )


def lapsed_customers(snapshot: Snapshot, window: slice) -> Lapsed:
    """Any stretch of the list, where the report has its top."""
    return _lapsed(snapshot, History(snapshot, date.max), Period(), CustomerQuery().lapsed_days, window)


def _overview(snapshot: Snapshot, history: History, period: Period) -> Overview:
    spent = add_up(snapshot, Selection(period), SPENDING, history.by.grouping)
    orders = spent["orders"][1:]
    is_new = ((history.first_day >= day_number(period.start)) & (history.first_day < NEVER))[1:]

    def segment(chosen: NDArray[np.bool_]) -> Segment:
        totals = spent.total(np.append(False, chosen))
        customers = int(np.count_nonzero(chosen & (orders > 0)))
        return Segment(customers=customers, orders=totals["orders"], net_sales=totals.shown("net_sales"))

    customers, repeating = (int(np.count_nonzero(orders >= least)) for least in (1, _REGULAR_ORDERS))
    guests = spent.at(0)
    return Overview(
        customers=customers,
        repeat_customers=repeating,
        repeat_rate_percent=percent(repeating, customers),
        new=segment(is_new),
        returning=segment(~is_new),
        guests=Segment(customers=None, orders=guests["orders"], net_sales=guests.shown("net_sales")),
    )


def _lapsed(snapshot: Snapshot, history: History, period: Period, days: int, window: slice) -> Lapsed:
    """Those who ordered more than once and then stopped, by all they have spent."""
    counted_to, spent = min(snapshot.last_covered_day, period.last_day), history.spending
    silence = day_number(counted_to) - history.last_day
    found = rankable(history.by, (spent["orders"] >= _REGULAR_ORDERS) & (silence >= days))
    rows = [
        LapsedCustomer(
            customer_id=label.key or "",
            name=label.label,
            email=label.email,
            orders=int(spent["orders"][customer]),
            spend=spent.at(customer).shown("net_sales"),
            last_order_date=day_from(history.last_day[customer]),
            days_since_last_order=int(silence[customer]),
        )
        for customer, label in ranked(
            history.by.describe, found, [spent["net_sales"], spent["orders"]], window
        )
    ]
    rows = snapshot.fitting(rows, _LIST_BUDGET)
    return Lapsed(days=days, counted_to=counted_to, count=len(rows), total_matches=len(found), rows=rows)


def _notes(snapshot: Snapshot, report: CustomerReport, period: Period) -> Iterator[str]:
    if snapshot.order_days and (report.overview or report.cohorts):
        yield f"The data starts on {snapshot.order_days[0]}: someone who also ordered before then looks new."
    if report.overview and period.start == date.min:
        yield "Over all time every customer is new. Give a period to set new against returning."
    if report.overview and not report.overview.returning.orders and report.overview.returning.net_sales:
        yield "The returning customers' figure is only returns, of orders from before the period or the data."
    if report.overview and (guests := report.overview.guests.orders):
        yield f"Guests placed {counted(guests, 'order')}. They are in no customer count, cohort or ranking."
    if report.cohorts and report.cohorts.count < report.cohorts.total_matches:
        yield f"Only the latest {report.cohorts.count} cohorts are shown. An earlier period shows the others."
    if report.cohorts and report.cohorts.rows:
        yield "The last figure of a recent cohort may be for an unfinished month."
