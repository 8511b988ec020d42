"""Compares the branches of a log with their common ancestors, event by event.

Logs that were started apart are compared with an empty one.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from tango_core.workspace.documents import same
from tango_core.workspace.events.steps import Entry
from tango_core.workspace.lineage import Graph, ancestry, lowest

Entries = Mapping[str, Entry]


class Comparison(NamedTuple):
    # What the first branch takes from the others. None retracts.
    changes: dict[str, Entry | None]
    conflicts: list[str]
    # The lowest that all the branches share.
    ancestor: str | None


def compare(graph: Graph, tips: Sequence[str], events_of: Callable[[str], Entries]) -> Comparison:
    """A branch gives way on an event that it left as it was when it parted from a branch that changed it."""
    lines = {tip: ancestry(graph, [tip]) for tip in tips}
    bases = {
        (one, other): [events_of(each) for each in lowest(graph, lines[one] & lines[other])] or [{}]
        for one, other in combinations(tips, 2)
    }
    changes: dict[str, Entry | None] = {}
    conflicts = []
    for event_id in sorted({each for tip in tips for each in events_of(tip)}):
        entries = {tip: events_of(tip).get(event_id) for tip in tips}
        standing = dict(entries)
        for pair, ancestors in bases.items():
            if not _agree(*map(entries.get, pair)):
                for tip in pair:
                    if all(same(entries[tip], base.get(event_id)) for base in ancestors):
                        standing.pop(tip, None)
        left = list(standing.values())
        if not left or not all(_agree(left[0], each) for each in left):
            conflicts.append(event_id)
        elif (outcome := max(left, key=_lateness)) != entries[tips[0]] or not _agree(
            outcome, entries[tips[0]]
        ):
            changes[event_id] = outcome
    return Comparison(changes, conflicts, next(iter(lowest(graph, set.intersection(*lines.values()))), None))


def _agree(one: Entry | None, other: Entry | None) -> bool:
    """Two people who count the same at different times agree."""
    return same(one and one["data"], other and other["data"])


def _lateness(entry: Entry | None) -> tuple[float, str]:
    """Of entries that agree, the latest is kept, whichever is the target."""
    return (datetime.fromisoformat(entry["at"]).timestamp(), json.dumps(entry)) if entry else (0, "")
