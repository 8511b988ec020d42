"""Where a table's rows come from."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple

from tango_core import ShopBusy
from tango_core.domain.text import fold
from tango_desktop.display.columns import Column, Row

_EXPORT_ROWS = 20_000


class Window(NamedTuple):
    start: int
    size: int
    sort: Column[Any] | None = None
    descending: bool = False


class Rows(NamedTuple, Generic[Row]):
    rows: Sequence[Row]
    total: int
    notes: Sequence[str] = ()


# Called off the UI thread.
Source = Callable[[Window], Rows[Row]]


def listed(rows: Sequence[Row]) -> Source[Row]:
    """For rows that are all at hand. Unknown values sort last either way."""

    def source(window: Window) -> Rows[Row]:
        ordered = list(rows)
        if column := window.sort:
            known = [row for row in rows if column.value(row) not in (None, "")]
            known.sort(key=lambda row: _comparable(column.value(row)), reverse=window.descending)
            ordered = known + [row for row in rows if column.value(row) in (None, "")]
        return Rows(ordered[window.start : window.start + window.size], len(rows))

    return source


def _comparable(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def every_row(source: Source[Row], order: Window) -> Iterator[Row]:
    first = source(order._replace(start=0, size=_EXPORT_ROWS))
    yield from first.rows
    for start in range(_EXPORT_ROWS, first.total, _EXPORT_ROWS):
        page = source(order._replace(start=start, size=_EXPORT_ROWS))
        if page.total != first.total:
            raise ShopBusy("The shop changed during the export, so nothing was saved. Try again.")
        yield from page.rows
