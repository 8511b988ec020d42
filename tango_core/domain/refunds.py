"""What a refund was for, where the source gives only its amount. Amounts are minor units."""

from collections.abc import Iterator, Sequence
from itertools import compress, product
from math import prod
from typing import NamedTuple

from tango_core.domain.kinds import infer_kind
from tango_core.domain.money import spread
from tango_core.domain.quantities import exact
from tango_core.domain.records import Item

# With more ways to return part of an order, one of them fits an amount by chance.
_MOST_WAYS = 256
_HIGHEST_TAX_RATE = 0.28
_DEEPEST_DISCOUNT = 0.95


class Held(NamedTuple):
    """What the customer still has of a line, and what that cost after its discount and without tax."""

    item: Item
    units: float
    worth: int
    discount: int = 0

    def less(self, units: float, worth: int) -> "Held":
        left = max(self.worth - worth, 0)
        discount = self.discount * left // self.worth if self.worth else self.discount
        return Held(self.item, max(exact(self.units - units), 0), left, discount)


class Split(NamedTuple):
    """The two lists have one value per line."""

    units: list[float]
    returns: list[int]
    shipping: int
    tax: int


class _Choice(NamedTuple):
    units: Sequence[float]
    with_shipping: bool


def still_held(sold: Sequence[Held], returned: Sequence[Held]) -> list[Held]:
    """Each line, less what has come back of its item."""
    back: dict[Item, tuple[float, int]] = {}
    for each in returned:
        units, worth = back.get(each.item, (0, 0))
        back[each.item] = units + each.units, worth + each.worth
    held = []
    for line in sold:
        units, worth = back.get(line.item, (0, 0))
        held.append(line.less(units, worth))
        back[line.item] = max(units - line.units, 0), max(worth - line.worth, 0)
    return held


def pro_rata(amount: int, lines: Sequence[Held], shipping: int, tax: int, whole: bool) -> Split:
    """An amount does not say which units came back, unless it is for the `whole` order."""
    weights = [*(line.worth for line in lines), max(shipping, 0), max(tax, 0)]
    *shares, shipping, tax = spread(amount, weights) if any(weights) else weights
    return Split([line.units if whole else 0 for line in lines], shares, shipping, tax)


def exact_split(amount: int, lines: Sequence[Held], shipping: int, tax: int) -> Split | None:
    """The one line that comes to the amount, with its tax, else the one choice of units that does."""
    if amount <= 0 or len(lines) > _MOST_WAYS:
        return None
    usual, *others = _what_was_paid(lines)
    tries = [
        (_single_lines, [usual]),
        (_any_units, [usual]),
        (_single_lines, others),
        (_any_units, others[:1]),
    ]
    for choices, readings in tries:
        fitting = {
            (
                choice.with_shipping,
                *sorted((line.item, back) for line, back in zip(lines, choice.units, strict=True) if back),
            ): split
            for paid in readings
            for choice in choices(lines)
            if (split := _fit(amount, lines, paid, choice, shipping, tax))
        }
        if fitting:
            return next(iter(fitting.values())) if len(fitting) == 1 else None
    return None


def _what_was_paid(lines: Sequence[Held]) -> Iterator[list[int]]:
    """No export says which lines an order's discount was for: all, those that ship, or one."""
    yield [line.worth for line in lines]
    prices, discount = [line.worth + line.discount for line in lines], sum(line.discount for line in lines)
    if not discount or len(lines) == 1:
        return
    goods = [price if line.item.ships else 0 for line, price in zip(lines, prices, strict=True)]
    singles = (
        [price if other == at else 0 for other in range(len(lines))] for at, price in enumerate(prices)
    )
    for weights in (goods, *singles) if len(lines) <= 8 else (goods,):
        # Lines are given away, but not sold for a few cents that any small refund would then match.
        if sum(weights) == discount or _DEEPEST_DISCOUNT * sum(weights) >= discount:
            yield [price - share for price, share in zip(prices, spread(discount, weights), strict=True)]


def _single_lines(lines: Sequence[Held]) -> Iterator[_Choice]:
    """And shipping alone, which often costs what a fee does."""
    yield _Choice([0] * len(lines), True)
    for at, line in enumerate(lines):
        if line.worth and line.units:
            yield _Choice([line.units if other == at else 0 for other in range(len(lines))], False)


def _any_units(lines: Sequence[Held]) -> Iterator[_Choice]:
    counts = [_returnable(line) for line in lines]
    if prod(map(len, counts)) <= _MOST_WAYS:
        yield from map(_Choice._make, product(product(*counts), (False, True)))


def _returnable(line: Held) -> Sequence[float]:
    if not (line.worth and line.units):
        return [0]
    return range(int(line.units) + 1) if line.units == int(line.units) else [0, line.units]


def _fit(
    amount: int, lines: Sequence[Held], paid: list[int], choice: _Choice, shipping: int, tax: int
) -> Split | None:
    if choice.with_shipping and shipping <= 0:
        return None
    shares = [back / line.units if back else 0 for line, back in zip(lines, choice.units, strict=True)]
    worth = [round(value * share) for value, share in zip(paid, shares, strict=True)]
    sent = shipping if choice.with_shipping else 0
    rest = amount - sum(worth) - sent
    # The platform rounds a line's share of the discount, and each of its taxes, in its own way.
    slack = sum(line.discount > 0 for line, share in zip(lines, shares, strict=True) if share)
    if not -slack <= rest <= slack + max(tax, 0):
        return None
    for due in _taxes(lines, paid, worth, shipping, sent, tax):
        if abs(rest - due) <= slack + (2 if due else 0):
            its_tax = rest if due else 0
            return Split(list(choice.units), _returns(lines, shares, amount - sent - its_tax), sent, its_tax)
    return None


def _taxes(
    lines: Sequence[Held], paid: list[int], worth: list[int], shipping: int, sent: int, tax: int
) -> Iterator[float]:
    """On `worth` and `sent`. No export says what was taxed: fees or shipping too, or one line alone."""
    are_goods = [line.item.ships and infer_kind(line.item.name) == "goods" for line in lines]
    for taxed, on_shipping in product(([True] * len(lines), are_goods), (True, False)):
        whole, part = (
            sum(compress(values, taxed)) + (postage if on_shipping else 0)
            for values, postage in ((paid, shipping), (worth, sent))
        )
        if whole:
            yield tax * part / whole
    is_one_line = not sent and sum(worth) == max(compress(paid, worth), default=None)
    if is_one_line and tax <= _HIGHEST_TAX_RATE * sum(worth):
        yield tax


def _returns(lines: Sequence[Held], shares: Sequence[float], amount: int) -> list[int]:
    """A line that came back is left with no sales. Where the discount fell otherwise, the rest shows it."""
    returns = [round(line.worth * share) for line, share in zip(lines, shares, strict=True)]
    kept = [line.worth - back for line, back in zip(lines, returns, strict=True)]
    if not (rest := amount - sum(returns)):
        return returns
    return [
        back + more for back, more in zip(returns, spread(rest, kept if any(kept) else returns), strict=True)
    ]
