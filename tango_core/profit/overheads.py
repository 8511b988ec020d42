"""The costs of no order in the periods that a question is about, with monthly rules spread by day."""

from collections.abc import Iterator
from copy import copy
from datetime import date

import numpy as np

from tango_core.domain.cost_rules import COST_LINES, CostRule, in_force
from tango_core.domain.money import digits, nearest
from tango_core.domain.periods import Period, day_number
from tango_core.domain.text import fold
from tango_core.sales.query import Overheads, read_overheads
from tango_core.store.arrays import Columns
from tango_core.store.snapshot import Snapshot


def with_overheads(snapshot: Snapshot, period: Period) -> tuple[Snapshot, Overheads]:
    """A snapshot whose sums include them, and whose calendar has their days."""
    stored = read_overheads(snapshot.connection)
    parts = [stored.columns, *_by_rule(snapshot, stored, _days_with_rules(snapshot, stored, period))]
    names = {name for part in parts for name in part}
    wider, extent = copy(snapshot), snapshot.extent
    wider.overheads = columns = {
        name: np.concatenate([part.get(name, np.zeros_like(part["day"])) for part in parts]) for name in names
    }
    near = days_near_sales(snapshot)
    is_stray = (columns["day"] < day_number(near.start)) | (columns["day"] >= day_number(near.end))
    columns["stray_costs"] = is_stray * sum(columns[line] for line in COST_LINES.values())
    if len(columns["day"]):
        first, last = int(columns["day"].min()), int(columns["day"].max())
        wider.extent = extent._replace(
            first_day=min(first, extent.first_day or first), last_day=max(last, extent.last_day or last)
        )
    return wider, stored


def days_near_sales(snapshot: Snapshot) -> Period:
    """With the month before and the month after, since bills come early or late."""
    if not snapshot.order_days:
        return Period()
    months = np.array([snapshot.order_days[0], snapshot.latest_day], "M8[M]") + np.array([-1, 2])
    return Period(*months.astype("M8[D]").tolist())


def _gives_way_in(stored: Overheads, rule: CostRule) -> list[str]:
    """The months in which an imported cost takes the place of a monthly rule."""
    is_the_whole_line = not rule.name and rule.category in ("ads", "shipping")
    return stored.months.get(rule.category if is_the_whole_line else f"{rule.category}/{fold(rule.name)}", [])


def _days_with_rules(snapshot: Snapshot, stored: Overheads, period: Period) -> range:
    """Rent for months whose sales are unknown would pass for a loss. An open end stops with the data."""
    known = stored.columns["day"].tolist()[:: max(len(stored.columns["day"]) - 1, 1)]
    if snapshot.order_days:
        known = [day_number(snapshot.order_days[0]), day_number(snapshot.latest_day)]
    if not known:
        return range(0)
    first, end = known[0], known[-1] + 1
    months = np.array([first, end - 1], "M8[D]").astype("M8[M]") + np.array([0, 1])
    month_start, month_end = months.astype("M8[D]").astype(int).tolist()
    today = day_number(snapshot.today)
    return range(
        first if period.start == date.min else month_start,
        end if period.end == date.max else max(min(month_end, today + 1), end),
    )


def _by_rule(snapshot: Snapshot, stored: Overheads, days: range) -> Iterator[Columns]:
    for rule, period in in_force(stored.rules):
        if not rule.per_month:
            continue
        day = np.arange(max(days.start, day_number(period.start)), min(days.stop, day_number(period.end)))
        month = day.astype("M8[D]").astype("M8[M]")
        start, end = ((month + later).astype("M8[D]").astype(np.int64) for later in (0, 1))
        whole = round(rule.per_month * 10 ** digits(snapshot.currency))
        # What is due by each day's end, so that a month adds up exactly.
        before, after = (nearest(whole * (day + over - start) / (end - start)) for over in (0, 1))
        amount = (after - before).astype(np.int64)
        if replaced := _gives_way_in(stored, rule):
            amount *= ~np.isin(month, np.array(replaced, "M8[M]"))
        line, channel = COST_LINES[rule.category], stored.channels[stored.rules.index(rule)]
        yield {"day": day, "channel": np.full_like(day, channel), line: amount, f"estimated_{line}": amount}
