"""What the orders say of each item: its last sale and price, and what has left the shelf since a count."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date, datetime
from functools import cache
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, Table, case, func, literal_column, select

from tango_core.domain.assembled import SoldItem
from tango_core.domain.periods import day_from, day_number
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.domain.records import AT_AMAZON, SIMULATED, VOID_STATUSES, Item
from tango_core.domain.stock import Sale, local_time
from tango_core.store.bulk import Row, fetch_rows, next_id
from tango_core.store.ledger.rows import Selection, scan
from tango_core.store.links import read_links
from tango_core.store.tables import changes, items, order_lines, orders, refund_lines, refunds

# Time zones can put one moment this many days apart.
_ZONE_DAYS = 2
# An export's stock already allows for the simulated orders that come back with it.
_TAKES_STOCK = orders.c.status.not_in(VOID_STATUSES) & orders.c.platform.not_in(
    [SIMULATED, f"{SIMULATED}-order"]
)
_FROM_AMAZON = orders.c.location == literal_column(f"'{AT_AMAZON}'")


def sold_items(connection: Connection) -> list[SoldItem]:
    figures = np.zeros((6, next_id(connection, items)), np.int64)
    lines, priced_lines, last_day, last_price, last_seen, in_fractions = figures
    names = ["item", "price", "day", "quantity", "is_refund", "is_counted", "is_simulated", "is_converted"]
    for rows in scan(connection, Selection(), names, by_line=True):
        item, price, day, quantity = (rows[name] for name in names[:4])
        # A refund's line is a sale where it was given in exchange.
        is_sale = (rows.narrow("is_refund") == 0) | (quantity > 0)
        is_real = is_sale & (rows.narrow("is_simulated") == 0)
        np.add.at(lines, item[is_sale], 1)
        np.add.at(priced_lines, item[price > 0], 1)
        np.maximum.at(last_seen, item[is_real], day[is_real])
        in_fractions[item[is_real & (quantity % MILLIONTHS != 0)]] = 1

        paid = is_real & (price > 0) & (rows.narrow("is_counted") > rows.narrow("is_converted"))
        item, price, day = item[paid], price[paid], day[paid]
        day_before = last_day.copy()
        np.maximum.at(last_day, item, day)
        last_price[last_day > day_before] = 0
        on_last_day = day == last_day[item]
        np.maximum.at(last_price, item[on_last_day], price[on_last_day])
    by_item: list[list[Any]] = figures.T.tolist()
    return [
        SoldItem(row[0], Item._make((*row[1:6], bool(row[6]), *row[7:])), *by_item[row[0]])
        for row in fetch_rows(connection, select(items))
        if lines[row[0]]
    ]


def simulated_units(connection: Connection) -> dict[int, float]:
    """By item. No stock count knows of simulated orders, so they always come off it."""
    simulated = select(orders.c.id).where(orders.c.platform == SIMULATED)
    units = (
        select(order_lines.c.item_id, func.sum(order_lines.c.quantity))
        .where(order_lines.c.order_id.in_(simulated))
        .group_by(order_lines.c.item_id)
    )
    return {item: exact(quantity) for item, quantity in connection.execute(units)}


def sales_around(connection: Connection, counted_at: Collection[tuple[int, str]]) -> dict[int, list[Sale]]:
    """By item, those that may be later than one of its counts. Orders in any currency take stock."""
    sales: defaultdict[int, list[Sale]] = defaultdict(list)
    local = cache(lambda time: local_time(datetime.fromisoformat(time)))
    recorded = cache(lambda change_id: _recorded_at(connection, change_id))
    counted = {item for item, _ in counted_at}
    for query in _sales_queries({at for _, at in counted_at}):
        for item, day, change_id, location, placed_at, units in fetch_rows(connection, query):
            if item in counted:
                # Whatever its clock says, an order was placed before Tango stored it.
                at = min(local(placed_at), recorded(change_id))
                sales[item].append(Sale(day_from(day).isoformat(), at, units, bool(location)))
    return sales


def _sales_queries(counted_at: set[str]) -> Iterator[Select[*Row]]:
    if not counted_at:
        return
    days = {day_number(date.fromisoformat(at[:10])) for at in counted_at}
    near = sorted({day + shift for day in days for shift in range(-_ZONE_DAYS, _ZONE_DAYS + 1)})

    def summed(lines: Table, day: ColumnElement[Any], time: ColumnElement[Any]) -> Select[*Row]:
        """Order by order near a count. Further off, a day's orders with one UTC offset go together."""
        apart = case((day.in_(near), time), else_=func.substr(time, 20))
        return (
            select(
                lines.c.item_id,
                day,
                orders.c.change_id,
                _FROM_AMAZON,
                func.max(time),
                func.sum(lines.c.units),
            )
            .join_from(orders, lines, lines.c.order_id == orders.c.id)
            .where(day >= near[0], lines.c.units > 0, _TAKES_STOCK)
            .group_by(lines.c.item_id, day, orders.c.change_id, _FROM_AMAZON, apart)
        )

    yield summed(order_lines, orders.c.day, orders.c.placed_at)
    exchanged_at = func.coalesce(func.nullif(refunds.c.at, ""), orders.c.placed_at)
    its_refund = (refunds.c.order_id == orders.c.id) & (refunds.c.position == refund_lines.c.refund)
    yield summed(refund_lines, refunds.c.day, exchanged_at).join(refunds, its_refund)


def _recorded_at(connection: Connection, change_id: int) -> str:
    """A sync's orders are as old as its count, which holds even those that came in while it ran."""
    stored_at = connection.execute(select(changes.c.at).where(changes.c.id == change_id)).scalar_one()
    counted = [link.counted_at for link in read_links(connection) if link.change_id == change_id]
    return min([local_time(datetime.fromisoformat(stored_at)), *filter(None, counted)])
