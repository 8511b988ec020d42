"""A table that holds only the rows near the cursor. Textual's DataTable would hold all million."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tango_desktop.dashboard.rows import Rows, Source, Window, listed
from tango_desktop.dashboard.widgets.shades import shaded
from tango_desktop.dashboard.workers import Loader
from tango_desktop.display.columns import Column, Row
from tango_desktop.display.widths import GAP, fitted, widths_within

# On each side of what is in view.
_SPARE_ROWS = 100
_CURSOR = "▌"
# For a column of amounts that are all unknown.
_FIRST_TO_GO = 99


class Table(ScrollView, Generic[Row], can_focus=True, inherit_bindings=False):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"table--{part}" for part in ("heading", "cursor", "good", "bad", "warning", "muted")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("pageup", "turn(-1)", "Page up", show=False),
        Binding("pagedown", "turn(1)", "Page down", show=False),
        Binding("home", "jump(0)", "First row", show=False),
        Binding("end", "jump(1)", "Last row", show=False),
        Binding("enter", "choose", "Open", show=False),
        Binding("s", "sort", "Sort", show=False),
        Binding("S", "reverse", "Reverse the order", show=False),
    ]

    @dataclass
    class Event(Message):
        table: "Table[Any]"
        row: Any

        @property
        def control(self) -> "Table[Any]":
            return self.table

    class Chosen(Event):
        """By Enter, or a click on the row that the cursor is on."""

    class Highlighted(Event):
        """The row is None in an empty table."""

    class Loaded(Event):
        """Its `notes` are new."""

    def __init__(
        self,
        title: str,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable],
        *,
        id: str,
        empty: str = "Nothing here.",
    ) -> None:
        super().__init__(id=id)
        self.columns, self.empty, self._key = list(columns), empty, key
        self.currency: Callable[[Row], str] = lambda _row: ""
        # Given the columns that fit, says which do not.
        self.left_out: Callable[[list[Column[Row]]], str] | None = None
        # From 0 to 1, for the cells of a heat map, and None for the others.
        self.shade: Callable[[Column[Row], Row], float | None] = lambda _column, _row: None
        # What to export in place of the rows in sight.
        self.exported: tuple[list[Column[Any]], Sequence[Any]] | None = None
        self.source: Source[Row] | None = None
        self.order = Window(0, 0)
        self.total, self.cursor = 0, 0
        self.notes: Sequence[str] = ()
        self._start, self._waiting = 0, "Loading…"
        self._rows: Sequence[Row] = ()
        self._last_seen: tuple[int, Row | None] = 0, None
        self._wanted: list[int] = []
        self._ranked = self.columns
        self._widths: dict[int, int] = {}
        self._is_listed, self._from_top = False, False
        self.loader = Loader(self, self.say)
        self.retitle(title)

    @property
    def row(self) -> Row | None:
        """The wheel can leave it far out of sight, where no rows are held."""
        return self._row_at(self.cursor) or (
            self._last_seen[1] if self._last_seen[0] == self.cursor else None
        )

    def retitle(self, title: str) -> None:
        self.border_title = Content(title)

    def start_over(self, columns: Sequence[Column[Row]]) -> None:
        """For rows of another kind, which neither the old rows nor their order fit."""
        self.say("Loading…")
        self.columns, self.order, self._from_top = list(columns), Window(0, 0), True
        self.left_out, self.exported, self._widths = None, None, {}

    def show(self, rows: Sequence[Row], from_top: bool = False) -> None:
        self._is_listed = True
        self.browse(listed(rows), from_top)

    def browse(self, source: Source[Row], from_top: bool = False) -> None:
        """The cursor stays on its row, wherever that has moved to, unless it is to start `from_top`."""
        self.source = source
        self._from_top |= from_top
        self._fetch()

    def say(self, message: str) -> None:
        """In place of any rows."""
        self.loader.forget()
        self.source, self._last_seen = None, (0, None)
        self.post_message(self.Highlighted(self, None))
        self._rows, self.total, self._waiting, self.border_subtitle = (), 0, message, ""
        self.virtual_size = Size(0, 0)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, self.total - 1), 0)
        top = min(max(self.scroll_offset.y, self.cursor - self._height + 1), self.cursor)
        self.scroll_to(y=top, animate=False, immediate=True)
        self._announce()

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * self._height)

    def action_jump(self, to_end: int) -> None:
        self.action_move(to_end * self.total - self.cursor)

    def action_choose(self) -> None:
        if self.row is not None:
            self.post_message(self.Chosen(self, self.row))

    def action_sort(self) -> None:
        """By each column in turn, and then in the table's own order again."""
        turns = [None, *(self.columns[at] for at in self._widths if self._can_sort(self.columns[at])), None]
        self._sort_by(turns[turns.index(self.order.sort) + 1] if self.order.sort in turns else None)

    def action_reverse(self) -> None:
        if self.order.sort:
            self._sort_by(self.order.sort)

    def on_click(self, event: events.Click) -> None:
        if (place := event.get_content_offset(self)) is None:
            return
        if place.y == 0:
            edge = len(_CURSOR)
            for at, width in self._widths.items():
                if edge <= place.x < (edge := edge + width + GAP) and self._can_sort(self.columns[at]):
                    self._sort_by(self.columns[at])
        elif (clicked := self.scroll_offset.y + place.y - 1) == self.cursor:
            self.action_choose()
        elif clicked < self.total:
            self.action_move(clicked - self.cursor)

    def on_resize(self) -> None:
        self._show_position()
        self._fetch_if_missing()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._fetch_if_missing()

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        if not self.total:
            lines = Text(self._waiting or self.empty).wrap(self.app.console, max(width - 2, 1))
            text = f" {lines[y].plain}" if y < len(lines) else ""
            return Strip([Segment(text, base + self._style("muted"))]).adjust_cell_length(width, base)
        if y == 0:
            before, self._widths = self._widths, widths_within(width - 2, self._ranked, self._wanted)
            if self.left_out and before.keys() != self._widths.keys():
                self.call_later(self._show_position)
            style = base + self._style("heading")
            cells = [Segment(self._padded(at, self._heading(at)), style) for at in self._widths]
            return Strip([Segment(" ", style), *cells]).adjust_cell_length(width, style)
        index = self.scroll_offset.y + y - 1
        if (row := self._row_at(index)) is None:
            return Strip([Segment(" …" * (index < self.total), base)]).adjust_cell_length(width, base)
        style = base + self._style("cursor") if index == self.cursor else base
        # The mark shows the cursor without colour.
        cells = [Segment(_CURSOR if index == self.cursor and self.has_focus else " ", style)]
        for at in self._widths:
            column = self.columns[at]
            tone, text = column.tone_of(row), self._padded(at, column.text(row, self.currency(row)))
            if (strength := self.shade(column, row)) is not None:
                cells.append(shaded(self.app, text, style, strength))
            else:
                cells.append(Segment(text, style + self._style(tone) if tone else style))
        return Strip(cells).adjust_cell_length(width, style)

    @property
    def _height(self) -> int:
        return max(self.scrollable_content_region.height - 1, 1)

    def _style(self, part: str) -> Style:
        style = self.get_component_rich_style(f"table--{part}")
        return style if part in ("heading", "cursor") else Style(color=style.color)

    def _heading(self, at: int) -> str:
        column = self.columns[at]
        return column.title + ("↓" if self.order.descending else "↑") * (column == self.order.sort)

    def _padded(self, at: int, text: str) -> str:
        return fitted(text, self._widths[at], self.columns[at].is_right_aligned) + " " * GAP

    def _row_at(self, index: int) -> Row | None:
        return self._rows[index - self._start] if 0 <= index - self._start < len(self._rows) else None

    def _can_sort(self, column: Column[Row]) -> bool:
        return bool(column.sort or (self._is_listed and column.kind != "bar"))

    def _sort_by(self, column: Column[Row] | None) -> None:
        again = column == self.order.sort
        self.order = Window(
            0, 0, column, not self.order.descending if again else bool(column and column.is_figure)
        )
        self._from_top = True
        self._fetch()

    def _fetch_if_missing(self) -> None:
        top = self.scroll_offset.y
        near = max(top - _SPARE_ROWS // 4, 0), min(top + self._height + _SPARE_ROWS // 4, self.total - 1)
        if self.total and not self._from_top and any(self._row_at(index) is None for index in near):
            self._fetch()

    def _fetch(self) -> None:
        if self.source:
            start = 0 if self._from_top else max(self.scroll_offset.y - _SPARE_ROWS, 0)
            window = self.order._replace(start=start, size=self._height + 2 * _SPARE_ROWS)
            self.loader.load(partial(self.source, window), partial(self._take, start, self._from_top))

    def _take(self, start: int, from_top: bool, page: Rows[Row]) -> None:
        before, top = self.row, self.scroll_offset.y
        self._start, self._rows, self.total, self._waiting = start, page.rows, page.total, ""
        keys = [self._key(row) for row in page.rows]
        if from_top:
            self._from_top, self.cursor, top, self._wanted = False, 0, 0, []
            self._last_seen = 0, None
        elif before is not None and self._key(before) in keys:
            moved = start + keys.index(self._key(before)) - self.cursor
            # At the very top the view stays, so that new rows come into sight.
            self.cursor, top = (
                self.cursor + moved,
                top + moved if top else max(moved + self.cursor + 1 - self._height, 0),
            )
        self.cursor = max(min(self.cursor, self.total - 1), 0)
        self._measure()
        self.virtual_size = Size(0, self.total + 1)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.notes = page.notes
        self.post_message(self.Loaded(self, self.row))
        self._announce()
        if self.total and not page.rows:
            self._fetch()

    def _measure(self) -> None:
        """Columns only widen while scrolling, so that they do not jump about."""
        self._ranked = [
            replace(column, optional=_FIRST_TO_GO)
            if column.kind in ("money", "percent") and all(column.value(row) is None for row in self._rows)
            else column
            for column in self.columns
        ]
        earlier = self._wanted if len(self._wanted) == len(self.columns) else [0] * len(self.columns)
        self._wanted = [
            max(
                width,
                cell_len(self._heading(at)),
                *(cell_len(column.text(row, self.currency(row))) for row in self._rows),
            )
            for at, (column, width) in enumerate(zip(self.columns, earlier, strict=True))
        ]

    def _announce(self) -> None:
        self._last_seen = self.cursor, self.row if self.total else None
        self._show_position()
        self.post_message(self.Highlighted(self, self.row))
        self.refresh()

    def _show_position(self) -> None:
        position = f"{self.cursor + 1:,} of {self.total:,}" if self.total > self._height else ""
        left_out = self.left_out and self.total and self.left_out([self.columns[at] for at in self._widths])
        self.border_subtitle = ". ".join(filter(None, [left_out or "", position]))
