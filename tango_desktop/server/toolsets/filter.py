"""Filters, built a condition at a time."""

from tango_core.workspace.models.common import Collected, Collecting, Saved
from tango_core.workspace.models.filters import (
    Definition,
    DefinitionQuery,
    Executed,
    Execution,
    FilterQuery,
    FilterStep,
    FilterStepped,
    Inspected,
    NewCondition,
    NewFilter,
    SavingFilter,
)
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "filter",
    ", and the tables. With `name`, a table's fields",
    tool(
        "filter_init",
        "Start a filter",
        "Start a filter that matches all of a table. Returns its `filterId` and the table's fields.",
        NewFilter,
        FilterStepped,
        "adds",
    ),
    tool(
        "filter_add",
        "Add a condition",
        "Narrow a filter by one condition, or by any of several. Returns a new `filterId`; the old one "
        "stays as it was.",
        NewCondition,
        FilterStepped,
        "adds",
    ),
    tool(
        "filter_inspect",
        "Inspect a filter",
        "A filter in words, and how many rows it matches now.",
        FilterQuery,
        Inspected,
    ),
    tool(
        "filter_execute",
        "Run a filter",
        "The matching rows or, with `group_by` or `aggregates`, figures over all of them.",
        Execution,
        Executed,
    ),
    tool(
        "filter_get_filter",
        "Get a filter",
        "A filter's table and conditions, as data.",
        DefinitionQuery,
        Definition,
    ),
    tool(
        "filter_compress",
        "Compress a filter",
        "The same filter as one revision, without repeats. Returns a new `filterId`.",
        FilterStep,
        FilterStepped,
        "adds",
    ),
    tool(
        "filter_save",
        "Save a filter",
        "Keep a filter under a name, which works as its id and as a view in the dashboard.",
        SavingFilter,
        Saved,
        "removes",
    ),
    tool(
        "filter_gc",
        "Clear away filters",
        "Remove expired revisions and, with `keep`, this session's other unnamed filters.",
        Collecting,
        Collected,
        "removes",
    ),
)
