"""What a filter is, and what it finds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from pydantic import RootModel

from tango_core.domain.errors import BadRequest
from tango_core.domain.paging import ROW_BUDGET
from tango_core.domain.text import clip, some_of
from tango_core.sales.caveats import coverage_notes
from tango_core.store.ledger.columns import Numbers
from tango_core.workspace.config import plain_name
from tango_core.workspace.desk import Desk
from tango_core.workspace.documents import shortened, with_members_cut
from tango_core.workspace.filters.building import FILTER
from tango_core.workspace.filters.conditions import in_words, leaves, period_of
from tango_core.workspace.filters.matching import Matching
from tango_core.workspace.filters.shaping import Groups, in_order
from tango_core.workspace.filters.table import Column, Table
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


class _Run:
    def __init__(self, desk: Desk, query: FilterQuery) -> None:
        self._snapshot = desk.snapshot
        version = desk.revisions.open(FILTER, query.filter_id)
        self.id, self.conditions = version.id, version.state["conditions"]
        self.table = table_named(desk, version.state["table"])
        self._matching = Matching(desk.snapshot, self.table, self.conditions)
        self.rows = self._matching.rows

    def notes(self, fields: Iterable[str] = ()) -> list[str]:
        used = {*fields, *(each["field"] for each in leaves(self.conditions))}
        period = self.table.newest_by and period_of(self.conditions, self.table.newest_by)
        coverage = coverage_notes(self._snapshot, period) if period else ()
        return [*self._matching.notes, *coverage, *self.table.notes(self.rows, used)]


def inspect_filter(desk: Desk, query: FilterQuery) -> Inspected:
    run = _Run(desk, query)
    where = f" where {in_words({'allOf': run.conditions}, run.table)}" if run.conditions else ""
    words = f"All {run.table.name.replace('_', ' ')}{where}"
    cut = ["The description is cut. `filter_get_filter` gives all of it."] * (
        len(words) > _DESCRIPTION_LENGTH
    )
    return Inspected(
        **desk.snapshot.header(run.notes(), cut),
        filter_id=run.id,
        table=run.table.name,
        description=clip(words, _DESCRIPTION_LENGTH),
        match_count=len(run.rows),
        total_rows=len(run.table.keys),
    )


def filter_definition(desk: Desk, query: DefinitionQuery) -> Definition:
    version = desk.revisions.open(FILTER, query.filter_id)
    conditions, pager = version.state["conditions"], desk.pager(query, version.id)
    shown = (
        shortened(each, ROW_BUDGET) if desk.snapshot.paged else each for each in conditions[pager.window]
    )
    page, paging = pager.take(map(_Row, shown), len(conditions))
    return Definition(
        **desk.snapshot.header(pager.notes),
        **paging,
        filter_id=version.id,
        table=version.state["table"],
        conditions=[row.root for row in page],
    )


def execute_filter(desk: Desk, query: Execution) -> Executed:
    run = _Run(desk, query)
    pager, table = desk.pager(query, run.id), run.table
    if query.group_by or query.aggregates:
        if query.columns:
            raise BadRequest("With `group_by` or `aggregates`, those are the columns. Leave `columns` out.")
        groups = Groups(
            table, run.rows, query.group_by or (), query.aggregates or [Aggregate(function="count")]
        )
        sorting = [
            (_named(groups.columns, each.field), each.direction == "desc") for each in query.sort or ()
        ]
        shown = in_order(groups.count, sorting)[pager.window]
        columns = {name: column.take(shown) for name, column in groups.columns.items()}
        total, notes = groups.count, [*run.notes(groups.fields), *dict.fromkeys(groups.notes)]
    else:
        asked = [
            *(each["field"] for each in leaves(run.conditions)),
            *(each.field for each in query.sort or ()),
        ]
        fields = list(dict.fromkeys(map(table.field, query.columns or [*table.usual_columns, *asked])))[
            :MAX_COLUMNS
        ]
        columns = _page(table, _sorted(table, run.rows, query)[pager.window], fields)
        total, notes = (
            len(run.rows),
            run.notes([*fields, *(table.field(each.field) for each in query.sort or ())]),
        )
    page, paging = pager.take(_rows(columns, desk.snapshot.paged), total, _BUDGET)
    return Executed(
        **desk.snapshot.header(notes, pager.notes),
        **paging,
        filter_id=run.id,
        table=table.name,
        matched_rows=len(run.rows),
        columns={name: column.type for name, column in columns.items()},
        rows=[row.root for row in page],
    )


def _sorted(table: Table, rows: Numbers, query: Execution) -> Numbers:
    sorting = [(table.field(each.field), each.direction == "desc") for each in query.sort or ()]
    if table.newest_by:
        sorting.append((table.newest_by, True))
    return rows[
        in_order(len(rows), [(table.column(field).take(rows), descends) for field, descends in sorting])
    ]


def _page(table: Table, rows: Numbers, fields: list[str]) -> dict[str, Column]:
    keys = table.keys[rows]
    few = table.narrowed(keys)
    return {field: few.column(field).take(np.searchsorted(few.keys, keys)) for field in fields}


def _rows(columns: Mapping[str, Column], paged: bool) -> Iterator[_Row]:
    for cells in zip(*(column.cells() for column in columns.values()), strict=True):
        row = dict(zip(columns, cells, strict=True))
        yield _Row(with_members_cut(row, _BUDGET) if paged else row)


def _named(columns: Mapping[str, Column], name: str) -> Column:
    for each in (name, *(each for each in columns if plain_name(each) == plain_name(name))):
        if each in columns:
            return columns[each]
    raise BadRequest(f"Groups are sorted by one of their columns: {some_of(columns, 28)}.")
