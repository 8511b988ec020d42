"""The costs that belong to no order, by day and channel. They are kept as a block of their own."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, func, select

from tango_core.domain.ad_spend import AD_PLATFORMS
from tango_core.domain.cost_rules import COST_LINES, CostRule
from tango_core.domain.money import at_rate
from tango_core.domain.periods import day_from
from tango_core.domain.rates import Rates
from tango_core.domain.records import TABLE
from tango_core.domain.text import fold
from tango_core.store.arrays import Columns
from tango_core.store.bulk import Row, fetch_rows, insert_rows
from tango_core.store.ledger.labels import label_numbers
from tango_core.store.ledger.tables import ledger_columns
from tango_core.store.paid_costs import COUNTS, daily_ad_spend
from tango_core.store.tables import costs

# No row of `ledger_blocks` has it, so no scan meets it.
_IS_OWN = ledger_columns.c.block == 0
_READ = select(ledger_columns.c.name, ledger_columns.c.data).where(_IS_OWN)
# The last is the part of the others that names an order which the shop lacks.
_AMOUNTS = (*COST_LINES.values(), "of_unknown_orders")


class Overheads(NamedTuple):
    # `day`, `channel`, and the amounts.
    columns: Columns
    rules: list[CostRule]
    # The label of each rule's channel.
    channels: list[int]
    # The months, as `2026-03`, that have a cost: by category, and by category and name, as `other/rent`.
    # A marketplace's bill for fees or postage says nothing of other channels', and is in none.
    months: dict[str, list[str]]
    # The categories of which some order has a cost.
    on_orders: list[str]
    # The last day of each ad platform's exports.
    last_days: dict[str, int]
    without_rate: list[str]


def read_overheads(connection: Connection) -> Overheads:
    stored: dict[str, bytes] = dict(fetch_rows(connection, _READ))
    amounts = np.frombuffer(stored.get("amounts", b""), "<i8").reshape(2 + len(_AMOUNTS), -1)
    rules, *rest = json.loads(stored["about"]) if stored else ([], [], {}, [], {}, [])
    columns = dict(zip(("day", "channel", *_AMOUNTS), amounts, strict=True))
    return Overheads(columns, [CostRule(*each) for each in rules], *rest)


def store_overheads(connection: Connection, rates: Rates, rules: Sequence[CostRule]) -> None:
    sums, months = defaultdict[tuple[int, str], Counter[str]](Counter), defaultdict[str, set[str]](set)
    last_days: dict[str, int] = {}
    for platform, category, name, channel, currency, day, names_an_order, amount in _listed(connection):
        if factor := rates.per_minor(currency, day_from(day)):
            amount = at_rate(amount, factor)
            sums[day, channel].update({COST_LINES[category]: amount, _AMOUNTS[-1]: amount * names_an_order})
            month = str(day_from(day))[:7]
            months[f"{category}/{fold(name) or platform}"].add(month)
            if category == "ads" or ((name or platform == TABLE) and not names_an_order):
                months[category].add(month)
            if platform in AD_PLATFORMS:
                last_days[platform] = max(last_days.get(platform, 0), day)
    channels = label_numbers(connection, "channel", [channel for _, channel in sums])
    rows = [
        (day, channel, *map(amounts.__getitem__, _AMOUNTS))
        for ((day, _), amounts), channel in zip(sums.items(), channels, strict=True)
    ]
    days = select(costs.c.currency, costs.c.day).where(costs.c.currency != rates.currency).distinct()
    about = Overheads(
        {},
        list(rules),
        label_numbers(connection, "channel", [x.channel * (x.per_month is not None) for x in rules]).tolist(),
        {name: sorted(some) for name, some in months.items()},
        sorted(connection.scalars(select(costs.c.category).where(costs.c.order_id > 0).distinct())),
        last_days,
        sorted({code for code, day in fetch_rows(connection, days) if not rates.of(code, day_from(day))}),
    )
    connection.execute(delete(ledger_columns).where(_IS_OWN))
    stored = {"amounts": np.array(sorted(rows), "<i8").T.tobytes(), "about": json.dumps(about[1:]).encode()}
    insert_rows(connection, ledger_columns, [(0, name, "", 1, data) for name, data in stored.items()])


def _listed(connection: Connection) -> Iterator[Row]:
    alike = [costs.c[name] for name in ("platform", "category", "name", "channel", "currency", "day")]
    apart = (costs.c.order_id == 0) & (costs.c.category != "refunds") & costs.c.platform.not_in(AD_PLATFORMS)
    for names_an_order, chosen in enumerate((costs.c.lookup == "", costs.c.lookup != "")):
        summed = select(*alike, func.sum(costs.c.amount)).where(apart, chosen, COUNTS).group_by(*alike)
        yield from ((*row[:-1], names_an_order, int(row[-1])) for row in fetch_rows(connection, summed))
    for platform, currency, _, day, amount in daily_ad_spend(connection):
        yield platform, "ads", "", "", currency, day, 0, amount
