"""The best products, customers or categories of a period."""

from collections.abc import Sequence
from typing import NamedTuple

from tango_core.domain.fields import Totals
from tango_core.sales.groups import Label, groups_of
from tango_core.sales.query import Selection, add_up
from tango_core.sales.ranks import rankable, ranked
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
    """Ranked by the two `measures`, among the groups where the first is above zero."""
    by = groups_of(snapshot, name)
    sums = add_up(snapshot, selection, measures, by.grouping)
    groups = rankable(by, sums[measures[0]] > 0)
    top = ranked(by.describe, groups, [sums[measure] for measure in measures], window)
    scores = sums[measures[0]].take(groups)
    level_with_last = int((scores >= sums[measures[0]][top[-1][0]]).sum()) if top else 0
    unranked_net = int(sums["net_sales"].take(by.unranked).sum())
    rows = [(label, sums.at(group)) for group, label in top]
    return Leaders(rows, len(groups), unranked_net, max(level_with_last - window.stop, 0))
