"""An order's amounts in words, for the command line and the dashboard."""

from collections.abc import Callable, Iterator

from tango_core.domain.quantities import quantity_text
from tango_core.fulfillment.models import Flag, FlaggedOrders
from tango_core.orders.models import FoundOrder, OrderLine


def charges(order: FoundOrder) -> Iterator[tuple[str, float]]:
    """What the total is made of, and what went back."""
    if order.total_amount is not None:
        if order.discount_amount or order.discount_code:
            code = f" ({order.discount_code})" if order.discount_code else ""
            yield f"Discount{code}", order.discount_amount or 0
        yield "Shipping", order.shipping_amount or 0
        yield "Tax (in the prices)" if order.prices_include_tax else "Tax", order.tax_amount or 0
        if order.adjustment_amount:
            yield "Adjustments", order.adjustment_amount
        yield "Total", order.total_amount
    if order.refunded_amount:
        yield "Refunded" if order.refunded_amount > 0 else "Charged later", abs(order.refunded_amount)


def line_remark(line: OrderLine) -> str:
    remarks = []
    if line.added_on:
        remarks.append(f"on {line.added_on}")
    if line.returned_quantity:
        remarks.append(f"{quantity_text(line.returned_quantity)} returned")
    if line.unshipped_quantity:
        remarks.append(f"{quantity_text(line.unshipped_quantity)} to ship")
    return ", ".join(remarks)


def at_risk(flagged: Flag | FlaggedOrders, money: Callable[[float | None], str]) -> str:
    amount = money(flagged.money_at_risk)
    return f"up to {amount}" if flagged.at_risk_is_ceiling else amount
