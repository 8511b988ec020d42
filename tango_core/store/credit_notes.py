"""Ties a credit note with a number of its own to the order that has already given that money back."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from sqlalchemy import Connection, func, select

from tango_core.domain.outlines import Outline, names_a_refund, same_person
from tango_core.domain.payments import STRIPE
from tango_core.domain.records import COUNTED_STATUSES, TABLE_RETURNS, Item
from tango_core.store.documents import Document
from tango_core.store.order_story import Story
from tango_core.store.outlines import read_outlines
from tango_core.store.tables import orders, refunds

_WITHIN_DAYS = 90


def orders_credited(
    connection: Connection, items: Mapping[int, Item], joined: Container[int]
) -> dict[int, int]:
    """By the note's id: a cancelled order of its amount, or an order or payment with such a refund."""
    status = func.coalesce(orders.c.stated_status, orders.c.status)
    in_turn = select(orders.c.id).order_by(orders.c.day, orders.c.number)
    notes = in_turn.where(orders.c.platform == TABLE_RETURNS, status == "credit_note")
    gave_back = (status == "cancelled") | status.in_(COUNTED_STATUSES) & orders.c.id.in_(
        select(refunds.c.order_id)
    )
    if not (note_ids := [each for each in connection.scalars(notes).all() if each not in joined]):
        return {}
    waiting: defaultdict[tuple[str, int], list[tuple[Document, Outline]]] = defaultdict(list)
    for document, sale in read_outlines(
        connection, connection.scalars(in_turn.where(gave_back)).all(), items
    ):
        for amount in _given_back(document):
            waiting[sale.currency, amount].append((document, sale))
    credited = {}
    for _, note in read_outlines(connection, note_ids if waiting else [], items):
        alike = waiting[note.currency, -(note.total or 0)]
        if found := next((each for each in alike if _credits(connection, note, *each)), None):
            alike.remove(found)
            credited[note.id] = found[1].id
    return credited


def _given_back(order: Document) -> list[int]:
    """Each refund, with the lines that came back on one day as one."""
    if order.value("status") == "cancelled":
        return [order.value("total")]
    amounts: Counter[tuple[bool, int]] = Counter()
    for position, each in enumerate(Story(order).events):
        amounts[bool(each.line), each.refund["day"] if each.line else position] += each.refund["amount"]
    return list(amounts.values())


def _credits(connection: Connection, note: Outline, order: Document, sale: Outline) -> bool:
    if not 0 <= (note.day - sale.day).days <= _WITHIN_DAYS:
        return False
    if not (sale.platform == STRIPE or note.shares_goods_with(sale) or names_a_refund(note)):
        return False
    person = same_person(note.person, sale.person)
    if re.sub(r"\D", "", note.number) == re.sub(r"\D", "", sale.number) != "":
        return person is not False
    # Whoever cancelled and ordered the same again is returning the second order.
    again = select(orders.c.id).filter_by(customer_id=order.value("customer_id"), total=sale.total)
    again = again.where(orders.c.status.in_(COUNTED_STATUSES))
    return bool(person) and not (order.value("status") == "cancelled" and connection.scalar(again.limit(1)))
