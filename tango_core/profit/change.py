"""Splits a change in profit into the change in sales and in each cost."""

from tango_core.domain.cost_rules import COST_LINES
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import MEASURES, PROFIT_LINES
from tango_core.profit.gaps import FOR_GAPS
from tango_core.profit.report import Profit
from tango_core.sales.change import Explained, periods_compared
from tango_core.sales.models.change import ChangeQuery, SalesChange
from tango_core.sales.query import totals_of
from tango_core.store.snapshot import Snapshot

_SIGNS = {
    "cost_of_goods": -1,
    "shipping": 1,
    "shipping_cost": -1,
    "fees": -1,
    "ad_spend": -1,
    "other_expenses": -1,
}


def explain_change(snapshot: Snapshot, query: ChangeQuery) -> SalesChange:
    """In net sales, or in one of the three profits."""
    period, elapsed, earlier = periods_compared(snapshot, query)
    if query.measure == "net_sales":
        return Explained(snapshot, query, period, elapsed, earlier).reply()
    form = Profit(snapshot, elapsed)
    # Rent runs on after the data stops, so both periods are cut to the days that are compared.
    explained = Explained(form.snapshot, query, elapsed, elapsed, earlier)
    totals = [totals_of(form.snapshot, side, FOR_GAPS) for side in explained.whole_sides]
    gaps = [form.gaps(*each) for each in zip(explained.whole_sides, totals, strict=True)]
    for its_totals, its_gaps in zip(totals, gaps, strict=True):
        if its_totals["stray_costs"]:
            raise BadRequest("One of the periods has costs and no sales data, so its profit is unknown.")
        if not its_totals["has_profit"]:
            why = its_gaps.next_step() if its_totals["lines_without_cost"] else "Some orders have no prices."
            raise BadRequest(f"Profit is unknown in one of the periods, so its change is too. {why}")

    reply = explained.reply()
    now, before = (totals_of(form.snapshot, side, FOR_GAPS) for side in explained.like.sides)
    for line in PROFIT_LINES[: PROFIT_LINES.index(query.measure)]:
        if sign := _SIGNS.get(line):
            name = "known_cost" if line == "cost_of_goods" else line
            setattr(reply.parts, line, snapshot.money(sign * (now[name] - before[name])))
    reply.current.profit, reply.previous.profit = (snapshot.money(each[query.measure]) for each in totals)
    if query.measure != "gross_profit":
        lacks, lacked = (each.missing for each in gaps)
        lines = [line for name, line in COST_LINES.items() if bool(lacks[name]) != bool(lacked[name])]
        uneven = [line for line in lines if getattr(reply.parts, line)]
        if uneven:
            reply.known_in_one_period = uneven
            names = ", ".join(MEASURES[line].title.lower() for line in uneven)
            reply.notes.insert(0, f"Known in only one of the periods, and so no real change: {names}.")
        reply.notes += [note for note in gaps[0].notes() if note not in reply.notes]
    return reply
