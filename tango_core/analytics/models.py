"""Arguments and answers of the analytics tools."""

from typing import Generic, TypeVar

from pydantic import Field

from tango_core.domain.replies import Model, PagedQuery, PagedReply, PeriodQuery, Text, Units, unless_none
from tango_core.sales.models.report import CoveredPeriod

Row = TypeVar("Row", bound=Model)


class Meta(PagedReply):
    period: CoveredPeriod | None = unless_none()
    country: str | None = unless_none()


class Data(Model, Generic[Row]):
    data: list[Row]
    meta: Meta


class CountryQuery(PagedQuery):
    country: Text = Field(description="A name or ISO code, in any case.")


class TopCountriesQuery(PagedQuery):
    limit: int = Field(1, ge=1)


class TopFiveQuery(PagedQuery, PeriodQuery):
    limit: int = Field(5, ge=1)


class TopThreeQuery(PagedQuery, PeriodQuery):
    limit: int = Field(3, ge=1)


class StoredColumn(Model):
    name: str
    type: str
    nullable: bool
    primary_key: bool
    references: str | None = unless_none()


class StoredTable(Model):
    table: str
    columns: list[StoredColumn]


class Customer(Model):
    customer_id: str
    name: str
    email: str | None = unless_none()
    country: str | None


class Resident(Customer):
    city: str | None = unless_none()


class TopCustomer(Customer):
    orders: int
    spend: float | None = Field(description="Net sales.")


class TopCountry(Model):
    country: str
    code: str | None
    customers: int


class TopCategory(Model):
    category: str
    revenue: float | None = Field(description="Net sales.")
    units_sold: Units


class Revenue(Model):
    revenue: float | None = Field(description="Net sales.")
    orders: int
    gross_sales: float | None
    discounts: float | None
    returns: float | None
    total_sales: float | None
    gift_card_sales: float | None
