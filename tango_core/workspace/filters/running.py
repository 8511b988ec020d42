"""What a filter is, and what it finds."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np
from pydantic import RootModel

from tango_core.domain.errors import BadRequest
from tango_core.domain.paging import ROW_BUDGET
from tango_core.domain.periods import Period
from tango_core.domain.text import clip, some_of
from tango_core.store.arrays import Numbers
from tango_core.workspace.config import plain_name
from tango_core.workspace.desk import Desk
from tango_core.workspace.documents import shortened, with_members_cut
from tango_core.workspace.filters.building import FILTER
from tango_core.workspace.filters.conditions import in_words, tested_fields, without
from tango_core.workspace.filters.matching import Matching
from tango_core.workspace.filters.periods import partial_notes, period_notes, periods_of
from tango_core.workspace.filters.shaping import Groups, in_order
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
        self.condition = {"allOf": self.conditions}
        self._periods = periods_of(self.condition, whole.newest_by) if whole.newest_by else []
        self._span = Period(self._periods[0].start, self._periods[-1].end) if self._periods else Period()
        self.table = whole.during(self._span)
        self._matching = Matching(desk.snapshot, self.table, self.condition, self.table is whole)
        self.rows, self.tested = self._matching.rows, tested_fields(self.conditions, whole)

    def notes(self, fields: Iterable[str] = (), grains: Iterable[str] = ()) -> list[str]:
        notes = list(self._matching.notes)
        if self.table.newest_by:
            notes += period_notes(self._snapshot, self._periods)
            notes += [
                note for grain in grains for note in partial_notes(self._snapshot, self._periods, grain)
            ]
        use = Use(self.rows, set(self.tested), {*fields, *self.tested}, self._span, self._rows_without)
        return [*notes, *self.table.notes(use)]

    def _rows_without(self, fields: Set[str]) -> Numbers:
        return Matching(self._snapshot, self.table, without(self.condition, fields), True).rows


def inspect_filter(desk: Desk, query: FilterQuery) -> Inspected:
    run = _Run(desk, query)
    where = f" where {in_words(run.condition, run.table)}" if run.conditions else ""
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
    notes = [*run.notes(groups.fields, groups.grains), *groups.notes]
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
