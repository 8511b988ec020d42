"""Builds the products from every listing and everything sold.

It is a function of those two sets alone, which is why import order never changes the result.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tango_core.domain.identity import key_from_sku
from tango_core.domain.kinds import infer_kind
from tango_core.domain.listing import MERCHANT, Listing, under_current_keys
from tango_core.domain.matching import Match, Matcher, split_options, variant_name
from tango_core.domain.records import Item
from tango_core.domain.stock import Dated, includes
from tango_core.domain.superseding import LastSync, SyncedCatalogues
from tango_core.domain.text import caseless

_IDENTITY = ("id", "title", "options", "sku", "handle")
_NAMELESS = key_from_sku("", "")


class SoldItem(NamedTuple):
    id: int
    item: Item
    lines: int
    priced_lines: int
    last_day: int
    last_price: int | None


@dataclass
class Assembled:
    key: str
    listings: list[Listing] = field(default_factory=list)
    sold: list[SoldItem] = field(default_factory=list)
    ambiguous: bool = False

    @property
    def listed(self) -> bool:
        """In the catalogue, rather than only seen on orders."""
        return any(
            listing.origin != MERCHANT and listing.name and listing.facts.get("listed", True)
            for listing in self.listings
        )

    def facts(self) -> dict[str, Any]:
        """`overruled` lists those that the merchant gave another value than an import."""
        facts = self._facts_from_sales()
        by_rank = sorted(self.listings, key=lambda each: (each.observed_at, each.origin, each.key))
        imported: dict[str, Any] = {}
        entered: dict[str, Any] = {}
        for listing in by_rank:
            if listing.origin == MERCHANT:
                entered |= listing.facts
                continue
            stated = {
                name: value for name, value in listing.facts.items() if value != "" or name not in facts
            }
            if not listing.name and caseless(listing.sku) == caseless(facts.get("sku", "")):
                stated.pop("sku", None)
            facts |= stated
            imported |= stated
        entered = {
            name: value for name, value in entered.items() if value is not None and name not in _IDENTITY
        }
        facts |= entered
        facts["overruled"] = [name for name in entered if imported.get(name, "") not in ("", entered[name])]
        # A sheet of costs may spell a name its own way; the platform's spelling stands.
        for listing in by_rank:
            if listing.has_own_id and listing.origin != MERCHANT:
                facts |= {"options": []} if "handle" in listing.facts else {}
                facts |= {name: listing.facts[name] for name in _IDENTITY if name in listing.facts}
        title = (
            facts.get("title") or facts.get("sku") or ("Unnamed item" if self.key == _NAMELESS else self.key)
        )
        facts["name"] = variant_name(title, facts.get("options", ()))
        facts["family"] = title if self.listed else split_options(title)[0]
        facts.setdefault("kind", infer_kind(title, facts.get("ships", True)))
        return facts

    def latest_count(self) -> Dated | None:
        by_age = sorted(
            (each for each in self.listings if each.counts),
            key=lambda each: (each.counts[-1].at, each.origin, each.key),
        )
        imported = [each.counts[-1] for each in by_age if each.origin != MERCHANT]
        entered = [count for each in by_age if each.origin == MERCHANT for count in each.counts]
        latest = max(entered, key=lambda count: count.change_id, default=None)
        return imported[-1] if imported and (latest is None or includes(imported[-1], latest)) else latest

    def _facts_from_sales(self) -> dict[str, Any]:
        if not self.sold:
            return {}
        # Lines without a price are often a clerk's remark ("damaged"), not the product's name.
        usual_first = sorted(self.sold, key=lambda each: (-each.priced_lines, -each.lines, each.item))
        items = [each.item for each in usual_first]
        facts: dict[str, Any] = {
            name: next(filter(None, (getattr(item, name) for item in items)), "")
            for name in ("sku", "category", "vendor")
        }
        if not self.listed:
            facts["title"] = _common_name([item.name for item in items if item.name])
            facts["ships"] = items[0].ships
            prices = [(each.last_day, each.last_price) for each in self.sold if each.last_price]
            facts["price"] = max(prices)[1] if prices else None
        return facts


def assemble(
    listings: Iterable[Listing], sold: Iterable[SoldItem], syncs: Sequence[LastSync] = ()
) -> list[Assembled]:
    listings = under_current_keys(list(listings))
    synced = SyncedCatalogues(listings, syncs)
    products: dict[str, Assembled] = {}
    matcher = Matcher()

    def product(key: str, ambiguous: bool = False) -> Assembled:
        found = products.setdefault(key, Assembled(key))
        found.ambiguous |= ambiguous
        return found

    stages: defaultdict[str, list[Listing]] = defaultdict(list)
    for listing in synced.current(listings):
        stages[_stage(listing)].append(listing)

    # Each stage is matched against the ones before it and only then added, so order within it is moot.
    for stage in ("identified", "named"):
        for listing, key, ambiguous in _places(stages[stage], matcher, products):
            product(key, ambiguous).listings.append(listing)
            matcher.add(key, listing.sku, listing.name, listing.facts.get("options", ()))
        matcher.learn_what_skus_name()

    sold = [each._replace(item=synced.current_item(each.item)) for each in sold] if syncs else list(sold)
    for with_code in (True, False):
        stage_items = [each for each in sold if bool(each.item.sku or each.item.product_id) == with_code]
        matches = [matcher.match(each.item.product_id, each.item.sku, each.item.name) for each in stage_items]
        keys = _sold_keys(stage_items, matches, matcher.skus_name_styles)
        for each, match, key in zip(stage_items, matches, keys, strict=True):
            product(key, match.ambiguous).sold.append(each)
            if not products[key].listed and not match.ambiguous:
                matcher.add(key, each.item.sku, each.item.name)

    by_sku = _by_sku(products.values()) if stages["nameless"] else {}
    for listing in stages["nameless"]:
        match = matcher.match(listing.key, listing.sku, listing.name)
        sharing = by_sku.get(caseless(listing.sku), []) if match.ambiguous else []
        # Sizes that share a SKU share its cost and terms, but a count fits none of them.
        for size in sharing:
            size.listings.append(listing._replace(counts=()))
        if listing.counts or not sharing:
            product(match.key or listing.key, match.ambiguous).listings.append(listing)

    # What the merchant enters can amend any product, but makes none.
    for listing in stages["entered"]:
        found = listing.key if listing.key in products else matcher.match("", listing.sku, listing.name).key
        if found:
            products[found].listings.append(listing)
    return list(products.values())


def _by_sku(products: Iterable[Assembled]) -> dict[str, list[Assembled]]:
    found: defaultdict[str, list[Assembled]] = defaultdict(list)
    for product in products:
        skus = [listing.sku for listing in product.listings] or [each.item.sku for each in product.sold]
        for sku in {caseless(sku) for sku in skus if sku}:
            found[sku].append(product)
    return found


def _stage(listing: Listing) -> str:
    if listing.origin == MERCHANT:
        return "entered"
    if not listing.name:
        return "nameless"
    return "identified" if listing.has_own_id else "named"


def _places(
    listings: list[Listing], matcher: Matcher, products: dict[str, Assembled]
) -> list[tuple[Listing, str, bool]]:
    """Rows that their origin tells apart are never merged: one's stock would hide the other's."""
    placed = [(listing, *_place(listing, matcher, products)) for listing in listings]
    claims: defaultdict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    for listing, key, _ in placed:
        if listing.sku:
            claims[listing.origin, key].add((caseless(listing.sku), caseless(listing.name)))

    def gives_way(listing: Listing, key: str) -> bool:
        rivals = claims[listing.origin, key]
        if not listing.sku or key == listing.key or len(rivals) == 1:
            return False
        names = {caseless(other.name) for other in products[key].listings}
        return [name for _, name in rivals if name in names] != [caseless(listing.name)]

    return [(each, each.key if gives_way(each, key) else key, ambiguous) for each, key, ambiguous in placed]


def _place(listing: Listing, matcher: Matcher, products: dict[str, Assembled]) -> tuple[str, bool]:
    if listing.has_own_id:
        return listing.key, False
    match = matcher.match(listing.key, listing.sku, listing.name)
    if match.key is None:
        return listing.key, match.ambiguous
    # Two catalogue entries with one name and different SKUs are two products.
    skus = {other.sku.upper() for other in products[match.key].listings if other.sku}
    differs = listing.sku and skus and listing.sku.upper() not in skus
    return listing.key if differs else match.key, False


def _sold_keys(sold: list[SoldItem], matches: list[Match], skus_name_styles: bool) -> list[str]:
    """An unmatched SKU is one product, even if only some of its spellings matched by name."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each, match in zip(sold, matches, strict=True):
        if match.key and each.item.sku:
            votes[each.item.sku.upper()][match.key] += 1
    keys = []
    for each, match in zip(sold, matches, strict=True):
        item, siblings = each.item, votes.get(each.item.sku.upper(), ())
        if match.key or match.ambiguous:
            keys.append(match.key or "unmatched:" + key_from_sku(item.sku, item.name, shared=True))
        elif skus_name_styles and split_options(item.name)[1]:
            keys.append(item.product_id or key_from_sku(item.sku, item.name, shared=True))
        elif len(siblings) == 1:
            keys.append(next(iter(siblings)))
        else:
            keys.append(item.product_id or key_from_sku(item.sku, item.name))
    return keys


def _common_name(names: list[str]) -> str:
    """The usual name, less the options that vary: all sizes under one SKU are not "size 40"."""
    if not names:
        return ""
    title, options = split_options(names[0])
    for other_title, others in map(split_options, names[1:]):
        if other_title == title and len(others) == len(split_options(names[0])[1]):
            options = [option for option in options if option in others]
    return variant_name(title, options)
