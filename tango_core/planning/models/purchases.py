"""Arguments and answers of the questions and changes about purchase orders."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.purchases import PurchaseStatus
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.records import MAX_UNITS
from tango_core.domain.replies import (
    ANY_SPELLING,
    Day,
    Model,
    PagedQuery,
    PagedReply,
    ProductName,
    Query,
    Reply,
    Text,
    Units,
    unless_none,
)
from tango_core.planning.models.plan import Policy

MAX_LINES = 5_000
DocumentFormat = Literal["csv", "html"]


class NamedUnits(Query):
    sku: ProductName
    quantity: Units = Field(ge=1 / MILLIONTHS, le=MAX_UNITS)


class WantedLine(NamedUnits):
    unit_cost: float | None = Field(None, ge=0, lt=MAX_AMOUNT)


class NewPurchase(Policy):
    supplier: Text | None = Field(None, description="Default: that of the lines' products.")
    lines: list[WantedLine] | None = Field(
        None,
        min_length=1,
        max_length=MAX_LINES,
        description="Default: the supplier's lines in plan_purchases.",
    )
    expected_on: Day | None = Field(None, description="YYYY-MM-DD. Default: today plus the lead time.")
    note: str | None = Field(None, max_length=1_000, description="For the supplier.")
    reference: Text | None = Field(None, description="Your own. The same one never orders twice.")


class NewDelivery(Query):
    purchase_order_id: Text = Field(description="Such as PO-0001.")
    lines: list[NamedUnits] | None = Field(
        None,
        min_length=1,
        max_length=MAX_LINES,
        description="What arrived. Default: all that is outstanding.",
    )
    reference: Text | None = Field(None, description="Such as the delivery note's number. Each counts once.")
    freight: float | None = Field(None, ge=0, lt=MAX_AMOUNT, description="Spread over these units' cost.")
    duty: float | None = Field(None, ge=0, lt=MAX_AMOUNT)
    already_counted: bool = Field(False, description="The latest stock count includes these units.")
    cancel_rest: bool = Field(False, description="No more will come. Without `lines`, nothing arrived.")


class PurchaseQuery(PagedQuery):
    purchase_order_id: Text | None = Field(None, description="Gives that order with its lines.")
    supplier: Text | None = None
    status: Annotated[Literal["open", "received", "closed"] | None, ANY_SPELLING] = Field(
        None, description="`open` includes partly received."
    )
    export: Annotated[DocumentFormat | None, ANY_SPELLING] = Field(
        None, description="That order, for the supplier."
    )


class OrderedLine(Model):
    product_id: str
    product_name: str
    sku: str
    quantity: Units
    received: Units
    outstanding: Units
    unit_cost: float | None
    cost: float | None


class PurchaseOrder(Model):
    id: str
    supplier: str | None
    status: PurchaseStatus
    created_on: date
    expected_on: date
    overdue: bool
    reference: str | None
    note: str | None
    currency: str
    line_count: int
    units: Units
    outstanding_units: Units
    cost: float | None = Field(description="Of the lines that have a cost.")
    lines: list[OrderedLine] | None = unless_none("Left out in a list of several orders.")


class PurchaseOrders(PagedReply):
    """For one order, the paging is of its lines."""

    purchase_orders: list[PurchaseOrder]
    document: str | None = unless_none()


class Purchased(Reply):
    created: bool = Field(description="False for a repeated call.")
    change_id: int | None
    purchase_order: PurchaseOrder


class Received(Reply):
    recorded: bool = Field(description="False for a repeated call.")
    change_id: int | None
    units_received: Units
    purchase_order: PurchaseOrder
