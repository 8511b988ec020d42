"""What sets the sales report apart from others that take the same periods, groupings and filters."""

from collections.abc import Sequence
from typing import Any

from tango_core.domain.fields import Totals
from tango_core.domain.periods import Period
from tango_core.sales.models.report import ALWAYS_COMPARED, Changes, Comparison, Earlier, Figures, SalesRow
from tango_core.sales.query import Sums


class Form:
    # The models of its parts.
    figures: Any = Figures
    row: Any = SalesRow
    earlier: Any = Earlier
    comparison: Any = Comparison
    changes: Any = Changes
    # The measures that a change is of, that rows go by, and that every comparison has.
    headline = "net_sales"
    ranked_by = "net_sales"
    compared: Sequence[str] = ALWAYS_COMPARED
    # Characters of a reply that its own fields and notes take from the rows.
    room = 0
    # Those that `shown` reads.
    needed: Sequence[str] = ()

    def shown(self, totals: Totals, measures: Sequence[str], days: Period) -> dict[str, Any]:
        return {name: totals.shown(name) for name in measures}

    def settled(self, rows: Sums) -> Sums:
        return rows
