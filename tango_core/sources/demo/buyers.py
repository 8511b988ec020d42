"""Invented customers. Each follows from a number, so a large shop keeps none of them in memory."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tango_core.domain.records import Buyer


class Market(NamedTuple):
    country: str
    percent_of_customers: int
    tax_percent: int
    shipping_cents: int
    # City and region.
    places: tuple[tuple[str, str], ...]


_MARKETS = (
    Market("US", 44, 7, 595, (("Austin", "TX"), ("Chicago", "IL"), ("Denver", "CO"), ("Seattle", "WA"))),
    Market("GB", 16, 20, 1195, (("Leeds", ""), ("Bristol", ""), ("Glasgow", ""))),
    Market("CA", 12, 12, 995, (("Toronto", "ON"), ("Montréal", "QC"), ("Vancouver", "BC"))),
    Market("DE", 10, 19, 1295, (("Berlin", ""), ("München", ""), ("Köln", ""))),
    Market("FR", 7, 20, 1295, (("Lyon", ""), ("Nantes", ""))),
    Market("AU", 5, 10, 1795, (("Melbourne", "VIC"), ("Perth", "WA"))),
    Market("NL", 4, 21, 1295, (("Utrecht", ""),)),
    Market("JP", 2, 10, 1695, (("Osaka", ""),)),
)
_HUNDRED_CUSTOMERS = [market for market in _MARKETS for _ in range(market.percent_of_customers)]

# 49 and 48 share no factor, so the first 2,352 customers all have different names.
_FIRST_NAMES = (  # noqa: SIM905
    "Ada Ben Chloé Dev Elif Finn Greta Hugo Ines Jonas Kira Liam Maya Noor Omar Priya Quinn Rosa Sam Tara "
    "Umar Vera Wes Xena Yuki Zoë Amir Bea Cal Dana Emil Faye Gus Hana Ivan José Kofi Lena Milo Nina Otto "
    "Pia Ravi Sofia Theo Uma Vik Wanda Yara"
).split()
_SURNAMES = [
    stem + ending
    for ending in ("ton", "ford", "well", "wood", "berg", "stead", "worth", "field")
    for stem in ("Demo", "Mock", "Sample", "Test", "Dummy", "Example")
]
_CUSTOMERS_PER_REGULAR = 160
_REGULARS_SHARE = 0.15


def invent_buyers(orders: int, customers: int, draw: Callable[[], float]) -> Iterator[tuple[Buyer, Market]]:
    """One for each order, and exactly `customers` different ones."""
    known = 0
    regulars = customers // _CUSTOMERS_PER_REGULAR + 1
    for remaining in range(orders, 0, -1):
        if not known or draw() * remaining < customers - known:
            number = known
            known += 1
        elif draw() < _REGULARS_SHARE:
            # The shop's first customers are its regulars; the lesser of two draws sets them apart.
            number = int(min(known, regulars) * min(draw(), draw()))
        else:
            # Anyone else is likeliest to come back soon after a first order.
            chance = draw()
            number = known - 1 - int(known * chance * chance)
        yield _customer(number)


def _customer(number: int) -> tuple[Buyer, Market]:
    # Steps of 37 visit all hundred places without putting compatriots next to each other.
    market = _HUNDRED_CUSTOMERS[number * 37 % 100]
    city, region = market.places[number // 7 % len(market.places)]
    name = f"{_FIRST_NAMES[number % len(_FIRST_NAMES)]} {_SURNAMES[number * 7 % len(_SURNAMES)]}"
    key = f"cust_{number + 1001}"
    return Buyer(key, name, key + "@example.com", city, region, market.country), market
