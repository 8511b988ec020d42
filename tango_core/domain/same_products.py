"""One product that is sold in several places: by one SKU, or under two that the merchant has merged."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tango_core.domain.assembled import Assembled
from tango_core.domain.listings import MERCHANT
from tango_core.domain.purchases import ProductFinder
from tango_core.domain.spellings import plain


def joined(products: list[Assembled], skus_name_styles: bool) -> list[Assembled]:
    by_key = {each.key: each for each in products}
    # The key of the product that each is part of.
    part_of: dict[str, str] = {}

    def whole(key: str) -> str:
        while key in part_of:
            key = part_of[key]
        return key

    for kept, other in (*(() if skus_name_styles else _with_one_sku(products)), *_merged(products)):
        if whole(other) != whole(kept):
            part_of[whole(other)] = whole(kept)
    parts = defaultdict(list)
    for key in sorted(part_of):
        parts[whole(key)].append(by_key[key])
    return [_whole([each, *parts[each.key]]) for each in products if each.key not in part_of]


def _whole(parts: list[Assembled]) -> Assembled:
    if len(parts) == 1:
        return parts[0]
    listings, sold = [x for part in parts for x in part.listings], [x for part in parts for x in part.sold]
    return Assembled(parts[0].key, listings, sold, parts=parts)


def _with_one_sku(products: list[Assembled]) -> Iterator[tuple[str, str]]:
    """Where no platform gives that SKU to two products."""
    by_sku = defaultdict(list)
    for product in products:
        skus = {each.sku for each in product.listings if each.origin != MERCHANT}
        skus = {plain(sku) for sku in skus or {each.item.sku for each in product.sold} if sku}
        if len(skus) == 1:
            by_sku[skus.pop()].append(product)
    for alike in (each for each in by_sku.values() if len(each) > 1):
        platforms = Counter(platform for each in alike for platform in each.platforms or {""})
        origins = Counter(
            x for each in alike for x in {listing.origin for listing in each.listings} - {MERCHANT}
        )
        are_apart = max([*platforms.values(), *origins.values()]) == 1
        if are_apart and (len(platforms) > 2 or not any(each.ambiguous for each in alike)):
            kept, *others = sorted(alike, key=lambda x: (not x.listed, "shopify" not in x.platforms, x.key))
            yield from ((kept.key, each.key) for each in others)


def _merged(products: list[Assembled]) -> Iterator[tuple[str, str]]:
    entered = sorted(
        (listing.observed_at, listing.id, listing.facts["merged_into"], product.key)
        for product in products
        for listing in product.listings
        if listing.origin == MERCHANT and listing.facts.get("merged_into")
    )
    finder = ProductFinder((*each.names(), ()) for each in products if entered)
    for *_, names, key in entered:
        if kept := finder.find(*names):
            yield kept, key
