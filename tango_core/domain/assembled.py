"""One product, and what its listings and its sales say of it together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tango_core.domain.cost_history import Stated, stated_in
from tango_core.domain.identity import key_from_sku
from tango_core.domain.kinds import infer_kind
from tango_core.domain.listings import MERCHANT, Listing
from tango_core.domain.periods import day_from
from tango_core.domain.product_match import split_options, variant_name
from tango_core.domain.records import AMAZON_STOCK, GIFT_CARDS, Item
from tango_core.domain.stock import Dated, includes
from tango_core.domain.superseded_exports import is_synced, synced_origin
from tango_core.domain.text import caseless
from tango_core.domain.vendors import Named

_IDENTITY = ("id", "title", "options", "option_names", "sku", "handle")
_NAMELESS = key_from_sku("", "")


class SoldItem(NamedTuple):
    id: int
    item: Item
    lines: int
    priced_lines: int
    # Of its last sale at a price in the shop's currency.
    last_day: int
    last_price: int | None
    # The day of its last line on any real order.
    last_seen: int = 0
    in_fractions: bool = False

    @property
    def last_date(self) -> str:
        return day_from(self.last_seen).isoformat()


@dataclass
class Assembled:
    key: str
    listings: list[Listing] = field(default_factory=list)
    sold: list[SoldItem] = field(default_factory=list)
    ambiguous: bool = False
    # Listings that their platform has deleted. Only their costs count.
    deleted: list[Listing] = field(default_factory=list)
    # Where it is made of several, the one that gives it its id first. It has all their listings and sales.
    parts: Sequence["Assembled"] = ()

    @property
    def platforms(self) -> set[str]:
        """Those that give it an id of their own."""
        ids = [each.item.product_id for each in self.sold if ":" in each.item.product_id]
        origins = [each.origin.removeprefix(synced_origin("")) for each in self.listings if each.has_own_id]
        return {re.split("[-:]", each)[0] for each in (*ids, *origins)} - {MERCHANT}

    def names(self) -> tuple[str, str, str]:
        facts = self.facts()
        return self.key, facts.get("sku", ""), facts["name"]

    @property
    def listed(self) -> bool:
        """In the catalogue, rather than only seen on orders."""
        return any(
            listing.origin != MERCHANT and listing.name and listing.facts.get("listed", True)
            for listing in self.listings
        )

    @property
    def dropped_at(self) -> str | None:
        """The date of a whole export without it, unless it was listed, counted or sold after that."""
        if self.parts:
            dates = [each.dropped_at or "" for each in self.parts if each.listed]
            at = max(dates, default="")
            return at if at and all(dates) and all(each.last_date <= at for each in self.sold) else None
        # What Amazon no longer holds may be sent to it again.
        imported = [each for each in self.listings if each.origin not in (MERCHANT, AMAZON_STOCK)]
        if any(each.origin == AMAZON_STOCK and not each.dropped_at for each in self.listings):
            return None
        # A merchant's own table cannot speak for a platform.
        speaking = [each for each in imported if each.has_own_id] or imported
        if not (at := max((each.dropped_at for each in speaking), default="")):
            return None
        seen = [each.observed_at if is_synced(each) else each.exported_at for each in imported]
        seen += [count.at for each in self.listings for count in each.counts]
        return None if max(seen) >= at or any(each.last_date > at for each in self.sold) else at

    def facts(self) -> dict[str, Any]:
        """`overruled` lists those that the merchant gave another value than an import."""
        if self.parts:
            return _of_the_whole([each.facts() for each in self.parts])
        facts = self._facts_from_sales()
        # A marketplace's price and title give way to the shop's own.
        by_rank = sorted(
            self.listings, key=lambda x: (x.origin != AMAZON_STOCK, x.observed_at, x.origin, x.key)
        )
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
            name: value
            for name, value in entered.items()
            if value is not None and name not in (*_IDENTITY, "costs")
        }
        facts |= entered
        facts["overruled"] = [name for name in entered if imported.get(name, "") not in ("", entered[name])]
        # A sheet of costs may spell a name its own way; the platform's spelling stands.
        for listing in by_rank:
            if listing.has_own_id and listing.origin != MERCHANT:
                facts |= {"options": [], "option_names": []} if "handle" in listing.facts else {}
                facts |= {name: listing.facts[name] for name in _IDENTITY if name in listing.facts}
        title = (
            facts.get("title") or facts.get("sku") or ("Unnamed item" if self.key == _NAMELESS else self.key)
        )
        facts["name"] = variant_name(title, facts.get("options", ()))
        facts["family"] = title if self.listed else split_options(title)[0]
        is_gift_card = any(each.item.category == GIFT_CARDS for each in self.sold)
        facts.setdefault("kind", "gift_card" if is_gift_card else infer_kind(title, facts.get("ships", True)))
        prices = [(each.last_day, each.last_price) for each in self.sold if each.last_price]
        facts["price_is_last_sold"] = bool(prices) and facts.get("price") is None
        if facts["price_is_last_sold"]:
            facts["price"] = max(prices)[1]
        return facts

    def stated_costs(self) -> list[Stated]:
        """Of a product in parts: the merchant's for any, and the imported ones of the first that has some."""
        if self.parts:
            of_parts = [each.stated_costs() for each in self.parts]
            imported = ([each for each in part if each.by == "import"] for part in of_parts)
            entered = [each for part in of_parts for each in part if each.by == "merchant"]
            return [*next(filter(None, imported), []), *entered]
        by_origin = sorted([*self.listings, *self.deleted], key=lambda each: (each.origin, each.key))
        return [each for x in by_origin for each in stated_in(x.facts, x.observed_at, x.origin == MERCHANT)]

    def own_count(self) -> tuple[str, Dated] | None:
        """The latest of the merchant's own stock, and its origin. None where that is unknown."""
        by_age = sorted(
            (each for each in self.listings if each.counts and each.origin != AMAZON_STOCK),
            key=lambda each: (each.counts[-1].at, each.origin, each.key),
        )
        imported = [(x.origin, x.counts[-1]) for x in by_age if x.origin != MERCHANT and not x.is_restocked]
        entered = [(MERCHANT, count) for each in by_age if each.origin == MERCHANT for count in each.counts]
        latest = max(entered, key=lambda each: each[1].change_id, default=None)
        if imported and (latest is None or includes(imported[-1][1], latest[1])):
            latest = imported[-1]
        is_known = latest and latest[1].quantity is not None and not self.dropped_at
        return latest if is_known and self.facts().get("tracked", True) else None

    def vendors(self) -> list[Named]:
        named = [Named(each.last_date, False, -each.lines, each.item.vendor) for each in self.sold]
        named += [
            Named(each.observed_at[:10], True, 0, each.facts.get("vendor", ""))
            for each in sorted(self.listings, key=lambda each: (each.observed_at, each.origin, each.key))
        ]
        # Of one day's listings, the later one holds.
        return [
            each._replace(newness=rank) if each.is_listed else each
            for rank, each in enumerate(named)
            if each.vendor
        ]

    def _facts_from_sales(self) -> dict[str, Any]:
        if not self.sold:
            return {}
        # Lines without a price are often a clerk's remark ("damaged"), not the product's name.
        usual_first = sorted(
            self.sold, key=lambda each: (-each.priced_lines, -each.lines, each.item[:6], str(each.item))
        )
        items = [each.item for each in usual_first]
        latest_first = sorted(usual_first, key=lambda each: -each.last_seen)
        facts: dict[str, Any] = {
            "sku": next((item.sku for item in items if item.sku), ""),
        }
        for name in ("category", "supplier", "tags", "kind"):
            if stated := next(filter(None, (getattr(each.item, name) for each in latest_first)), ""):
                facts[name] = tags_in(stated) if name == "tags" else stated
        if not self.listed:
            facts["title"] = _common_name([item.name for item in items if item.name])
            facts["ships"] = items[0].ships
        return facts


def _of_the_whole(of_parts: list[dict[str, Any]]) -> dict[str, Any]:
    """The first part's, and what only the others know."""
    facts = {
        name: value for part in reversed(of_parts) for name, value in part.items() if value not in ("", [])
    }
    priced = min(of_parts, key=lambda part: (part.get("price") is None, part["price_is_last_sold"]))
    own = {name: of_parts[0].get(name, []) for name in ("options", "option_names", "overruled")}
    return facts | own | {name: priced.get(name) for name in ("price", "price_is_last_sold")}


def tags_in(text: str) -> list[str]:
    return [tag for tag in map(str.strip, re.split("[,;|]", text)) if tag]


def _common_name(names: list[str]) -> str:
    """The usual name, less the options that vary: all sizes under one SKU are not "size 40"."""
    if not names:
        return ""
    title, options = split_options(names[0])
    for other_title, others in map(split_options, names[1:]):
        if other_title == title and len(others) == len(split_options(names[0])[1]):
            options = [option for option in options if option in others]
    return variant_name(title, options)
