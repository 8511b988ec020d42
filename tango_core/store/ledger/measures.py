"""Works out a block's measures from its facts, by the declared formulas."""

from typing import Any

import numpy as np

from tango_core.domain.fields import MEASURES, Totals
from tango_core.domain.quantities import MILLIONTHS
from tango_core.store.arrays import Columns, run_starts
from tango_core.store.costing import Costing
from tango_core.store.derived_facts import DERIVED_FACTS, Shares, kinds_of_order
from tango_core.store.ledger.layout import (
    AMOUNTS,
    BY_DAY,
    COUNTS,
    FLAGS,
    QUANTITIES,
    item_column,
    line_column,
    sums_by,
)
from tango_core.store.sales_facts import SPREAD


class _Lines(Totals):
    """A line also has its entry's facts."""

    entries: Columns

    def __missing__(self, name: str) -> Any:
        return self.entries[name][self["entry"]] if name in self.entries else super().__missing__(name)


def measure_columns(entries: Columns, stated: Columns, costing: Costing) -> Columns:
    lines = _Lines(stated | {name: values.take(stated["item"]) for name, values in costing.items.items()})
    lines |= {name: stated[name] / MILLIONTHS for name in ("quantity", "written_off")}
    shares = Shares(entries, lines)
    lines.entries = entries | (of_entries := kinds_of_order(entries, lines, shares))
    lines |= {f"share_of_{name}": shares.of(entries[f"own_{name}"]) for name in SPREAD}
    lines |= costing.line_facts(entries, lines, shares)
    amounts = {
        name: _whole(lines[name] * MILLIONTHS if name in QUANTITIES else lines[name]) for name in AMOUNTS
    }

    starts, flags = run_starts(lines["entry"]), Totals(lines.entries)
    sums = {name: np.add.reduceat(values, starts) for name, values in amounts.items()}
    for name in COUNTS:
        flag = MEASURES[name].without
        sums[name] = flags[name] * (np.add.reduceat(1 - lines[flag], starts) > 0) if flag else flags[name]
    by_item = sums_by(lines["item"], amounts.values())
    return {
        **sums,
        **{name: of_entries[name] for name in DERIVED_FACTS},
        **{line_column(name): values for name, values in amounts.items()},
        **{line_column(name): lines[name] for name in FLAGS},
        **dict(zip(map(item_column, ("id", *AMOUNTS)), by_item, strict=True)),
        BY_DAY: np.concatenate(sums_by(entries["day"], sums.values())),
    }


def _whole(values: Any) -> Any:
    return np.rint(values).astype(np.int64) if values.dtype.kind == "f" else values
