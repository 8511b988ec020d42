"""What was paid, from the stored costs: for each order, and for each day of advertising."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, or_, select, tuple_

from tango_core.accounts.coded import Coded, Numbers
from tango_core.domain.ad_spend import AD_PLATFORMS, Spent, by_day
from tango_core.domain.cost_rules import COST_LINES
from tango_core.domain.money import at_rate
from tango_core.domain.periods import day_from
from tango_core.domain.rates import Rates
from tango_core.domain.records import DISPUTES, TABLE
from tango_core.store.arrays import Columns
from tango_core.store.bulk import Row, fetch_rows
from tango_core.store.tables import costs


def _is_for_the_sale(cost: Any) -> ColumnElement[bool]:
    return ~or_(cost.amount < 0, *map(cost.description.startswith, (*DISPUTES, "refund")))


def _is_listed_elsewhere() -> ColumnElement[bool]:
    """A synced fee gives way to its processor's file, and a shop's note of one to the processor's sync."""
    own, other = costs.c, costs.alias().c
    is_nearer = (other.source_id == "") | ((other.file == other.platform) & (own.file != own.platform))
    for_its_order = select(other.id).where(
        *(other[name] == own[name] for name in ("order_id", "platform", "category")),
        (_is_for_the_sale(own) & _is_for_the_sale(other)) | (other.amount == own.amount),
        is_nearer,
    )
    apart = select(other.platform, other.currency, other.amount, other.day).where(
        other.order_id == 0, other.source_id == ""
    )
    # A file's days may be another time zone's.
    alike = (tuple_(own.platform, own.currency, own.amount, own.day + days).in_(apart) for days in (-1, 0, 1))
    return ((own.order_id > 0) & for_its_order.exists()) | ((own.order_id == 0) & or_(*alike))


COUNTS = (costs.c.source_id == "") | ~_is_listed_elsewhere()


def paid_for_orders(
    connection: Connection, rates: Rates, order_ids: Numbers, factors: NDArray[Any], currencies: Coded[str]
) -> Columns:
    """For each of those orders and each line of costs: its amount, and whether it has one."""
    names = "order_id", "category", "platform", "day", "currency", "amount", "description"
    listed = select(*(costs.c[name] for name in names)).where(
        costs.c.order_id.between(int(order_ids[0]), int(order_ids[-1])), costs.c.category != "refunds", COUNTS
    )
    rows = _each_once(fetch_rows(connection, listed))
    paid = {
        f"{fact}_{line}": np.zeros_like(order_ids) for fact in ("own", "has") for line in COST_LINES.values()
    }
    places = np.searchsorted(order_ids, [row[0] for row in rows]).tolist()
    for at, (_, category, _, day, currency, amount, about) in zip(places, rows, strict=True):
        factor = factors[at] if currency == currencies[at] else rates.per_minor(currency, day_from(day))
        # An order that is left out for want of a rate takes its costs with it.
        if factor and factors[at]:
            paid[f"own_{COST_LINES[category]}"][at] += at_rate(amount, factor)
            # A credit or a dispute's fee does not say what the sale itself was charged.
            paid[f"has_{COST_LINES[category]}"][at] |= amount >= 0 and not about.startswith(DISPUTES)
    return paid


def daily_ad_spend(connection: Connection) -> Iterator[tuple[str, str, str, int, int]]:
    """Platform, currency, campaign, day and amount."""
    names = "platform", "currency", "description", *Spent._fields[1:]
    listed = select(*(costs.c[name] for name in names)).where(costs.c.platform.in_(AD_PLATFORMS))
    accounts = defaultdict(list)
    for platform, currency, *spent in fetch_rows(connection, listed.order_by(costs.c.id.desc())):
        accounts[platform, currency].append(Spent(*spent))
    return ((*account, *each) for account, stated in sorted(accounts.items()) for each in by_day(stated))


def _each_once(rows: Sequence[Row]) -> Sequence[Row]:
    """A table may repeat what a statement charged an order, row by row or as one sum."""
    typed, stated = Counter[Row](), Counter[Row]()
    if any(row[2] == TABLE for row in rows):
        for order_id, category, platform, _, currency, amount, _ in rows:
            (typed if platform == TABLE else stated)[order_id, category, currency] += amount
    repeated = {key for key, amount in typed.items() if stated.get(key) == amount}
    return [row for row in rows if row[2] != TABLE or (*row[:2], row[4]) not in repeated]
