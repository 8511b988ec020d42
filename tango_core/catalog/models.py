"""Arguments and answers of the questions about products and their stock."""

from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.records import ProductKind, ProductStatus
from tango_core.domain.replies import (
    Category,
    CategoryFilter,
    Model,
    PagedQuery,
    PagedReply,
    Query,
    Reply,
    Text,
    Units,
    unless_none,
)

LOW_STOCK = 5
LAST_SOLD = "No price is listed, so this is the last one that it sold at."
AT_AMAZON = "The part of the stock that Amazon holds."
MAX_THRESHOLD = 10**9
Threshold = Annotated[int, Field(ge=1, le=MAX_THRESHOLD, description="Stock at or below this is low.")]


class ProductQuery(PagedQuery):
    category: Category = None
    min_price: float | None = Field(None, ge=0, description="Lowest price, included.")
    max_price: float | None = Field(None, ge=0, description="Highest price, included.")
    search: Text | None = Field(None, description="Words in any order, case and accents ignored.")
    include_unlisted: bool = Field(False, description="Also products seen only on past orders.")


class ProductFilters(CategoryFilter):
    min_price: float | None
    max_price: float | None
    search: str | None


class CatalogueProduct(Model):
    id: str
    name: str
    sku: str
    price: float | None
    price_is_last_sold: bool | None = unless_none(LAST_SOLD)
    inventory_count: Units | None = Field(description="Null where stock is unknown or not tracked.")
    stock_at_amazon: Units | None = unless_none(AT_AMAZON)
    category: str
    tags: list[str]
    description: str
    status: ProductStatus | Literal["unlisted"] | None = unless_none("Left out when active.")
    kind: ProductKind | None = unless_none("Left out for goods.")


class ProductList(PagedReply):
    filters: ProductFilters
    products: list[CatalogueProduct]


class AlertQuery(PagedQuery):
    threshold: Threshold = LOW_STOCK
    category: Category = None


class Alert(Model):
    product_id: str
    product_name: str
    sku: str
    current_stock: Units
    units_last90_days: Units = Field(description="Sold. Those that sell come first.")
    severity: Literal["low", "critical"]


class Alerts(PagedReply):
    filters: CategoryFilter
    threshold_used: int
    alert_count: int
    critical_count: int
    stock_as_of: str | None
    alerts: list[Alert]


class CopyQuery(Query):
    sku: Text = Field(description="A SKU in any case, or a product id.")


class Wording(Model):
    headline: str
    short_description: str
    long_description: str
    bullet_points: list[str]


class ProductCopy(Reply):
    sku: str
    product_id: str
    wording: Wording = Field(alias="copy")
    seo_tags: list[str]
    seo_title: str
    meta_description: str


class LikelyPair(Model):
    products: list[str] = Field(description="Each one's SKU or, where that is shared, its id.")
    names: list[str]
    reason: str


class LikelyPairs(Reply):
    pairs: list[LikelyPair]
