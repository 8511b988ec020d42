"""Checks the orders that Tango holds against Shopify's count, and finds those that make the difference."""

from collections.abc import Collection

from tango_core.domain.errors import PlatformFault
from tango_core.sources.shopify.client import Client
from tango_core.sources.shopify.orders import Orders
from tango_core.sources.web import PAUSES

# Listing more ids than this takes longer than counting each half of them.
MOST_LISTED = 1_000


def miscounted(client: Client, orders: Orders, search: str, held: Collection[str]) -> set[str]:
    """The orders that only one side has, of those that the search finds."""

    def among(ids: list[int], above: int | None, up_to: int | None) -> set[str]:
        bounds = (f"id:{sign}{bound}" for sign, bound in ((">", above), ("<=", up_to)) if bound)
        chosen = " ".join([search, *bounds]).strip()
        if (count := orders.count(chosen)) == len(ids):
            return set()
        if len(ids) <= MOST_LISTED:
            return listed(client, orders, chosen, count) ^ set(map(str, ids))
        half = len(ids) // 2
        return among(ids[:half], above, ids[half - 1]) | among(ids[half:], ids[half - 1], up_to)

    ids = sorted(int(each) for each in held if each.isdecimal())
    # Newer orders are counted apart, or one that has just come in would hide one that was deleted.
    return among(ids, None, ids[-1]) | among([], ids[-1], None) if ids else among([], None, None)


def listed(client: Client, orders: Orders, search: str, count: int) -> set[str]:
    """The ids, at least as many as are counted.

    A count can lag, and an order that comes meanwhile can hide a missing one, so a change means another try.
    """
    found = set[str]()
    for tries, pause in enumerate((*PAUSES[:5], 0)):
        found |= orders.numbers(search)
        before, count = count, orders.count(search)
        if len(found) >= (min if tries else max)(before, count):
            return found
        client.wait(pause, "Shopify counts more orders than it lists")
    raise short_of(len(found), count, "orders")


def confirm_gone(client: Client, orders: Orders, number: str) -> None:
    """For an order that was not sent. The search may list a deleted one a little longer."""
    for pause in PAUSES[:5]:
        if number not in orders.numbers(f"id:>{int(number) - 1} id:<={number}"):
            return
        client.wait(pause, "Shopify lists an order that it does not send")
    raise PlatformFault(f"Shopify lists order {number} but does not send it, so nothing was changed.")


def short_of(found: int, count: int, kind: str) -> PlatformFault:
    return PlatformFault(
        f"Shopify lists only {found:,} of the {count:,} {kind} that it counts, so nothing was changed."
    )
