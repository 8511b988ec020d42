"""Why an order is stuck, which others are, and escalating one."""

from tango_core.fulfillment.models import (
    Escalated,
    FlaggedOrders,
    FlaggedQuery,
    FulfillmentStatus,
    NewEscalation,
    OneOrder,
    OrderStory,
    PaymentStatus,
)
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "get_order",
        "One order",
        "An order's lines and timeline, whether it is stuck and why, and the next step.",
        OneOrder,
        OrderStory,
        lambda shop, query: shop.order(query),
    ),
    Tool(
        "get_payment_status",
        "An order's payment",
        "Whether an order's payment is captured, authorized, pending, failed or refunded, with amounts.",
        OneOrder,
        PaymentStatus,
        lambda shop, query: shop.payment_status(query),
    ),
    Tool(
        "get_fulfillment_status",
        "An order's progress",
        "An order's stage, hours in it against the threshold, carrier, tracking and error reason.",
        OneOrder,
        FulfillmentStatus,
        lambda shop, query: shop.fulfillment_status(query),
    ),
    Tool(
        "list_flagged_orders",
        "Stuck orders",
        "Orders past a threshold or with a payment fault, ranked, with cause, money at risk and next step.",
        FlaggedQuery,
        FlaggedOrders,
        lambda shop, query: shop.flagged_orders(query),
    ),
    Tool(
        "create_escalation",
        "Escalate an order",
        "Record in Tango that one flagged order needs a person. Blocked if it is not flagged. Safe to retry.",
        NewEscalation,
        Escalated,
        lambda shop, query: shop.create_escalation(query),
        effect="adds",
    ),
]
