"""The sales report, and the periods and filters that other reports share with it."""

import operator
import re
from functools import cached_property, partial
from itertools import repeat
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, create_model, model_validator

from tango_core.domain.calendar import PeriodName
from tango_core.domain.fields import DIMENSIONS, PUBLIC_MEASURES
from tango_core.domain.measure import Measure
from tango_core.domain.records import ProductKind
from tango_core.domain.replies import (
    ANY_SPELLING,
    Category,
    Dates,
    Echo,
    Model,
    PagedQuery,
    PagedReply,
    PeriodQuery,
    Query,
    Text,
    Units,
    unless_none,
)

Coverage = Literal["full", "partial", "none"]
Basis = Literal["previous_period", "previous_year"]
MeasuredOn = Literal["net_sales", "sales_before_returns"]
ALWAYS_COMPARED = (
    "orders",
    "units",
    "gross_sales",
    "net_sales",
    "total_sales",
    "average_order_value",
    "margin",
)
_MOST_VALUES = 1_000
# A measure that was not asked for is left out, where null would say that it is unknown.
_NOT_ASKED: Any = float("nan")

if TYPE_CHECKING:
    GroupBy = str
    SortBy = str
    MeasureName = str
    FieldName = str
else:
    GroupBy, MeasureName = Literal[*DIMENSIONS], Literal[*PUBLIC_MEASURES]
    SortBy, FieldName = Literal[MeasureName, "change", "date"], Literal[GroupBy, MeasureName]


def as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple | None) else [given]


class Condition(Query):
    field: Annotated[FieldName, ANY_SPELLING]
    op: Annotated[Literal["in", "not_in", "contains", "gte", "lte"], ANY_SPELLING]
    values: Annotated[
        list[Annotated[Text, BeforeValidator(lambda value: "" if value is None else str(value).strip())]],
        BeforeValidator(as_list),
    ] = Field(min_length=1, max_length=_MOST_VALUES)

    @model_validator(mode="after")
    def _fits_its_field(self) -> Self:
        if (self.field in DIMENSIONS) == (self.op in ("gte", "lte")):
            ops = "in, not_in or contains" if self.field in DIMENSIONS else "gte or lte"
            raise ValueError(f"takes {ops} for {self.field}")
        if self.field not in DIMENSIONS and not re.fullmatch(r"-?\d+(\.\d+)?", " ".join(self.values)):
            raise ValueError(f"takes one number for {self.field}, such as 20")
        return self


Where = Annotated[
    list[Condition] | None,
    BeforeValidator(as_list),
    Field(
        max_length=50,
        description='All must hold. in, not_in, contains: a dimension\'s keys ("" for none). '
        "gte, lte: one number for a measure, which chooses rows.",
    ),
]


class NamedPeriodQuery(PeriodQuery):
    period: Annotated[PeriodName | None, ANY_SPELLING] = Field(None, description="Or use `from`, `to`.")


class SalesQuery(NamedPeriodQuery):
    product: Text | None = Field(None, description="A SKU, product id or whole name.")
    product_family: Text | None = Field(None, description="A product's title: all its variants.")
    category: Category = None
    vendor: Text | None = None
    country: Text | None = Field(None, description="A name or code.")
    channel: Text | None = None
    discount_code: Text | None = None
    customer: Text | None = Field(None, description="A customer's id, email or whole name.")


class SalesReportQuery(PagedQuery, SalesQuery):
    OFFERED: ClassVar[dict[str, Measure]] = PUBLIC_MEASURES

    group_by: Annotated[GroupBy | None, ANY_SPELLING] = None
    then_by: Annotated[GroupBy | None, ANY_SPELLING] = Field(
        None, description="A row for each pair of groups."
    )
    where: Where = None
    measures: Annotated[list[Annotated[MeasureName, ANY_SPELLING]] | None, BeforeValidator(as_list)] = Field(
        None,
        max_length=50,
        description="The columns. Fewer fit more rows. Default: orders to cost_coverage_percent.",
    )
    compare: Annotated[Basis | None, ANY_SPELLING] = None
    sort_by: Annotated[SortBy | None, ANY_SPELLING] = Field(
        None, description="Default: date for time groups, else net_sales. `change` needs `compare`."
    )
    order: Annotated[Literal["asc", "desc"] | None, ANY_SPELLING] = Field(
        None, description="Default: desc, but dates asc."
    )

    @cached_property
    def shown_measures(self) -> list[str]:
        """With those that choose or sort its rows."""
        usual = [name for name, each in self.OFFERED.items() if each.shown != "never"]
        used = [self.sort_by, *(each.field for each in self.where or ())]
        return list(
            dict.fromkeys(
                [*(self.measures or usual), *(name for name in used if name and name in self.OFFERED)]
            )
        )


class SalesFilters(Echo):
    product: str | None
    product_family: str | None
    category: str | None
    vendor: str | None
    country: str | None
    channel: str | None
    discount_code: str | None
    customer: str | None


class CoveredPeriod(Dates):
    coverage: Coverage = Field(description="How much of it the data covers.")


def _field(measure: Measure, kind: Any, description: str | None = None) -> tuple[Any, Any]:
    if measure.shown == "known":
        return kind, unless_none(description)
    return kind, if_asked(description)


def figure_fields(measures: dict[str, Measure]) -> dict[str, Any]:
    types = {"count": int, "quantity": Units, "money": float | None, "percent": float | None}
    return {name: _field(each, types[each.type], each.meaning) for name, each in measures.items()}


def if_asked(description: str | None = None) -> Any:
    absent = partial(operator.is_, _NOT_ASKED)
    return Field(default_factory=repeat(_NOT_ASKED).__next__, description=description, exclude_if=absent)


if TYPE_CHECKING:

    class Figures(Model):
        def __init__(self, **figures: Any) -> None: ...
        def __getattr__(self, measure: str) -> Any: ...

    class Changes(Figures): ...
else:
    Figures = create_model("Figures", __base__=Model, **figure_fields(PUBLIC_MEASURES))
    Changes = create_model(
        "Changes",
        __base__=Model,
        **{
            name: _field(each, float | None)
            for name, each in PUBLIC_MEASURES.items()
            if each.type != "percent"
        },
    )


class Earlier(Model):
    orders: int
    units: Units
    net_sales: float | None


class Group(Model):
    key: str | None = Field(description="Null for what belongs to no group, such as guests.")
    label: str
    then_key: str | None = if_asked("Of `then_by`.")
    then_label: str = if_asked()
    sku: str | None = unless_none()
    kind: ProductKind | None = unless_none("Left out for goods.")
    email: str | None = unless_none()
    partial: bool | None = unless_none("The period or the data covers only part of this row's days.")


class SalesRow(Figures, Group):
    quantity: Units | None = unless_none("Of a product that is not goods, and so has no `units`.")
    previous: Earlier | None = unless_none()
    compared_with: Dates | None = unless_none()
    change: float | None = unless_none("In net sales, unless `measuredOn` is given.")
    change_percent: float | None = unless_none()
    measured_on: MeasuredOn | None = unless_none()


class Compared(Model):
    basis: Basis
    period: CoveredPeriod
    measured_on: MeasuredOn = Field(description="Before returns, where a period has yet to have its own.")


class Comparison(Compared):
    totals: Figures
    change: float | None = Field(description="In `measuredOn`. Null where the data misses part of a period.")
    change_percent: Changes


class ReportFrame(PagedReply):
    period: CoveredPeriod
    filters: SalesFilters
    group_by: str | None
    then_by: str | None = unless_none()
    sort_by: str | None


class SalesReport(ReportFrame):
    where: list[Condition] | None = unless_none()
    totals: Figures
    comparison: Comparison | None
    rows: list[SalesRow]
