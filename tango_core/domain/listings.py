"""What an export says of a product, and following that product when its handle or options change.

A variant is followed if it keeps its SKU and either its handle or its name.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tango_core.domain.product_match import variant_name
from tango_core.domain.spellings import first_spellings, plain
from tango_core.domain.stock import Dated

# The origin of what the merchant enters in Tango. It outranks every import.
MERCHANT = "merchant"


class Listing(NamedTuple):
    """What one origin says of one product. Prices in `facts` are in millionths."""

    id: int
    origin: str
    key: str
    first_observed_at: str
    observed_at: str
    facts: dict[str, Any]
    # Oldest first.
    counts: Sequence[Dated] = ()
    # The last catalogue that had it, and a whole one that has not had it since. See `catalogues`.
    exported_at: str = ""
    dropped_at: str = ""
    # The latest count of each named location.
    places: Sequence[tuple[str, float]] = ()

    @property
    def sku(self) -> str:
        return str(self.facts.get("sku", ""))

    @property
    def name(self) -> str:
        return variant_name(self.facts.get("title", ""), self.facts.get("options", ()))

    @property
    def has_own_id(self) -> bool:
        return "id" in self.facts or "handle" in self.facts

    @property
    def is_restocked(self) -> bool:
        """Marked as in stock since its last count, which found nothing."""
        last = self.counts[-1]
        is_news = self.facts.get("in_stock") and self.exported_at > last.at
        return bool(is_news and last.quantity is not None and last.quantity <= 0)


def under_one_spelling(listings: list[Listing]) -> list[Listing]:
    """Keys that one file has side by side stay apart, or the stock of one would hide the other's."""
    imported = [each for each in listings if each.origin != MERCHANT]
    spelt = first_spellings(each.key for each in imported)
    in_one_file = Counter((plain(each.key), each.origin, each.observed_at) for each in imported)
    apart = {key for (key, *_), count in in_one_file.items() if count > 1}
    return [
        each._replace(key=spelt[key]) if (key := plain(each.key)) in spelt and key not in apart else each
        for each in listings
    ]


def under_current_keys(listings: list[Listing]) -> list[Listing]:
    """An export has no ids, so a renamed variant comes under a new key and its stock would count twice."""
    by_handle = [each for each in listings if "handle" in each.facts and "id" not in each.facts]
    first_seen: dict[str, str] = {}
    last_seen: dict[str, str] = {}
    alike: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for each in by_handle:
        first_seen[each.key] = min(first_seen.get(each.key, each.observed_at), each.first_observed_at)
        last_seen[each.key] = max(last_seen.get(each.key, ""), each.observed_at)
        if each.sku:
            alike["handle", plain(each.facts["handle"]), plain(each.sku)].add(each.key)
        if each.facts.get("title"):
            alike["name", plain(each.name), plain(each.sku)].add(each.key)

    successions: set[tuple[str, str]] = set()
    for keys in alike.values():
        in_turn = sorted(keys, key=first_seen.__getitem__)
        steps = list(pairwise(in_turn))
        # Keys that were ever listed at the same time are different variants.
        if all(last_seen[old] < first_seen[new] for old, new in steps):
            successions.update(steps)
    heirs, forebears = (Counter(step[end] for step in successions) for end in (0, 1))
    successor = {old: new for old, new in successions if heirs[old] == forebears[new] == 1}

    def current(key: str) -> str:
        while key in successor:
            key = successor[key]
        return key

    return [each._replace(key=current(each.key)) if each.key in successor else each for each in listings]
