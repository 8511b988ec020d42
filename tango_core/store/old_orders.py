"""Brings orders that an earlier format stored in line with today's rules, as far as their facts allow."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, and_, or_, select, true, update

from tango_core.domain.emails import has_address
from tango_core.domain.identity import customer_key, email_key
from tango_core.domain.records import NEVER_PAID, SHIPPED_STAGES, TABLE, Buyer
from tango_core.store.bulk import chunks, fetch_rows, update_rows
from tango_core.store.customers import CustomerIds
from tango_core.store.documents import lookup_form, read_documents, rewrite_documents
from tango_core.store.duplicates import join_duplicates
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.order_story import Story
from tango_core.store.outlines import read_items
from tango_core.store.payment_methods import name_payment_methods
from tango_core.store.replaced_orders import bring_back_replaced
from tango_core.store.tables import customers, fulfilments, order_lines, orders, payments, refunds


def finish_upgrade(change: Change) -> None:
    bring_back_replaced(change)
    mend_orders(change)
    _name_customers(change)
    join_duplicates(change)


def _name_customers(change: Change) -> None:
    """An id or name with an at sign in it was taken for an email."""
    stored = select(orders.c.id, orders.c.buyer_name, orders.c.customer_id, customers.c.key).join_from(
        orders, customers, customers.c.id == orders.c.customer_id
    )
    rows = fetch_rows(
        change.connection, stored.where(orders.c.buyer_name.contains("@"), orders.c.email == "")
    )
    ids = CustomerIds(change.connection)
    for order_id, name, customer_id, key in rows:
        if key == email_key(name) and not has_address(name):
            ids.learn([key := customer_key(Buyer(name=name, known_by_name=True))])
            change.connection.execute(
                update(orders).where(orders.c.id == order_id).values(customer_id=ids.by_key[key])
            )
            change.customer_ids.update((customer_id, ids.by_key[key]))


def mend_orders(change: Change, order_ids: Collection[int] | None = None) -> None:
    """All, or those that an undo has brought back. Today's orders stay as they are."""
    chosen = true() if order_ids is None else among(orders.c.id, order_ids)
    _respell_lookups(change.connection, chosen)
    _void_the_unpaid(change.connection, chosen)
    _cancel_again(change.connection, chosen)
    _name_refunded_lines(change.connection, chosen)
    name_payment_methods(change.connection, chosen)


def _respell_lookups(connection: Connection, chosen: ColumnElement[bool]) -> None:
    may_differ = orders.c.lookup.startswith("0") | orders.c.lookup.endswith(".0")
    rows = fetch_rows(connection, select(orders.c.number, orders.c.id).where(chosen, may_differ))
    update_rows(connection, orders, ["lookup"], [(lookup_form(number), row_id) for number, row_id in rows])


def _void_the_unpaid(connection: Connection, chosen: ColumnElement[bool]) -> None:
    def has_payment(condition: ColumnElement[bool]) -> ColumnElement[bool]:
        return select(payments).where(payments.c.order_id == orders.c.id, condition).exists()

    shipped = select(fulfilments).where(
        fulfilments.c.order_id == orders.c.id, fulfilments.c.stage.in_(SHIPPED_STAGES)
    )
    not_captured = has_payment(
        and_(payments.c.position == 0, payments.c.status.in_(["authorized", "pending"]))
    )
    never_paid = or_(
        and_(orders.c.payment_status.in_(NEVER_PAID), ~shipped.exists()),
        and_(orders.c.platform == "stripe", orders.c.channel == "stripe", not_captured),
        and_(
            orders.c.platform == "stripe",
            orders.c.channel == "checkout",
            orders.c.payment_status == "pending",
        ),
        and_(
            orders.c.platform == "woocommerce",
            orders.c.status == "unknown",
            orders.c.payment_status == "",
            ~has_payment(payments.c.at != ""),
        ),
    )
    counted = orders.c.status.in_(["pending", "unknown"])
    connection.execute(update(orders).where(chosen, counted, never_paid).values(status="not_paid"))


def _cancel_again(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """A credit note with no line on its own day was a cancelled order with its refund."""
    lines = select(order_lines).where(order_lines.c.order_id == orders.c.id)
    later = select(refunds).where(refunds.c.order_id == orders.c.id, refunds.c.day > orders.c.day)
    is_left_over = (
        (orders.c.status == "credit_note")
        & later.exists()
        & ~lines.where((order_lines.c.units != 0) | (order_lines.c.unit_price == 0)).exists()
    )
    connection.execute(update(orders).where(chosen, is_left_over).values(status="cancelled"))


def _name_refunded_lines(connection: Connection, chosen: ColumnElement[bool]) -> None:
    spread = select(refunds).where(refunds.c.order_id == orders.c.id, refunds.c.itemised == 0).exists()
    is_refunded = and_(orders.c.platform.startswith(TABLE), orders.c.payment_status == "refunded")
    found = select(orders.c.id).where(chosen, orders.c.as_stated.is_(None), spread | is_refunded)
    items = read_items(connection)
    for chunk in chunks(connection.scalars(found).all()):
        mended = []
        for document in read_documents(connection, chunk).values():
            story = Story(document)
            story.itemise(items)
            order = story.order
            is_marked = order["platform"].startswith(TABLE) and order["payment_status"] == "refunded"
            if (
                is_marked
                and order["status"] != "credit_note"
                and not story.is_refunded_whole
                and (rest := order["total"] - story.refunded_later) > 0
            ):
                story.add_refund(rest, "", order["day"], True, items)
            if (new := story.document()) != document:
                mended.append(new)
        rewrite_documents(connection, mended)
