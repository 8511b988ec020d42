"""Arguments and answers of the questions about single orders."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.records import OrderStatus
from tango_core.domain.replies import (
    ANY_SPELLING,
    MAX_ID_LENGTH,
    Dates,
    Model,
    PagedQuery,
    PagedReply,
    PeriodQuery,
    Query,
    Reply,
    Text,
    Units,
    unless_none,
)
from tango_core.sales.models.report import Where

MAX_ITEMS = 200
MAX_QUANTITY = 1_000_000
MAX_REFUNDS = 20


class OrderQuery(PagedQuery, PeriodQuery):
    order_id: Text | None = Field(None, description="A whole order number, with or without '#'.")
    customer_name: Text | None = Field(None, description="Part of a name, or a whole customer id or email.")
    status: Annotated[OrderStatus | None, ANY_SPELLING] = None
    sku: Text | None = Field(None, description="Orders with this SKU, product id or product name.")
    where: Where = None
    line_offset: int = Field(0, ge=0, le=10**9, description="Lines to skip, for a very long order.")


class OrderFilters(Dates):
    order_id: str | None
    customer_name: str | None
    status: str | None
    sku: str | None


class OrderLine(Model):
    product_id: str
    product_name: str
    sku: str
    quantity: Units
    unit_price: float | None = Field(description="As sold.")
    line_total: float | None = Field(description="Quantity times price, before discounts.")
    discount_amount: float | None = Field(description="With its share of the order's.")
    paid_amount: float | None = Field(description="As charged: after discounts, without tax or refunds.")
    returned_quantity: Units | None = unless_none()
    unshipped_quantity: Units | None = unless_none("Where the source says that some has yet to ship.")
    added_on: datetime.date | None = unless_none("For a later return or exchange, which is in `refunds`.")


class OrderRefund(Model):
    date: datetime.date | None = Field(description="Null where the source gives none.")
    amount: float = Field(description="Negative where an exchange cost more.")


class FoundOrder(Model):
    id: str
    customer_name: str
    customer_id: str | None
    email: str | None = unless_none()
    country: str | None
    date: datetime.date
    status: OrderStatus
    payment_status: str | None
    currency: str
    discount_amount: float | None
    discount_code: str | None
    shipping_amount: float | None
    tax_amount: float | None
    prices_include_tax: bool | None = unless_none("Discounts, shipping and paid amounts never do.")
    adjustment_amount: float | None = unless_none("What else is in the total, such as duties.")
    total_amount: float | None = Field(description="As charged, before refunds.")
    refunded_amount: float
    refunds: list[OrderRefund] | None = unless_none(f"The latest {MAX_REFUNDS}.")
    line_count: int
    lines: list[OrderLine]


class FoundOrders(PagedReply):
    limit: int | None
    filters: OrderFilters
    orders: list[FoundOrder]


class OrderSearch(PagedQuery, PeriodQuery):
    search: Text | None = Field(None, description="Part of a number or a name, or a customer's id or email.")
    status: OrderStatus | None = None
    customer_id: str | None = None
    where: Where = None


class OrderSummary(Model):
    id: str
    full_id: str = Field(description="With its platform, so that it names no other order.")
    placed_at: str
    customer_name: str
    country: str | None
    status: OrderStatus
    payment_status: str | None
    currency: str
    total_amount: float | None


class OrderSummaries(PagedReply):
    orders: list[OrderSummary]


class WantedItem(Query):
    product_id: str = Field(max_length=MAX_ID_LENGTH, description="An `id` from list_all_products.")
    quantity: Units = Field(ge=1 / MILLIONTHS, le=MAX_QUANTITY)


class PlacementQuery(Query):
    customer_name: Text
    items: list[WantedItem] = Field(min_length=1, max_length=MAX_ITEMS)


class ReceiptItem(Model):
    product_id: str
    quantity: Units


class Receipt(Model):
    id: str
    customer_name: str
    items: list[ReceiptItem]
    total_amount: float
    status: Literal["pending"]
    date: datetime.date


class StockLevel(Model):
    product_id: str
    product_name: str
    new_stock: Units | None


class StockOutMove(Model):
    product_id: str
    runs_out_on: datetime.date | None = Field(description="Null if stock lasts over a year.")
    runs_out_on_with_order: datetime.date | None


class Placement(Reply):
    success: Literal[True]
    persisted: bool = Field(description="False in a real shop, where nothing is stored.")
    receipt: Receipt
    updated_stock_levels: list[StockLevel]
    stock_outs: list[StockOutMove] | None = unless_none("In a real shop, for goods whose stock is known.")
