"""Arguments and answers of the filter tools."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tango_core.domain.replies import ANY_SPELLING, PagedQuery, PagedReply, Query, Reply, unless_none
from tango_core.workspace.models.common import InSession, Json, Label, Part, Reference, Saving, Step, Stepped

MAX_COLUMNS = 40
FieldType = Literal["text", "number", "money", "date", "boolean"]
Operator = Literal[
    "equals",
    "not_equals",
    "greater_than",
    "greater_than_or_equal",
    "less_than",
    "less_than_or_equal",
    "between",
    "in",
    "not_in",
    "contains",
    "not_contains",
    "starts_with",
    "ends_with",
    "is_null",
    "is_not_null",
]


class NewFilter(Step):
    table: Label = Field(description="products, orders, order_lines, customers, or a file from filter_about.")


class Condition(Part):
    field: Label | None = None
    operator: Annotated[Operator | None, ANY_SPELLING] = None
    value: Json = Field(
        None, description="Text, a number, true, false or YYYY-MM-DD. A list for in, not_in and between."
    )
    filter_id: Label | None = Field(None, description="In place of the rest: all of another filter.")


class FilterQuery(InSession):
    filter_id: Reference


class FilterStep(Step, FilterQuery):
    pass


class NewCondition(FilterStep):
    condition: Condition | None = None
    any_of: list[Condition] | None = Field(
        None, min_length=1, max_length=100, description="In place of `condition`: at least one must hold."
    )


class SavingFilter(Saving, FilterQuery):
    pass


class FilterStepped(Stepped):
    filter_id: str
    table: str
    condition_count: int
    fields: dict[str, FieldType] | None = unless_none("From filter_init.")


class Inspected(Reply):
    filter_id: str
    table: str
    description: str
    match_count: int
    total_rows: int


class Definition(PagedReply):
    filter_id: str
    table: str
    conditions: list[Any] = Field(description="All must hold. `anyOf` and `allOf` nest.")


class DefinitionQuery(PagedQuery, FilterQuery):
    pass


class Sorting(Query):
    field: Label
    direction: Annotated[Literal["asc", "desc"], ANY_SPELLING] = "asc"


class Aggregate(Query):
    function: Annotated[Literal["count", "count_distinct", "sum", "avg", "min", "max"], ANY_SPELLING]
    field: Label | None = Field(None, description="`count` without one counts rows.")
    name: Label | None = Field(None, description="Default: like sum_net_sales.")


class Execution(PagedQuery, FilterQuery):
    columns: list[Label] | None = Field(None, min_length=1, max_length=MAX_COLUMNS)
    sort: list[Sorting] | None = Field(None, max_length=8)
    group_by: list[Label] | None = Field(
        None,
        max_length=8,
        description="Fields. A date also as date:week, date:month, date:quarter or date:year.",
    )
    aggregates: list[Aggregate] | None = Field(None, max_length=20)


class Executed(PagedReply):
    """With groups, the paging is of the groups."""

    filter_id: str
    table: str
    matched_rows: int = Field(description="Before any grouping.")
    columns: dict[str, FieldType]
    rows: list[dict[str, Any]]
