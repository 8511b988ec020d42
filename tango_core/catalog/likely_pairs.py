"""Products that may be one, sold in two places under two SKUs. Only the merchant can say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, plainest_name
from tango_core.catalog.models import LikelyPair, LikelyPairs
from tango_core.domain.records import RETURNS, SIMULATED, STATEMENT
from tango_core.domain.text import fold
from tango_core.store.bulk import fetch_rows
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import order_lines, orders, products

# What sellers add to a SKU for another channel or another way of shipping.
_AFFIXES = frozenset(("fba", "fbm", "afn", "mfn", "amz", "amazon", "ebay", "etsy", "tiktok", "web", "pos"))
# More products than this that look alike are a range.
_MOST_ALIKE = 4
_MARKED = "the SKUs differ only in a channel's name"


def likely_pairs(snapshot: Snapshot) -> LikelyPairs:
    goods = (
        select(products).where(products.c.kind == "goods").order_by(products.c.listed.desc(), products.c.id)
    )
    rows, platforms = snapshot.connection.execute(goods).all(), _platforms(snapshot)
    found: dict[tuple[int, int], str] = {}
    for pair, reason in (*_alike(rows), *_within(rows)):
        first, second = (rows[at] for at in pair)
        # One catalogue does not list a product twice, and nor are two products of one platform likely one.
        are_both_listed = first.listed and second.listed
        if reason == _MARKED or (
            platforms[first.id].isdisjoint(platforms[second.id]) and not are_both_listed
        ):
            found.setdefault(pair, reason)
    pairs = [
        LikelyPair(
            products=[plainest_name(snapshot, rows[at]) for at in pair],
            names=[rows[at].name for at in pair],
            reason=reason,
        )
        for pair, reason in sorted(found.items())
    ]
    return LikelyPairs(**snapshot.header(), pairs=pairs)


def _platforms(snapshot: Snapshot) -> defaultdict[int, set[str]]:
    """Those that sold each product."""
    found: defaultdict[int, set[str]] = defaultdict(set)
    sold = select(order_lines.c.item_id, orders.c.platform).join_from(order_lines, orders).distinct()
    for item, platform in fetch_rows(snapshot.connection, sold.where(orders.c.platform != SIMULATED)):
        found[int(snapshot.products.product_of_item[item])].add(
            re.split(f"{STATEMENT}|{RETURNS}", platform)[0]
        )
    return found


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _alike(rows: Sequence[ProductRow]) -> Iterator[tuple[tuple[int, int], str]]:
    by_sku, by_name = defaultdict(list), defaultdict(list)
    for at, row in enumerate(rows):
        by_sku["".join(word for word in _words(row.sku) if word not in _AFFIXES)].append(at)
        by_name[" ".join(sorted(_words(row.name)))].append(at)
    for groups, usual in (
        (by_sku, "the SKUs differ only in punctuation"),
        (by_name, "the names are the same"),
    ):
        for key, alike in groups.items():
            for pair in combinations(alike, 2) if key and len(alike) <= _MOST_ALIKE else ():
                first, second = (_AFFIXES.intersection(_words(rows[at].sku)) for at in pair)
                is_marked = groups is by_sku and first != second
                yield pair, _MARKED if is_marked else usual


def _within(rows: Sequence[ProductRow]) -> Iterator[tuple[tuple[int, int], str]]:
    """A marketplace's title is often the shop's name with more words around it."""
    words = [set(_words(row.name)) for row in rows]
    having = defaultdict(set)
    for at, some in enumerate(words):
        for word in some:
            having[word].add(at)
    for at, some in enumerate(words):
        others = set.intersection(*sorted((having[x] for x in some), key=len)) - {at} if len(some) > 1 else ()
        if len(others) == 1:
            [other] = others
            yield (min(at, other), max(at, other)), "one name holds all the words of the other"
