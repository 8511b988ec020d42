"""What data a shop holds."""

from datetime import date

from pydantic import Field

from tango_core.domain.records import ShopKind
from tango_core.domain.replies import Model, Reply, Units


class Gap(Model):
    first_day: date
    last_day: date
    days: int


class LinkedPlatform(Model):
    platform: str
    title: str
    account: str
    synced_at: str | None = Field(description="Null until the first sync has finished.")


class Standing(Reply):
    """The little that is cheap enough to ask twice a second. It differs after any write."""

    kind: ShopKind
    is_demo: bool
    is_stale: bool
    revision: int
    today: date
    latest_day: date
    has_orders: bool
    links: list[LinkedPlatform]
    link_notes: list[str]


class ShopStatus(Reply):
    kind: ShopKind
    today: date
    products: int = Field(description="In the catalogue or, without one, seen on orders.")
    unlisted_products: int = Field(description="Seen on orders but not in the catalogue.")
    products_with_stock: int
    products_with_cost: int
    stock_units: Units | None
    stock_as_of: str | None
    customers: int
    orders: int = Field(description="Every document, cancelled orders and credit notes included.")
    counted_orders: int = Field(description="The orders that sales figures count.")
    cancelled_orders: int
    simulated_orders: int
    order_lines: int
    first_order_date: date | None
    last_order_date: date | None
    last_import_at: str | None
    links: list[LinkedPlatform]
    gaps: list[Gap] = Field(description="The longest unusual stretches without any order.")
