"""A report of two groupings, with one down the side and the other across."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tango_core.domain.fields import DIMENSIONS, PUBLIC_MEASURES
from tango_core.sales.models.report import Figures, SalesReport, SalesReportQuery, SalesRow
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import plain
from tango_desktop.display.measures import measure_column, with_remark
from tango_desktop.display.widths import fitted

# So few fit any terminal, which years of months do not.
_FEW = 5
_MOST_ACROSS = 60
_HEADING_WIDTH = 20


class PivotRow(NamedTuple):
    key: str | None
    label: str
    # By the key across.
    cells: Mapping[str | None, Figures]
    total: Figures
    is_total: bool = False


class Pivot:
    """Each grouping is asked for alone too, for its order and its totals: rates and orders do not add up."""

    def __init__(
        self, ask: Callable[[SalesReportQuery], SalesReport], query: SalesReportQuery, report: SalesReport
    ) -> None:
        """`report` has every row of the `query`."""
        first, then = str(query.group_by), str(query.then_by)
        on_dimensions = [each for each in query.where or () if each.field in DIMENSIONS]
        # Totals would count the pairs that a condition on a measure leaves out.
        self._has_totals = len(on_dimensions) == len(query.where or ())

        def groups(name: str, keys: set[str | None]) -> list[SalesRow]:
            alone: dict[str, Any] = {"group_by": name, "then_by": None, "where": on_dimensions, "limit": None}
            alone |= {"measures": query.shown_measures, "order": query.order if name == first else None}
            keeps_gaps = self._has_totals and DIMENSIONS[name].of == "period"
            rows = ask(SalesReportQuery(**query.model_dump() | alone)).rows
            return [row for row in rows if keeps_gaps or row.key in keys]

        axes = {
            first: groups(first, {row.key for row in report.rows}),
            then: groups(then, {row.then_key for row in report.rows}),
        }
        across, down = sorted(
            (then, first),
            key=lambda name: (len(axes[name]) > _FEW, not DIMENSIONS[name].is_time, len(axes[name])),
        )
        self.down, self.across, self.heads = DIMENSIONS[down], DIMENSIONS[across], axes[across]
        if all(head.key is None or head.label.isdecimal() for head in self.heads):
            self.heads.sort(key=lambda head: (head.key is None, len(head.label), head.label))
        cells: dict[str | None, dict[str | None, Figures]] = defaultdict(dict)
        for row in report.rows:
            side, top = (row.key, row.then_key) if down == first else (row.then_key, row.key)
            cells[side][top] = row
        self.rows = [PivotRow(row.key, with_remark(row), cells[row.key], row) for row in axes[down]]
        if self._has_totals:
            self.rows.append(
                PivotRow(None, "All", {head.key: head for head in self.heads}, report.totals, True)
            )

    def title(self, measure: str) -> str:
        return (
            f"{PUBLIC_MEASURES[measure].title} by {self.down.title.lower()} and {self.across.title.lower()}"
        )

    def columns(self, measure: str) -> list[Column[PivotRow]]:
        """Those across are the optional ones. The earliest periods go first, or else the last groups."""
        figure: Column[Any] = replace(measure_column(measure), sort=None)

        def cell(key: str | None, row: PivotRow) -> Any:
            return getattr(row.cells[key], measure) if key in row.cells else ""

        is_period = self.across.of == "period"
        keys = [head.key for head in self.heads]
        kept = (sorted(keys, key=str, reverse=True) if is_period else keys)[:_MOST_ACROSS]
        across = [
            replace(figure, title=_heading(head, is_period), source=partial(cell, head.key), optional=turn)
            for head in self.heads
            if head.key in kept
            for turn in [kept.index(head.key) + 1]
        ]
        totals = [replace(figure, title="All", source=f"total.{measure}")] if self._has_totals else []
        return [Column(self.down.title, "label"), *across, *totals]

    def left_out(self, shown: list[Column[PivotRow]]) -> str:
        hidden = len(self.heads) - sum(column.optional > 0 for column in shown)
        which = "earliest" if self.across.of == "period" else "last"
        return f"Not shown: the {which} {hidden:,} of {len(self.heads):,} columns" if hidden else ""


def _heading(head: SalesRow, is_period: bool) -> str:
    if is_period:
        return f"{head.key} (part)" if head.partial else str(head.key)
    return fitted(plain(head.label), _HEADING_WIDTH, right=False).rstrip()
