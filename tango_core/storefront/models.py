"""Arguments and answers for an assistant that faces shoppers. Its arguments are camelCase."""

from typing import Literal

from pydantic import Field

from tango_core.catalog.models import LAST_SOLD
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.replies import (
    MAX_ID_LENGTH,
    Category,
    Model,
    PagedQuery,
    PagedReply,
    Query,
    Reply,
    Text,
    Units,
    unless_none,
)
from tango_core.orders.models import MAX_QUANTITY

Availability = Literal["in_stock", "low_stock", "out_of_stock", "unknown"]


class SearchQuery(PagedQuery):
    query: Text | None = Field(None, description="Words in any order. Leave it out to browse.")
    category: Category = None
    max_price: float | None = Field(None, alias="maxPrice", ge=0)


class OneProduct(Query):
    product_id: str = Field(alias="productId", max_length=MAX_ID_LENGTH, description="From search_products.")


class ShopperOrder(OneProduct):
    quantity: Units = Field(ge=1 / MILLIONTHS, le=MAX_QUANTITY)
    idempotency_key: Text | None = Field(
        None, alias="idempotencyKey", description="The same one never orders twice."
    )


class ShownProduct(Model):
    product_id: str
    name: str
    price: float | None
    price_is_last_sold: bool | None = unless_none(LAST_SOLD)
    category: str
    description: str
    availability: Availability


class FoundProducts(PagedReply):
    products: list[ShownProduct]


class ProductAvailability(Reply):
    product_id: str
    name: str
    price: float | None
    price_is_last_sold: bool | None = unless_none(LAST_SOLD)
    status: Availability
    quantity: Units | None = Field(description="Null where stock is not tracked.")


class PlacedOrder(Reply):
    created: bool = Field(description="False for a repeated `idempotencyKey`.")
    order_id: str
    product_id: str
    name: str
    quantity: Units
    total_amount: float
    remaining_stock: Units | None
