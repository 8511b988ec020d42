"""Arguments and answers for looking through products, and at one."""

from datetime import date
from typing import Literal

from pydantic import Field

from tango_core.domain.replies import Category, Model, PagedQuery, PagedReply, Reply, Text, Units
from tango_core.planning.models.forecast import PastWeek

RECENT_DAYS = 30
ProductFilter = Literal["low_stock", "out_of_stock", "stock_unknown", "no_cost", "not_on_sale"]
ProductSort = Literal["name", "sku", "category", "supplier", "price", "cost", "stock", "units", "net_sales"]


class ProductSearch(PagedQuery):
    search: Text | None = None
    category: Category = None
    only: ProductFilter | None = None
    sort_by: ProductSort | None = Field(None, description="Default: best match, then net sales.")
    descending: bool = False


class ProductSummary(Model):
    id: str
    name: str
    sku: str
    category: str
    supplier: str
    remark: str = Field(description="Its status, or its kind, unless it is goods on sale.")
    price: float | None
    price_is_last_sold: bool
    cost: float | None
    stock: Units | None
    stock_as_of: str | None
    moved_since_count: bool = Field(description="Whether `stock` allows for later sales or deliveries.")
    is_low: bool
    lead_time_days: int | None = Field(description="Its own, or its supplier's.")
    units: Units = Field(description="In the latest 30 days of orders.")
    net_sales: float | None


class ProductSummaries(PagedReply):
    products: list[ProductSummary]


class OneProduct(Reply):
    product: ProductSummary


class DemandSoFar(Model):
    """From the forecast's start through `day`. Nine times in ten it is from `low` to `high`."""

    day: date
    low: float
    expected: float
    high: float


class ProductOutlook(Reply):
    history: list[PastWeek]
    demand: list[DemandSoFar]
    method: list[str]
    stock: Units | None = Field(description="Null if it is not planned.")
    on_order: Units = 0
    runs_out_on: date | None = None
    quantity: Units = Field(0, description="To buy now.")
    reason: str | None = None
