"""What a refund was for, where the source gives only its amount. Amounts are minor units."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from tango_core.domain.money import spread

# With more ways to return part of an order, one of them fits an amount by chance.
_MOST_WAYS = 256


class Held(NamedTuple):
    """What the customer still has of a line, and what that cost after discounts and without tax."""

    units: float
    worth: int
    ships: bool = True
    discounted: bool = False


class Split(NamedTuple):
    """The two lists have one value per line."""

    units: list[float]
    returns: list[int]
    shipping: int
    tax: int


def pro_rata(amount: int, lines: Sequence[Held], shipping: int, tax: int, whole: bool) -> Split:
    """An amount does not say which units came back, unless it is for the `whole` order."""
    weights = [*(line.worth for line in lines), max(shipping, 0), max(tax, 0)]
    *shares, shipping, tax = spread(amount, weights) if any(weights) else weights
    return Split([line.units if whole else 0 for line in lines], shares, shipping, tax)


def exact_split(amount: int, lines: Sequence[Held], shipping: int, tax: int) -> Split | None:
    """The one line that comes to the amount, with its tax, else the one choice of units that does."""
    if amount <= 0:
        return None
    rates = _tax_rates(lines, shipping, tax)
    for choices in (_single_lines(lines), _any_units(lines)):
        fitting = [split for choice in choices if (split := _fit(amount, lines, *choice, shipping, rates))]
        if fitting:
            return fitting[0] if len(fitting) == 1 else None
    return None


# The units of each line, and whether shipping is refunded too.
_Choice = tuple[Sequence[float], bool]


class _Rate(NamedTuple):
    share: float
    on_unshipped: bool
    on_shipping: bool


def _single_lines(lines: Sequence[Held]) -> Iterator[_Choice]:
    """And shipping alone, which often costs what a fee does."""
    yield [0] * len(lines), True
    for at, line in enumerate(lines):
        if line.worth and line.units and len(lines) <= _MOST_WAYS:
            yield [line.units if other == at else 0 for other in range(len(lines))], False


def _any_units(lines: Sequence[Held]) -> Iterator[_Choice]:
    counts = [_returnable(line) for line in lines]
    if prod(map(len, counts)) <= _MOST_WAYS:
        yield from product(product(*counts), (False, True))


def _returnable(line: Held) -> Sequence[float]:
    if not (line.worth and line.units):
        return [0]
    return range(int(line.units) + 1) if line.units == int(line.units) else [0, line.units]


def _tax_rates(lines: Sequence[Held], shipping: int, tax: int) -> set[_Rate]:
    """No source says whether shipping, or a fee that is not shipped, was taxed."""
    rates = set()
    for on_unshipped, on_shipping in product((True, False), repeat=2):
        taxed = sum(line.worth for line in lines if line.ships or on_unshipped)
        if taxed := taxed + (shipping if on_shipping else 0):
            rates.add(_Rate(tax / taxed, on_unshipped, on_shipping))
    return rates


def _fit(
    amount: int,
    lines: Sequence[Held],
    units: Sequence[float],
    with_shipping: bool,
    shipping: int,
    rates: set[_Rate],
) -> Split | None:
    if with_shipping and shipping <= 0:
        return None
    shipping = shipping if with_shipping else 0
    worth = [
        round(line.worth * back / line.units) if back else 0 for line, back in zip(lines, units, strict=True)
    ]
    shipped = sum(value for line, value in zip(lines, worth, strict=True) if line.ships)
    rest = amount - sum(worth) - shipping
    # The platform rounds a line's share of the discount, and each of its taxes, in its own way.
    slack = sum(line.discounted for line, back in zip(lines, units, strict=True) if back)
    for share, on_unshipped, on_shipping in sorted(rates):
        tax = share * ((sum(worth) if on_unshipped else shipped) + (shipping if on_shipping else 0))
        if tax and abs(rest - tax) <= slack + 2:
            return Split(list(units), worth, shipping, rest)
        if not tax and abs(rest) <= slack:
            returns = spread(sum(worth) + rest, worth) if rest else worth
            return Split(list(units), returns, shipping, 0)
    return None
