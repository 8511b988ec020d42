"""Walks the graph of revisions."""

from collections.abc import Iterable, Mapping

from tango_core.workspace.stores import Lineage

Graph = Mapping[str, Lineage]


def ancestry(graph: Graph, tips: Iterable[str]) -> set[str]:
    """The tips, and all that they descend from."""
    reached, waiting = set(), list(tips)
    while waiting:
        if (revision_id := waiting.pop()) not in reached:
            reached.add(revision_id)
            waiting += graph[revision_id].parents
    return reached


def lowest(graph: Graph, common: set[str]) -> list[str]:
    """Of common ancestors, those that no other descends from. Merges that crossed leave more than one."""
    return sorted(common.difference(*(graph[each].parents for each in common)))


def branches_outside(graph: Graph, tip: str) -> int:
    """How many tips of its kind share an ancestor with it and are not in its history."""
    own = ancestry(graph, [tip])
    alike = {revision_id for revision_id, each in graph.items() if each.kind == graph[tip].kind}
    tips = alike.difference(own, *(graph[each].parents for each in alike))
    return sum(not own.isdisjoint(ancestry(graph, [each])) for each in tips)
