"""What a filter is, and what it finds."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import RootModel

from tango_core.domain.advice import to_callers
from tango_core.domain.errors import BadRequest
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.text import clip, some_of
from tango_core.store.bulk import CHUNK
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import plain_name
from tango_core.workspace.documents import shortened, with_members_cut
from tango_core.workspace.filters.aggregate import Layout, in_order
from tango_core.workspace.filters.conditions import in_words, members
from tango_core.workspace.filters.matches import Matches
from tango_core.workspace.filters.sales_matches import SalesMatches
from tango_core.workspace.filters.sales_table import SalesTable
from tango_core.workspace.filters.steps import FILTER
from tango_core.workspace.filters.table import Column
from tango_core.workspace.filters.tables import table_named
from tango_core.workspace.models.filters import (
    MAX_COLUMNS,
    Aggregate,
    Definition,
    DefinitionQuery,
    Executed,
    Execution,
    FilterQuery,
    Inspected,
)

_Row = RootModel[Any]
# The rest is for the columns' names and types, and for notes on the conditions.
_BUDGET = ROW_BUDGET - 4_000
_DESCRIPTION_LENGTH = 2_500
# A page's columns, how many rows all pages have, and the notes.
_Page = tuple[dict[str, Column], int, list[str]]


def _matches(call: CallContext, query: FilterQuery) -> tuple[str, Matches]:
    """With the filter's id."""
    version = call.revisions.open(FILTER, query.filter_id)
    table, condition = table_named(call, version.state["table"]), {"allOf": version.state["conditions"]}
    if isinstance(table, SalesTable):
        return version.id, SalesMatches(call.snapshot, table, condition)
    return version.id, Matches(call.snapshot, table, condition)


def inspect_filter(call: CallContext, query: FilterQuery) -> Inspected:
    filter_id, matches = _matches(call, query)
    table, count = matches.whole, matches.count
    where = f" where {in_words(matches.stated, table)}" if members(matches.stated) else ""
    words = f"All {table.name.replace('_', ' ')}{where}"
    notes = matches.notes()
    if len(words) > _DESCRIPTION_LENGTH:
        notes.append("The description is cut." + to_callers(" `filter_get_filter` gives all of it."))
    return Inspected(
        **call.snapshot.header(notes),
        filter_id=filter_id,
        table=table.name,
        description=clip(words, _DESCRIPTION_LENGTH),
        match_count=count,
        total_rows=table.size,
    )


def filter_definition(call: CallContext, query: DefinitionQuery) -> Definition:
    version = call.revisions.open(FILTER, query.filter_id)
    conditions, pager = version.state["conditions"], call.pager(query, version.id)
    shown = (
        shortened(each, ROW_BUDGET) if call.snapshot.paged else each for each in conditions[pager.window]
    )
    page, paging = pager.take(map(_Row, shown), len(conditions))
    return Definition(
        **call.snapshot.header(pager.notes),
        **paging,
        filter_id=version.id,
        table=version.state["table"],
        conditions=[row.root for row in page],
    )


def execute_filter(call: CallContext, query: Execution) -> Executed:
    is_grouped = bool(query.group_by or query.aggregates)
    if is_grouped and query.columns:
        raise BadRequest("With `group_by` or `aggregates`, those are the columns. Leave `columns` out.")
    filter_id, matches = _matches(call, query)
    pager = call.pager(query, filter_id)
    columns, total, notes = (_grouped if is_grouped else _listed)(matches, query, pager.window)
    page, paging = pager.take(_rows(columns, call.snapshot.paged), total, _BUDGET)
    return Executed(
        **call.snapshot.header(notes, pager.notes),
        **paging,
        filter_id=filter_id,
        table=matches.whole.name,
        matched_rows=matches.count,
        columns={name: column.type for name, column in columns.items()},
        rows=[row.root for row in page],
    )


def _grouped(matches: Matches, query: Execution, window: slice) -> _Page:
    table = matches.whole
    layout = Layout(table, query.group_by or (), query.aggregates or [Aggregate(function="count")])
    found = matches.groups(layout)
    keys = {name: found[name] for name in layout.keys}
    columns = keys | {field: table.names_of(keys[ids]) for field, ids in layout.names.items()} | found
    count = len(next(iter(found.values())).values)
    sorting = [(_named(columns, each.field), each.direction == "desc") for each in query.sort or ()]
    # Groups come in their keys' order, but for ids, whose texts are worth fetching only if they are few.
    if count <= CHUNK and any(column.lookup for column in keys.values()):
        sorting += [(column, False) for column in keys.values()]
    shown, notes = in_order(count, sorting, window), matches.notes(layout.fields, layout.grains)
    if "customer_id" in keys and not keys["customer_id"].known().all():
        notes.append("The row with no `customer_id` is all guests together, and no one customer.")
    return {name: column.take(shown) for name, column in columns.items()}, count, notes


def _listed(matches: Matches, query: Execution, window: slice) -> _Page:
    table, rows = matches.table, matches.rows
    sorting = [(table.field(each.field), each.direction == "desc") for each in query.sort or ()]
    sorted_by = [field for field, _ in sorting]
    wanted = map(table.field, query.columns or [*table.usual_columns, *matches.tested, *sorted_by])
    fields = list(dict.fromkeys(wanted))[:MAX_COLUMNS]
    if table.newest_by:
        sorting.append((table.newest_by, True))
    shown = in_order(len(rows), [(table.column(field).take(rows), down) for field, down in sorting], window)
    few, places = table.narrowed(rows[shown])
    notes = matches.notes([*fields, *sorted_by], are_listed=True)
    return {field: few.column(field).take(places) for field in fields}, len(rows), notes


def _rows(columns: Mapping[str, Column], paged: bool) -> Iterator[_Row]:
    for cells in zip(*(column.cells() for column in columns.values()), strict=True):
        row = dict(zip(columns, cells, strict=True))
        yield _Row(with_members_cut(row, _BUDGET) if paged else row)


def _named(columns: Mapping[str, Column], name: str) -> Column:
    for each in (name, *(each for each in columns if plain_name(each) == plain_name(name))):
        if each in columns:
            return columns[each]
    raise BadRequest(f"Groups are sorted by one of their columns: {some_of(columns, 28)}.")
