"""What a filter is, and what it finds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from pydantic import RootModel

from tango_core.domain.errors import BadRequest
from tango_core.domain.paging import ROW_BUDGET
from tango_core.domain.periods import Period, day_from, day_number
from tango_core.domain.text import clip, some_of
from tango_core.sales.caveats import coverage_notes
from tango_core.workspace.config import plain_name
from tango_core.workspace.desk import Desk
from tango_core.workspace.documents import shortened, with_members_cut
from tango_core.workspace.filters.building import FILTER
from tango_core.workspace.filters.conditions import in_words, period_of, tested_fields
from tango_core.workspace.filters.matching import Matching
from tango_core.workspace.filters.shaping import Groups, first_days, in_order
from tango_core.workspace.filters.table import Column, Use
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


class _Page(NamedTuple):
    columns: dict[str, Column]
    total: int
    notes: list[str]


class _Run:
    def __init__(self, desk: Desk, query: FilterQuery) -> None:
        self._snapshot = desk.snapshot
        version = desk.revisions.open(FILTER, query.filter_id)
        self.id, self.conditions = version.id, version.state["conditions"]
        whole = table_named(desk, version.state["table"])
        self.period = period_of(self.conditions, whole.newest_by) if whole.newest_by else Period()
        self.table = whole.during(self.period)
        self._matching = Matching(desk.snapshot, self.table, self.conditions, self.table is whole)
        self.rows, self.tested = self._matching.rows, tested_fields(self.conditions, whole)

    def notes(self, fields: Iterable[str] = ()) -> list[str]:
        use = Use(self.rows, set(self.tested), {*fields, *self.tested}, self.period)
        coverage = coverage_notes(self._snapshot, self.period) if self.table.newest_by else ()
        return [*self._matching.notes, *coverage, *self.table.notes(use)]

    def partial_notes(self, grains: Iterable[str]) -> Iterator[str]:
        """Beside whole months, a part of one reads as a fall in sales."""
        if not (self.table.newest_by and (days := self._snapshot.order_days)):
            return
        start, last = (
            max(self.period.start, days[0]),
            min(self.period.last_day, self._snapshot.last_covered_day),
        )
        edges = np.array([day_number(start), day_number(last), day_number(last) + 1])
        for grain in grains if start <= last else ():
            first_start, last_start, next_start = first_days(edges, grain)
            if first_start < edges[0]:
                yield f"The {grain} of {day_from(first_start)} is partial: it is counted from {start}."
            if last_start == next_start:
                yield f"The {grain} of {day_from(last_start)} is partial: it is counted up to {last}."


def inspect_filter(desk: Desk, query: FilterQuery) -> Inspected:
    run = _Run(desk, query)
    where = f" where {in_words({'allOf': run.conditions}, run.table)}" if run.conditions else ""
    words = f"All {run.table.name.replace('_', ' ')}{where}"
    notes = run.notes()
    if len(words) > _DESCRIPTION_LENGTH:
        notes.append("The description is cut. `filter_get_filter` gives all of it.")
    return Inspected(
        **desk.snapshot.header(notes),
        filter_id=run.id,
        table=run.table.name,
        description=clip(words, _DESCRIPTION_LENGTH),
        match_count=len(run.rows),
        total_rows=run.table.size,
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
    is_grouped = bool(query.group_by or query.aggregates)
    if is_grouped and query.columns:
        raise BadRequest("With `group_by` or `aggregates`, those are the columns. Leave `columns` out.")
    run = _Run(desk, query)
    pager = desk.pager(query, run.id)
    columns, total, notes = (_grouped if is_grouped else _listed)(run, query, pager.window)
    page, paging = pager.take(_rows(columns, desk.snapshot.paged), total, _BUDGET)
    return Executed(
        **desk.snapshot.header(notes, pager.notes),
        **paging,
        filter_id=run.id,
        table=run.table.name,
        matched_rows=len(run.rows),
        columns={name: column.type for name, column in columns.items()},
        rows=[row.root for row in page],
    )


def _grouped(run: _Run, query: Execution, window: slice) -> _Page:
    groups = Groups(
        run.table, run.rows, query.group_by or (), query.aggregates or [Aggregate(function="count")]
    )
    sorting = [(_named(groups.columns, each.field), each.direction == "desc") for each in query.sort or ()]
    shown = in_order(groups.count, sorting)[window]
    notes = [*run.notes(groups.fields), *run.partial_notes(groups.grains), *groups.notes]
    return _Page({name: column.take(shown) for name, column in groups.columns.items()}, groups.count, notes)


def _listed(run: _Run, query: Execution, window: slice) -> _Page:
    table = run.table
    sorting = [(table.field(each.field), each.direction == "desc") for each in query.sort or ()]
    sorted_by = [field for field, _ in sorting]
    wanted = map(table.field, query.columns or [*table.usual_columns, *run.tested, *sorted_by])
    fields = list(dict.fromkeys(wanted))[:MAX_COLUMNS]
    if table.newest_by:
        sorting.append((table.newest_by, True))
    order = in_order(
        len(run.rows), [(table.column(field).take(run.rows), descends) for field, descends in sorting]
    )
    keys = table.keys[run.rows[order[window]]]
    few = table.narrowed(keys)
    columns = {field: few.column(field).take(np.searchsorted(few.keys, keys)) for field in fields}
    return _Page(columns, len(run.rows), run.notes([*fields, *sorted_by]))


def _rows(columns: Mapping[str, Column], paged: bool) -> Iterator[_Row]:
    for cells in zip(*(column.cells() for column in columns.values()), strict=True):
        row = dict(zip(columns, cells, strict=True))
        yield _Row(with_members_cut(row, _BUDGET) if paged else row)


def _named(columns: Mapping[str, Column], name: str) -> Column:
    for each in (name, *(each for each in columns if plain_name(each) == plain_name(name))):
        if each in columns:
            return columns[each]
    raise BadRequest(f"Groups are sorted by one of their columns: {some_of(columns, 28)}.")
