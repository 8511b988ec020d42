"""Builds the products from every listing and everything sold.

It is a function of those two sets alone, which is why import order never changes the result.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tango_core.domain.assembled import Assembled, SoldItem
from tango_core.domain.identity import key_from_sku
from tango_core.domain.listings import MERCHANT, Listing, under_current_keys, under_one_spelling
from tango_core.domain.product_match import Match, Matcher, split_options, variant_name
from tango_core.domain.records import AMAZON_STOCK, Item
from tango_core.domain.same_products import joined
from tango_core.domain.spellings import FullSkus, Mention, first_spellings, plain
from tango_core.domain.superseded_exports import GONE, LastSync, SyncedCatalogues, is_synced


def assemble(
    listings: Iterable[Listing], sold: Iterable[SoldItem], syncs: Sequence[LastSync] = ()
) -> list[Assembled]:
    listings, sold = _with_full_skus(list(listings), list(sold))
    listings = under_current_keys(under_one_spelling(listings))
    synced, pools = SyncedCatalogues(listings, syncs), _pools(listings)
    pooled = {each.id for pool in pools.values() for each in pool}
    products: dict[str, Assembled] = {}
    matcher = Matcher()

    def product(key: str, ambiguous: bool = False) -> Assembled:
        found = products.setdefault(key, Assembled(key))
        found.ambiguous |= ambiguous
        return found

    stages: defaultdict[str, list[Listing]] = defaultdict(list)
    for listing in synced.current(each for each in listings if each.id not in pooled):
        stages[_stage(listing)].append(listing)

    # Each stage is matched against the ones before it and only then added, so order within it is moot.
    for stage in ("identified", "named"):
        for listing, key, ambiguous in _places(stages[stage], matcher, products):
            product(key, ambiguous).listings.append(listing)
            for each in (listing, *pools.get(listing.id, ())):
                name = "" if each.origin == AMAZON_STOCK else each.name
                matcher.add(key, each.sku, name, each.facts.get("options", ()))
        matcher.learn_what_skus_name()

    sold = [each._replace(item=synced.current_item(each.item)) for each in sold] if syncs else sold
    for with_code in (True, False):
        stage_items = [each for each in sold if bool(each.item.sku or each.item.product_id) == with_code]
        matches = [_match(matcher, each.item) for each in stage_items]
        keys = _sold_keys(stage_items, matches, matcher.skus_name_styles)
        spelt = first_spellings(keys) | first_spellings(products)
        keys = [key if key in products else spelt[plain(key)] for key in keys]
        for each, match, key in zip(stage_items, matches, keys, strict=True):
            product(key, match.ambiguous).sold.append(each)
            if not products[key].listed and not match.ambiguous:
                matcher.add(key, each.item.sku, each.item.name)

    by_sku = _by_sku(products.values()) if stages["nameless"] else {}
    for listing in stages["nameless"]:
        match = matcher.match(listing.key, listing.sku, listing.name)
        sharing = by_sku.get(plain(listing.sku), []) if match.ambiguous else []
        # Sizes that share a SKU share its cost and terms, but a count fits none of them.
        for size in sharing:
            size.listings.append(listing._replace(counts=()))
        if listing.counts or not sharing:
            product(match.key or listing.key, match.ambiguous).listings.append(listing)

    for listing in (each for each in listings if GONE in each.facts and each.facts.get("costs")):
        if sold_as := matcher.match("", *listing.facts[GONE]).key:
            products[sold_as].deleted.append(listing)

    # What the merchant enters can amend any product, but makes none.
    spelt = first_spellings(products if stages["entered"] else ())
    for listing in stages["entered"]:
        found = listing.key if listing.key in products else spelt.get(plain(listing.key))
        if found := found or matcher.match("", listing.sku, listing.name).key:
            products[found].listings.append(listing)
    return joined(list(products.values()), matcher.skus_name_styles)


def _match(matcher: Matcher, item: Item) -> Match:
    """A table has in columns the options that a platform has in the name."""
    # A shop may change a SKU and keep the name. On a marketplace, another SKU is another listing.
    by_name = not (item.sku and (item.product_id.startswith("etsy:") or item.product_id == item.sku.upper()))
    if options := [option for option in (item.size, item.color) if option]:
        found = matcher.match(
            item.product_id, item.sku, variant_name(item.name or item.sku, options), by_name
        )
        if found.key:
            return found
    return matcher.match(item.product_id, item.sku, item.name, by_name)


def _with_full_skus(listings: list[Listing], sold: list[SoldItem]) -> tuple[list[Listing], list[SoldItem]]:
    mentions = [Mention(each.item.sku, each.item.name, each.last_price) for each in sold]
    mentions += [
        Mention(each.sku, each.name, each.facts.get("price"), (each.origin, at))
        for each in listings
        if each.origin != MERCHANT
        for at in {each.first_observed_at, each.observed_at}
    ]
    skus = FullSkus(mentions)

    def listed(each: Listing) -> Listing:
        if (sku := skus.of(each.sku)) == each.sku:
            return each
        return each._replace(key=skus.in_key(each.key, each.sku), facts=each.facts | {"sku": sku})

    def ordered(each: SoldItem) -> SoldItem:
        item = each.item
        if (sku := skus.of(item.sku)) == item.sku:
            return each
        return each._replace(item=item._replace(sku=sku, product_id=skus.in_key(item.product_id, item.sku)))

    return list(map(listed, listings)), list(map(ordered, sold))


def _pools(listings: list[Listing]) -> dict[int, list[Listing]]:
    """By a listing's id, the variations that draw on its stock. They lend it their names and no more."""
    stored = {(each.origin, each.key): each for each in listings}
    return {
        parent.id: [
            variation
            for key in parent.facts["aliases"]
            if (variation := stored.get((parent.origin, key))) and variation.observed_at <= parent.observed_at
        ]
        for parent in listings
        if "aliases" in parent.facts and not is_synced(parent)
    }


def _by_sku(products: Iterable[Assembled]) -> dict[str, list[Assembled]]:
    found: defaultdict[str, list[Assembled]] = defaultdict(list)
    for product in products:
        skus = [listing.sku for listing in product.listings] or [each.item.sku for each in product.sold]
        for sku in {plain(sku) for sku in skus if sku}:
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
            claims[listing.origin, key].add((plain(listing.sku), plain(listing.name)))

    def gives_way(listing: Listing, key: str) -> bool:
        rivals = claims[listing.origin, key]
        if not listing.sku or key == listing.key or len(rivals) == 1:
            return False
        names = {plain(other.name) for other in products[key].listings}
        return [name for _, name in rivals if name in names] != [plain(listing.name)]

    return [(each, each.key if gives_way(each, key) else key, ambiguous) for each, key, ambiguous in placed]


def _place(listing: Listing, matcher: Matcher, products: dict[str, Assembled]) -> tuple[str, bool]:
    if listing.has_own_id:
        return listing.key, False
    match = matcher.match(listing.key, listing.sku, listing.name)
    if match.key is None:
        return listing.key, match.ambiguous
    # Two catalogue entries with one name and different SKUs are two products.
    skus = {plain(other.sku) for other in products[match.key].listings if other.sku}
    differs = listing.sku and skus and plain(listing.sku) not in skus
    return listing.key if differs else match.key, False


def _sold_keys(sold: list[SoldItem], matches: list[Match], skus_name_styles: bool) -> list[str]:
    """An unmatched SKU is one product, even if only some of its spellings matched by name."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each, match in zip(sold, matches, strict=True):
        if match.key and each.item.sku:
            votes[plain(each.item.sku)][match.key] += 1
    keys = []
    for each, match in zip(sold, matches, strict=True):
        item, siblings = each.item, votes.get(plain(each.item.sku), ())
        if match.key or match.ambiguous:
            keys.append(match.key or "unmatched:" + key_from_sku(item.sku, item.name, shared=True))
        elif skus_name_styles and split_options(item.name)[1]:
            keys.append(item.product_id or key_from_sku(item.sku, item.name, shared=True))
        elif len(siblings) == 1:
            keys.append(next(iter(siblings)))
        else:
            keys.append(item.product_id or key_from_sku(item.sku, item.name))
    return keys
