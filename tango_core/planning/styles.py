"""A style's sizes side by side, and which of them are missing from the shelf."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tango_core.catalog.lookup import ProductRow
from tango_core.domain.sizes import size_order
from tango_core.domain.text import counted, some_of
from tango_core.planning.outlook import Outlook

# A run is broken once its sold-out sizes make this share of the style's demand.
_BROKEN = 0.2


class Run(NamedTuple):
    style: str
    # By size, in order.
    sizes: dict[str, ProductRow]
    # Of the style's demand.
    shares: dict[str, float]

    @property
    def missing(self) -> list[str]:
        """Nothing, unless the run is broken. A style that is gone altogether is not."""
        empty = [size for size, row in self.sizes.items() if row.stock is not None and row.stock <= 0]
        has_some = any((row.stock or 0) > 0 for row in self.sizes.values())
        return empty if has_some and self.share_of(empty) >= _BROKEN else []

    def share_of(self, sizes: Iterable[str]) -> float:
        return sum(self.shares[size] for size in sizes)


def by_size(rows: Sequence[ProductRow]) -> dict[str, ProductRow]:
    """Where a size comes twice, as a waist in two lengths does, the rest of the name tells them apart."""
    times = Counter(row.size for row in rows)
    labels: dict[str, ProductRow] = {}
    for row in sorted(rows, key=lambda row: (size_order(row.size), row.name)):
        label = row.size if times[row.size] == 1 else row.name.rpartition(" - ")[2]
        labels[f"{label} ({row.key})" if label in labels else label] = row
    return labels


def size_runs(outlook: Outlook, rows: Iterable[ProductRow]) -> list[Run]:
    """Of the sizes on sale, with the best sellers first."""
    styles = defaultdict(list)
    for row in rows:
        if row.style and row.status == "active":
            styles[row.style].append(row)
    expected = outlook.forecast.expected(30)
    demand = {style: sum(expected[row.id] for row in own) for style, own in styles.items()}
    runs = []
    for style in sorted(styles, key=lambda style: -demand[style]):
        sizes, is_live = by_size(styles[style]), any(outlook.is_live[row.id] for row in styles[style])
        whole = demand[style] if is_live else 0
        runs.append(
            Run(style, sizes, {x: expected[row.id] / whole if whole else 0 for x, row in sizes.items()})
        )
    return runs


def broken_notes(runs: Iterable[Run]) -> list[str]:
    broken = [f"{run.style} lacks {'/'.join(missing)}" for run in runs if (missing := run.missing)]
    return [f"{counted(len(broken), 'broken size run')}: {some_of(broken, 3)}."] if broken else []
