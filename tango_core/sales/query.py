"""The one way to the ledger: a selection, up to two groupings and some measures give named figures."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Numbers
from tango_core.domain.fields import MEASURES, Totals
from tango_core.domain.money import digits, rounded
from tango_core.domain.periods import day_number
from tango_core.domain.quantities import exact
from tango_core.store.arrays import Columns
from tango_core.store.ledger.labels import labels_of
from tango_core.store.ledger.overheads import Overheads, read_overheads
from tango_core.store.ledger.rows import Rows, Selection, scan
from tango_core.store.ledger.tally import Grouping, tally
from tango_core.store.sales_facts import STATUSES
from tango_core.store.snapshot import Snapshot

__all__ = [
    "Grouping",
    "Overheads",
    "Rows",
    "Selection",
    "Sums",
    "add_up",
    "constants_of",
    "labels_of",
    "overheads_in",
    "read_overheads",
    "rows_in",
    "totals_of",
    "with_status",
]


class Sums(Totals):
    """An array for each measure, with a value for each cell. With one grouping, a cell is a group."""

    def __init__(self, sums: Columns, constants: dict[str, Any], cells: Numbers | None = None) -> None:
        super().__init__(constants | sums)
        self.stored, self.constants = sums, constants
        # Where only some cells are kept.
        self.cells = cells

    def at(self, place: int) -> Totals:
        return Totals(
            self.constants | {name: exact(each[place].item()) for name, each in self.stored.items()}
        )

    def total(self, among: Any = slice(None)) -> Totals:
        """Right for counts only if no order is in two cells."""
        return Totals(
            self.constants | {name: exact(each[among].sum().item()) for name, each in self.stored.items()}
        )

    def on(self, cells: Numbers | None) -> "Sums":
        """With those cells, which include its own."""
        if cells is None or self.cells is None:
            return self
        sums = {name: np.zeros(len(cells), each.dtype) for name, each in self.stored.items()}
        for name, each in sums.items():
            each[np.searchsorted(cells, self.cells)] = self.stored[name]
        return Sums(sums, self.constants, cells)

    def values_of(self, name: str, as_shown: bool = False) -> NDArray[Any]:
        """To sort or compare by, with NaN where it is unknown. What has no prices sorts as zero."""
        measure, size = MEASURES[name], len(next(iter(self.stored.values())))
        is_known = (
            self[measure.needs] if measure.needs and (as_shown or measure.needs != "has_prices") else True
        )
        if is_known is False:
            return np.full(size, np.nan)
        values = self[name]
        if isinstance(values, tuple):
            values = values[0] / np.where(np.greater(values[1], 0), values[1], np.nan)
        if as_shown and measure.type == "percent":
            values = rounded(100 * values, 1)
        elif as_shown and measure.type == "money":
            values = rounded(values, 0) / 10 ** digits(self["currency"])
        return np.asarray(values if is_known is True else np.where(is_known, values, np.nan))


def add_up(snapshot: Snapshot, selection: Selection, measures: Iterable[str], *by: Grouping) -> Sums:
    constants = constants_of(snapshot)
    names, apart = _to_add_up(measures, constants), overheads_in(snapshot, selection)
    cells, sums = tally(snapshot.connection, selection, names, by, apart)
    return Sums(sums, constants, cells)


def overheads_in(snapshot: Snapshot, selection: Selection) -> Columns:
    """They have a day and may have a channel, so a filter on anything else leaves them out."""
    columns, where, period = snapshot.overheads, selection.where, selection.period
    if columns is None or where.keys() - {"day", "channel", "is_counted", "is_unpriced"}:
        return {}
    kept = (columns["day"] >= day_number(period.start)) & (columns["day"] < day_number(period.end))
    for name in where.keys() & {"day", "channel"}:
        kept &= np.take(np.asarray(where[name]), columns[name]) & (columns[name] > 0)
    return {name: values[kept] for name, values in columns.items()}


def totals_of(snapshot: Snapshot, selection: Selection, measures: Iterable[str]) -> Totals:
    return add_up(snapshot, selection, measures).at(0)


def rows_in(
    snapshot: Snapshot, selection: Selection, names: Collection[str], by_line: bool
) -> Iterator[Rows]:
    """For what needs each entry or line, and not their sums."""
    return scan(snapshot.connection, selection, names, by_line)


def with_status(selection: Selection, *statuses: Any) -> Selection:
    return selection.only(status=[STATUSES.index(each) for each in statuses])


def constants_of(snapshot: Snapshot) -> dict[str, Any]:
    """What is so of the whole shop, and so need not be added up."""
    extent = snapshot.extent
    constants = {
        "currency": snapshot.currency,
        "shop_has_costs": extent.has_costs,
        "shop_has_compare_at": extent.compare_at_prices > 0,
    }
    if not extent.unpriced:
        constants |= {"has_prices": True, "unpriced": 0}
    if not extent.has_costs:
        constants["has_margin"] = False
    if not extent.lacks_costs:
        constants["lacks_costs"] = False
    return constants


def _to_add_up(measures: Iterable[str], constants: dict[str, Any]) -> list[str]:
    needed: dict[str, None] = {}
    waiting = list(measures)
    while waiting:
        if (name := waiting.pop()) not in constants and name not in needed:
            measure = MEASURES[name]
            if constants.get(measure.needs) is not False:
                needed[name] = None
                waiting += [measure.needs] if measure.needs else []
                waiting += measure.inputs if measure.of == "group" else ()
    return [
        name
        for name in needed
        if (of := MEASURES[name].of) != "group"
        and not (of == "sum" and needed.keys() >= {*MEASURES[name].inputs})
    ]
