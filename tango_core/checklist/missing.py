"""The checklist: whatever is missing and changes an answer, by the sales that it concerns."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from tango_core.accounts.coded import Flags
from tango_core.checklist.models import Checklist, Missing, Progress
from tango_core.checklist.product_facts import Part, ProductFacts
from tango_core.domain.advice import SET_COST
from tango_core.domain.calendar import named_period
from tango_core.domain.cost_rules import COST_LINES
from tango_core.domain.periods import Period, day_from, day_number
from tango_core.domain.replies import Dates
from tango_core.profit.gaps import COST_WORDS
from tango_core.profit.models import ProfitQuery
from tango_core.profit.report import Profit, profit_report
from tango_core.sales.caveats import NO_ORDERS, left_out_notes
from tango_core.sales.query import Selection, totals_of
from tango_core.store.snapshot import Snapshot

# In their order where they concern the same sales.
_OTHER_COSTS: dict[Literal["fees", "shipping", "ads", "other"], str] = {
    "fees": "Payment and marketplace fees",
    "shipping": "What you pay to send orders",
    "ads": "What you spend on advertising",
    "other": "Rent and other expenses",
}


def checklist(snapshot: Snapshot) -> Checklist:
    """Over the data's latest 12 months, so that what stopped selling long ago does not lead."""
    period, _ = named_period("last_12_months", snapshot.latest_day)
    if snapshot.order_days is None:
        return Checklist(
            **snapshot.header([NO_ORDERS]),
            period=Dates.of(period),
            complete=False,
            progress=[],
            costs_are_estimated=False,
            missing=[],
        )
    products = ProductFacts(snapshot, period)
    costs = products.costs()
    parts = [costs, products.stock(), products.lead_times(), *_other_costs(snapshot, period)]
    missing = sorted((each for part in parts for each in part.missing), key=lambda each: -(each.sales or 0))
    return Checklist(
        **snapshot.header(_notes(snapshot, period, has_costs=not costs.missing)),
        period=Dates.of(period),
        complete=not missing,
        progress=[part.progress for part in parts],
        costs_are_estimated=products.costs_are_estimated,
        missing=missing,
    )


def _other_costs(snapshot: Snapshot, period: Period) -> Iterator[Part]:
    coverage = profit_report(snapshot, ProfitQuery(start=period.start, end=period.end)).cost_coverage
    covered = Profit(snapshot, period).months.covered
    for category, name in _OTHER_COSTS.items():
        line, words = getattr(coverage, COST_LINES[category]), COST_WORDS[category]
        known = None if line.missing_percent is None else round(100 - line.missing_percent, 1)
        gap = Missing(
            fact=category,
            name=name,
            sales=line.missing_sales,
            consequence=f"Profit is shown before {words}, so it may be too high.",
            rule=category,
            days=_days_without(snapshot, covered[category]),
        )
        progress = Progress(fact=category, known_percent=known, is_complete=not line.missing_sales)
        yield Part(progress, [gap] if line.missing_sales else [])


def _days_without(snapshot: Snapshot, covered: Flags) -> list[Dates]:
    """A rule for all days would add to what is there. The last ends with its month, as bills may follow."""
    if not (covered.any() and snapshot.order_days):
        return []
    first, last = day_number(snapshot.order_days[0].replace(day=1)), day_number(snapshot.latest_day)
    edges = np.flatnonzero(np.diff(~covered[first : last + 1], prepend=False, append=False)) + first
    month_end = (np.datetime64(snapshot.latest_day, "M") + 1).astype("M8[D]").item()
    return [
        Dates(start=day_from(start), end=month_end if end > last else day_from(end))
        for start, end in edges.reshape(-1, 2).tolist()
    ]


def _notes(snapshot: Snapshot, period: Period, has_costs: bool) -> Iterator[str]:
    yield from left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced)
    if has_costs:
        earlier = totals_of(snapshot, Selection(Period(end=period.start)), ["lines_without_cost"])
        if earlier["lines_without_cost"]:
            yield (
                f"Some goods that sold only before {period.start} have no cost, so profit is unknown for "
                f"those days. A rule for goods estimates them: {SET_COST}."
            )
