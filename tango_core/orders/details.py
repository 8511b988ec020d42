"""One order as replies show it: who bought what, and how its total is made up."""

from datetime import date

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, products_by_id
from tango_core.domain.countries import country_name
from tango_core.domain.identity import customer_label
from tango_core.domain.money import from_micros, to_major
from tango_core.domain.pages import MAX_ROWS
from tango_core.domain.periods import day_from
from tango_core.orders.lines import AnyRow, SoldLine, paid_back, prices_include_tax, read_lines
from tango_core.orders.models import MAX_REFUNDS, FoundOrder, OrderLine, OrderRefund
from tango_core.orders.numbers import SHOWN_NUMBER
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, orders, refunds

# Leaves room in a reply for the rest of the order.
_LINES_BUDGET = 17_000


def found_order(
    snapshot: Snapshot, order_id: int, line_offset: int, budget: int = _LINES_BUDGET
) -> FoundOrder:
    connection = snapshot.connection
    named = select(orders, SHOWN_NUMBER, customers.c.key)
    named = named.outerjoin(customers, customers.c.id == orders.c.customer_id)
    row = connection.execute(named.where(orders.c.id == order_id)).one()
    lines = read_lines(connection, [order_id])[order_id]
    refunded = paid_back(connection.execute(select(refunds).where(refunds.c.order_id == order_id)).all())
    page = lines[line_offset:][: MAX_ROWS if snapshot.paged else None]
    return FoundOrder(
        id=row.shown_number,
        customer_name=customer_label(row.buyer_name, row.key),
        customer_id=row.key,
        email=snapshot.shown_email(row.email),
        country=country_name(row.country) if row.country else None,
        date=day_from(row.day),
        status=row.status,
        payment_status=row.payment_status or None,
        currency=row.currency,
        discount_amount=_amount(row, sum(line.row.discounts for line in lines)),
        discount_code=row.discount_code or None,
        shipping_amount=_amount(row, row.shipping),
        tax_amount=_amount(row, row.tax),
        prices_include_tax=prices_include_tax(row, lines) or None,
        adjustment_amount=_amount(row, row.adjustments) or None,
        total_amount=_amount(row, row.total),
        refunded_amount=to_major(sum(amount for _, amount in refunded), row.currency),
        refunds=[_refund(row, *each) for each in refunded[-MAX_REFUNDS:]] or None,
        line_count=len(lines),
        lines=snapshot.fitting(_lines(snapshot, row, page), budget),
    )


def _amount(order: AnyRow, minor: int) -> float | None:
    return to_major(minor, order.currency) if order.priced else None


def _refund(order: AnyRow, at: str, amount: int) -> OrderRefund:
    return OrderRefund(
        date=date.fromisoformat(at[:10]) if at else None, amount=to_major(amount, order.currency)
    )


def _lines(snapshot: Snapshot, order: AnyRow, lines: list[SoldLine]) -> list[OrderLine]:
    product_ids = snapshot.products.product_of_item.take([line.row.item_id for line in lines]).tolist()
    sold = products_by_id(snapshot, product_ids)
    return [_line(order, line, sold[number]) for line, number in zip(lines, product_ids, strict=True)]


def _line(order: AnyRow, line: SoldLine, product: ProductRow) -> OrderLine:
    row = line.row
    is_awaited = order.status == "pending" and row.ships and product.kind == "goods"
    return OrderLine(
        product_id=product.key,
        product_name=row.name or product.name,
        sku=row.sku,
        quantity=row.quantity,
        unit_price=from_micros(row.unit_price),
        line_total=None if row.unit_price is None else to_major(line.total(order.currency), order.currency),
        discount_amount=_amount(order, line.figures.discounts),
        paid_amount=_amount(order, line.paid),
        returned_quantity=line.returned or None,
        unshipped_quantity=(min(row.unshipped or 0, line.kept) or None) if is_awaited else None,
        added_on=line.added_on,
    )
