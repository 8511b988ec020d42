"""Where a product's stock is: on the merchant's own shelves, and at Amazon."""

from collections.abc import Sequence
from typing import NamedTuple

from tango_core.domain.assembled import Assembled, SoldItem
from tango_core.domain.listings import MERCHANT
from tango_core.domain.records import AMAZON_STOCK
from tango_core.domain.stock import Dated


class Shelf(NamedTuple):
    counted: Dated
    # Those whose sales come off it.
    sold: Sequence[SoldItem]
    is_at_amazon: bool = False
    # The count by location, where it names them.
    places: Sequence[tuple[str, float]] = ()


def shelves_of(product: Assembled) -> list[Shelf]:
    """Those that were counted. Deliveries go on the first."""
    counted = _own_counts(product)
    with_a_shelf = {each.id for part, _ in counted[1:] for each in part.sold}
    rest = [each for each in product.sold if each.id not in with_a_shelf]
    shelves = [
        Shelf(count, part.sold if at else rest, places=_places(part, count))
        for at, (part, count) in enumerate(counted)
    ]
    held = [each for each in product.listings if each.origin == AMAZON_STOCK and each.counts]
    if held:
        # Amazon's report leaves out what it no longer holds.
        units = sum(each.counts[-1].quantity or 0 for each in held if not each.dropped_at)
        latest = max(each.counts[-1][:2] for each in held)
        shelves.append(Shelf(Dated(*latest, units), product.sold, is_at_amazon=True))
    return shelves


def _places(product: Assembled, count: Dated) -> Sequence[tuple[str, float]]:
    return next((each.places for each in product.listings if each.counts and each.counts[-1] is count), ())


def _own_counts(product: Assembled) -> list[tuple[Assembled, Dated]]:
    """Two rows of one file add up. Two platforms count the same shelf, and so the later one holds."""
    found = [(part, *own) for part in product.parts or [product] if (own := part.own_count())]
    if len(found) > 1:
        merged_at = max(
            (each.observed_at for each in product.listings if "merged_into" in each.facts), default=""
        )
        _, latest, count = max(found, key=lambda each: (each[2].at, each[2].change_id))
        if latest == MERCHANT and count.at >= merged_at:
            return [(product, count)]
        imported = max(((count.at, origin) for _, origin, count in found if origin != MERCHANT), default=())
        found = [each for each in found if each[1] in (MERCHANT, *imported)]
    return [(part, count) for part, _, count in found]
