"""The best products, customers or categories of a period."""

from collections.abc import Sequence
from typing import NamedTuple

from tango_core.sales.dimensions import Label, dimension
from tango_core.sales.figures import Totals, group_of
from tango_core.sales.ranking import rankable, ranked
from tango_core.store.ledger.scanning import Selection
from tango_core.store.ledger.tally import tally
from tango_core.store.snapshot import Snapshot


class Leaders(NamedTuple):
    rows: list[tuple[Label, Totals]]
    total_matches: int
    # The net sales of guests, of postage and fees, or of products without a category.
    unranked_net: int
    # Groups after the window that equal its last row in the first measure.
    tied_beyond: int


def leaders(
    snapshot: Snapshot, selection: Selection, name: str, measures: Sequence[str], window: slice
) -> Leaders:
    """Ranked by the first two `measures`, among the groups where the first is above zero."""
    by = dimension(snapshot, name)
    prices = ("orders", "unpriced") if snapshot.extent.unpriced else ()
    sums = tally(snapshot.connection, selection, {"net", *measures, *prices}, by.grouping)
    groups = rankable(by, sums[measures[0]] > 0)
    top = ranked(by, groups, [sums[measure] for measure in measures[:2]], window)
    rows = [(label, {"orders": 0, "unpriced": 0} | group_of(sums, group)) for group, label in top]
    scores = sums[measures[0]].take(groups)
    level_with_last = int((scores >= rows[-1][1][measures[0]]).sum()) if rows else 0
    unranked_net = int(sums["net"].take(by.unranked).sum())
    return Leaders(rows, len(groups), unranked_net, max(level_with_last - window.stop, 0))
