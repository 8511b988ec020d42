"""Gives the orders of an earlier format their payment method."""

from collections import defaultdict
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, select, update

from tango_core.domain.payment_methods import paid_by
from tango_core.store.bulk import chunks, fetch_rows
from tango_core.store.expressions import among
from tango_core.store.tables import orders, payments


def name_payment_methods(connection: Connection, chosen: ColumnElement[bool]) -> None:
    unnamed = chosen & (orders.c.payment_method == "")
    connection.execute(
        update(orders).where(unnamed, orders.c.platform == "stripe").values(payment_method="Stripe")
    )
    stored = select(orders.c.id, payments.c.status, payments.c.method).join_from(orders, payments)
    stored = stored.where(unnamed, payments.c.method != "")
    by_label = defaultdict(list)
    rows = fetch_rows(connection, stored.order_by(orders.c.id, payments.c.position))
    for order_id, own in groupby(rows, lambda row: row[0]):
        by_label[paid_by([row[1:] for row in own])].append(order_id)
    for label, order_ids in by_label.items():
        for chunk in chunks(order_ids):
            connection.execute(update(orders).where(among(orders.c.id, chunk)).values(payment_method=label))
