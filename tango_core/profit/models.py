"""Arguments and answers of the profit report, and of the rules for costs."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema, create_model

from tango_core.domain.cost_rules import RuleCategory
from tango_core.domain.fields import DIMENSIONS, PROFIT_MEASURES
from tango_core.domain.measure import Measure
from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.replies import ANY_SPELLING, Dates, Day, Model, Query, Reply, Text, unless_none
from tango_core.sales.models.report import (
    Compared,
    Condition,
    Group,
    GroupBy,
    MeasuredOn,
    ReportFrame,
    SalesReportQuery,
    as_list,
    figure_fields,
    if_asked,
)

MAX_RULES = 200

if TYPE_CHECKING:
    MeasureName = str
    SortBy = str
    FieldName = str

    class ProfitFigures(Model):
        def __init__(self, **figures: Any) -> None: ...
        def __getattr__(self, measure: str) -> Any: ...

    class ProfitChanges(ProfitFigures): ...
else:
    MeasureName = Literal[*PROFIT_MEASURES]
    SortBy, FieldName = Literal[MeasureName, "change", "date"], Literal[*DIMENSIONS, MeasureName]
    ProfitFigures = create_model(
        "ProfitFigures",
        __base__=Model,
        **figure_fields(PROFIT_MEASURES)
        | {"cost_of_goods": (float | None, if_asked("As far as it is known."))},
    )
    ProfitChanges = create_model(
        "ProfitChanges", __base__=Model, **{name: (float | None, if_asked()) for name in PROFIT_MEASURES}
    )

# Listing the choices again would take a twentieth of the room that all tools' schemas have.
_UNLISTED = WithJsonSchema({"type": "string"})


class ProfitCondition(Condition):
    field: Annotated[FieldName, ANY_SPELLING, _UNLISTED]


class ProfitQuery(SalesReportQuery):
    OFFERED: ClassVar[dict[str, Measure]] = PROFIT_MEASURES

    then_by: Annotated[GroupBy | None, ANY_SPELLING, _UNLISTED] = None
    where: Annotated[list[ProfitCondition] | None, BeforeValidator(as_list)] = Field(  # type: ignore[assignment]
        None, max_length=50, description="As in sales_report."
    )
    measures: Annotated[list[Annotated[MeasureName, ANY_SPELLING]] | None, BeforeValidator(as_list)] = Field(
        None, max_length=50
    )
    sort_by: Annotated[SortBy | None, ANY_SPELLING, _UNLISTED] = Field(
        None, description="A measure, change or date. Default: contribution."
    )


class EarlierProfit(Model):
    net_sales: float | None
    contribution: float | None
    net_profit: float | None


class ProfitRow(ProfitFigures, Group):
    unallocated: bool | None = unless_none("The row of costs that belong to no order.")
    previous: EarlierProfit | None = unless_none()
    compared_with: Dates | None = unless_none()
    change: float | None = unless_none("In net profit.")
    change_percent: float | None = unless_none()
    measured_on: MeasuredOn | None = unless_none()


class ProfitComparison(Compared):
    totals: ProfitFigures
    change: float | None = Field(description="In net profit. Null where that is unknown in a period.")
    change_percent: ProfitChanges


class LineCoverage(Model):
    actual: float = Field(description="From files, syncs and products' costs.")
    estimated: float = Field(description="From rules.")
    unallocated: float = Field(description="The part of both that belongs to no order.")
    missing_sales: float = Field(description="Net sales for which this cost is unknown.")
    missing_percent: float | None


class CostCoverage(Model):
    cost_of_goods: LineCoverage
    shipping_cost: LineCoverage
    fees: LineCoverage
    ad_spend: LineCoverage
    other_expenses: LineCoverage


class ProfitReport(ReportFrame):
    where: list[ProfitCondition] | None = unless_none()
    totals: ProfitFigures
    cost_coverage: CostCoverage
    complete: bool = Field(description="False while a cost is missing, so that the real profit is lower.")
    next_step: str | None = Field(description="What would close the largest gap.")
    comparison: ProfitComparison | None
    rows: list[ProfitRow]


Amount = Annotated[float | None, Field(ge=0, lt=MAX_AMOUNT)]


class NewRule(Query):
    category: Annotated[RuleCategory, ANY_SPELLING]
    percent: float | None = Field(None, ge=0, le=100, description="Of an order's total, or of goods' price.")
    per_order: Amount = None
    per_unit: Amount = None
    per_month: Amount = None
    name: Text | None = Field(None, description="Such as rent. Rules with different names add up.")
    channel: Text | None = None
    payment_method: Text | None = None
    start: Day | None = Field(None, alias="from")
    end: Day | None = Field(None, alias="to")


class RulesQuery(Query):
    rules: list[NewRule] | None = Field(None, max_length=MAX_RULES)
    remove: list[int] | None = Field(None, max_length=MAX_RULES, description="Rules' numbers.")


class Rule(Model):
    number: int
    category: RuleCategory
    name: str | None = unless_none()
    percent: float | None = unless_none()
    per_order: float | None = unless_none()
    per_unit: float | None = unless_none()
    per_month: float | None = unless_none()
    channel: str | None = unless_none()
    payment_method: str | None = unless_none()
    days: Dates = Field(description="On which it holds.")


class Rules(Reply):
    summary: str | None = Field(description="Null where nothing changed.")
    change_id: int | None
    rules: list[Rule]
