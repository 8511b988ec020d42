"""Arguments and answer of the inventory report."""

from typing import Annotated, Literal

from pydantic import Field

from tango_core.catalog.models import AT_AMAZON, LAST_SOLD
from tango_core.domain.replies import (
    ANY_SPELLING,
    Category,
    CategoryFilter,
    Dates,
    Model,
    PagedQuery,
    PagedReply,
    Units,
    unless_none,
)
from tango_core.planning.models.forecast import BROKEN_RUN, Style

AbcClass = Literal["A", "B", "C"]
InventoryOrder = Literal["value", "stock", "days_of_cover", "sell_through", "units_sold", "net_sales"]


class InventoryQuery(PagedQuery):
    category: Category = None
    style: Style = None
    days: int = Field(90, ge=7, le=1100, description="The latest days of sales to judge by.")
    show: Annotated[Literal["all", "dead", "broken", "a", "b", "c"], ANY_SPELLING] = Field(
        "all", description="Only dead stock, broken size runs or one ABC class."
    )
    sort_by: Annotated[InventoryOrder, ANY_SPELLING] = Field(
        "value", description="Highest first, but shortest cover first."
    )


class StockValue(Model):
    products: int
    stock_units: Units | None
    value_at_cost: float | None = Field(description="Of the stock that has a cost.")
    value_at_retail: float | None
    units_sold: Units
    net_sales: float | None


class InventoryTotals(StockValue):
    days_of_cover: float | None
    sell_through_percent: float | None


class InventoryRow(Model):
    product_id: str
    product_name: str
    sku: str
    stock: Units | None
    stock_at_amazon: Units | None = unless_none(AT_AMAZON)
    value_at_cost: float | None
    value_at_retail: float | None
    price_is_last_sold: bool | None = unless_none(LAST_SOLD)
    units_sold: Units
    net_sales: float | None
    days_of_cover: float | None = Field(
        description="At the window's pace. Null without sales or stock figure."
    )
    sell_through_percent: float | None = Field(description="Units sold, of those sold plus those in stock.")
    abc_class: AbcClass | None
    dead: bool | None = Field(description="In stock, and unsold in the whole window.")


class StyleStock(Model):
    style: str
    stock: dict[str, Units | None] = Field(description="By size.")
    units_sold: Units
    missing_sizes: list[str] = Field(description=BROKEN_RUN)
    missing_percent: float = Field(description="Their share of its demand.")


class InventoryFilters(CategoryFilter):
    style: str | None = unless_none()


class Inventory(PagedReply):
    filters: InventoryFilters
    window: Dates = Field(description="Shorter than `days` where the orders are.")
    stock_as_of: str | None
    totals: InventoryTotals
    abc: dict[AbcClass, StockValue] = Field(description="A makes the first 80% of net sales, B the next 15%.")
    dead_stock: StockValue | None
    styles: list[StyleStock] | None = unless_none("Given with `style`, or `show` broken. Best sellers first.")
    rows: list[InventoryRow]
