"""Whom a product is bought from now: the vendor that was last named for it, or for its style."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tango_core.domain.spellings import plain


class Named(NamedTuple):
    """The later of two sorts last."""

    day: str
    is_listed: bool
    # On the day of a change both are named, and the newcomer has had the fewer lines.
    newness: int
    vendor: str


class Variant(NamedTuple):
    family: str
    # Blank where no platform groups it with others.
    handle: str
    vendors: Sequence[Named]


def latest_vendors(variants: Sequence[Variant]) -> list[str]:
    """A size that has not sold since its style changed vendor has changed too."""
    styles: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    handles: defaultdict[str, set[str]] = defaultdict(set)
    for each in variants:
        handles[plain(each.family)].update([each.handle] if each.handle else [])
    for at, each in enumerate(variants):
        # A size that has left the catalogue goes with the one product of its title.
        only = handles[plain(each.family)]
        handle = each.handle or (min(only) if len(only) == 1 else "")
        styles[(handle, "") if handle else ("", plain(each.family))].append(at)

    found = [""] * len(variants)
    for (handle, _), sizes in styles.items():
        histories = [sorted(variants[at].vendors) for at in sizes]
        latest = max((history[-1] for history in histories if history), default=None)
        if latest is None:
            continue
        # A title alone may cover goods of several vendors, so there a size must have made the change itself.
        former = {
            each.vendor for some in histories if some and some[-1].vendor == latest.vendor for each in some
        }
        for at, history in zip(sizes, histories, strict=True):
            own = history[-1] if history else None
            if own and own.is_listed and own.day >= latest.day:
                found[at] = own.vendor
            elif handle or (own and own.vendor in former):
                found[at] = latest.vendor
            elif own:
                found[at] = own.vendor
    return found
