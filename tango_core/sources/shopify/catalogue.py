"""Reads the variants that have changed, or all of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from tango_core.domain.links import Held, Removed, SyncLog
from tango_core.domain.records import Product
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.client import Client, Node
from tango_core.sources.shopify.counts import short_of
from tango_core.sources.shopify.exports import Exports, NoExport
from tango_core.sources.shopify.records import number_in, product_from, product_id
from tango_core.sources.shopify.search import in_turn
from tango_core.sources.values import reading

_PRODUCTS_PER_SEARCH = 50
# More variants take over a minute's worth of points.
MOST_PAGED = 250


class Catalogue:
    def __init__(self, client: Client, held: Held, with_locations: bool, log: SyncLog) -> None:
        self._client, self._held, self._log = client, held, log
        self._allowed: Callable[[str], str] = str if with_locations else queries.without_location_names

    def whole(self, count: int) -> Iterator[Product | Removed]:
        """`count` is Shopify's."""
        unseen = set(self._held.products)
        for product in self._exported() if count > MOST_PAGED else self._paged():
            unseen.discard(product.id or "")
            yield product
        yield from self._again(unseen)
        yield from self._counted(count)

    def changed(self, search: str, glance: Node) -> Iterator[Product | Removed]:
        """`glance` answers `anything_new`. A cost and a stock level each have their own time of change."""
        yield from self._again({product_id(each["id"]) for each in self._changed_variants(search, glance)})
        yield from self._counted(glance["productVariantsCount"]["count"])

    def _exported(self) -> Iterator[Product]:
        exports = Exports(self._client)
        try:
            for variant in exports.records(exports.start(self._allowed(queries.EXPORTED_VARIANTS))):
                yield self._record(variant, variant.get("inventoryLevels", []))
        except NoExport as refusal:
            self._log.note(f"Shopify made no export ({refusal}), so products were read page by page.")
            yield from self._paged()

    def _paged(self) -> Iterator[Product]:
        return map(self._product, self._by_id(self._allowed(queries.VARIANTS), "productVariants"))

    def _counted(self, count: int) -> Iterator[Product | Removed]:
        """Not every deletion is known to leave an event, but each changes the count."""
        if count != len(self._held.products):
            listed = {product_id(each["id"]) for each in self._by_id(queries.VARIANT_IDS, "productVariants")}
            yield from self._again(listed ^ self._held.products.keys())
            if len(listed) < count:
                now = self._client.ask(queries.VARIANT_COUNT)["productVariantsCount"]["count"]
                if len(listed) < now:
                    raise short_of(len(listed), now, "variants")

    def _changed_variants(self, search: str, glance: Node) -> Iterator[Node]:
        def every(query: str, /, *path: str, **variables: str) -> Iterator[Node]:
            return chain.from_iterable(self._client.pages(query, *path, **variables))

        if glance["productVariants"]["nodes"]:
            yield from self._by_id(queries.VARIANT_IDS, "productVariants", search)
        if glance["products"]["nodes"]:
            families = [
                number_in(each["id"]) for each in self._by_id(queries.CHANGED_PRODUCTS, "products", search)
            ]
            for at in range(0, len(families), _PRODUCTS_PER_SEARCH):
                some = f"product_ids:{','.join(families[at : at + _PRODUCTS_PER_SEARCH])}"
                yield from self._by_id(queries.VARIANT_IDS, "productVariants", some)
        if glance["inventoryItems"]["nodes"]:
            for item in self._by_id(queries.CHANGED_ITEMS, "inventoryItems", search):
                yield from item["variants"]["nodes"]
        places: Iterable[Node] = [
            each for each in glance["locations"]["nodes"] if each["inventoryLevels"]["nodes"]
        ]
        if glance["locations"]["pageInfo"]["hasNextPage"]:
            places = every(queries.LOCATIONS, "locations")
        for place in places:
            for level in every(
                queries.CHANGED_LEVELS, "node", "inventoryLevels", id=place["id"], query=search
            ):
                yield from level["item"]["variants"]["nodes"]

    def _by_id(self, query: str, root: str, search: str = "") -> Iterator[Node]:
        def onward(last: Node) -> str:
            return f"{search} id:>{number_in(last['id'])}".strip()

        return chain.from_iterable(in_turn(self._client, query, root, search, onward))

    def _again(self, keys: set[str]) -> Iterator[Product | Removed]:
        ids = [f"gid://shopify/ProductVariant/{key.partition(':')[2]}" for key in sorted(keys)]
        for gid, variant in chain.from_iterable(
            self._client.nodes(self._allowed(queries.VARIANTS_BY_ID), ids)
        ):
            yield self._product(variant) if variant else Removed("product", product_id(gid))

    def _product(self, variant: Node) -> Product:
        more = self._allowed(queries.more_of("InventoryItem", "inventoryLevels"))
        return self._record(variant, self._client.whole(variant["inventoryItem"], "inventoryLevels", more))

    def _record(self, variant: Node, levels: list[Node]) -> Product:
        with reading(f"variant {number_in(variant['id'])}"):
            return product_from(variant, levels, self._client.web.now)
