"""Enough of a document to tell how it stands to another of the same number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from tango_core.domain.order_numbers import without_zeros
from tango_core.domain.records import RETURNS, TABLE, Item
from tango_core.domain.sizes import spelt
from tango_core.domain.statuses import standing
from tango_core.domain.text import fold


class Person(NamedTuple):
    id: str = ""
    email: str = ""
    name: str = ""


class Sold(NamedTuple):
    item: Item
    # Negative for a return, also where the price had the minus sign.
    units: float
    # In millionths.
    price: int | None


class Goods:
    """Finds an item again in another file, which may give only its SKU or only its name."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._by_sku: dict[str, dict[Item, None]] = {}
        self._by_name: dict[str, dict[Item, None]] = {}
        self.add(items)

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            sku, name = _spellings(item)
            self._by_sku.setdefault(sku, {})[item] = None
            self._by_name.setdefault(name, {})[item] = None

    def find(self, item: Item) -> Item | None:
        sku, name = _spellings(item)
        if sku and sku in self._by_sku:
            found = sorted(self._by_sku[sku], key=lambda each: _spellings(each)[1] != name)
        else:
            found = [each for each in self._by_name.get(name, ()) if name and not (sku and each.sku)]
        return next((each for each in found if _may_be_one_variant(each, item)), None)


def _may_be_one_variant(one: Item, other: Item) -> bool:
    pairs = (one.size, other.size), (one.color, other.color)
    return all(fold(spelt(mine)) == fold(spelt(its)) for mine, its in pairs if mine and its)


@lru_cache(maxsize=65_536)
def _spellings(item: Item) -> tuple[str, str]:
    return without_zeros(item.sku.casefold()), "".join(filter(str.isalnum, fold(item.name)))


@dataclass(eq=False)
class Outline:
    id: int
    platform: str
    number: str
    day: date
    person: Person
    # Those of its own day.
    lines: Sequence[Sold]
    is_refunded: bool = False
    currency: str = ""
    total: int | None = None
    change_id: int = 0

    @cached_property
    def goods(self) -> Goods:
        return Goods(line.item for line in self.lines)

    @cached_property
    def brought_back(self) -> list[Item]:
        """What it returns and did not sell first: the mark of a return or an exchange."""
        first: dict[Item, float] = {}
        for line in self.lines:
            first.setdefault(line.item, line.units)
        sold = {line.item for line in self.lines if line.units > 0}
        # A sale may list its own return first, as a sheet that is sorted by quantity does.
        return [
            item for item, units in first.items() if units < 0 and (item not in sold or self._net(item) <= 0)
        ]

    @property
    def sells(self) -> bool:
        return any(line.units > 0 for line in self.lines)

    def shares_goods_with(self, other: "Outline") -> bool:
        return any(other.goods.find(line.item) for line in self.lines)

    def has_the_lines_of(self, other: "Outline") -> bool:
        def spelt(outline: Outline) -> list[tuple[Item, float, int]]:
            return sorted(
                (self.goods.find(item) or item, units, price or 0) for item, units, price in outline.lines
            )

        return spelt(self) == spelt(other)

    def _net(self, item: Item) -> float:
        return sum(line.units for line in self.lines if line.item == item)


@lru_cache(maxsize=256)
def is_table(platform: str) -> bool:
    return platform.partition("/")[0].removesuffix(RETURNS) == TABLE


def family_of(platform: str) -> str:
    """Its name without a kind of file or a sheet."""
    return platform.partition("/")[0].partition("-")[0]


def same_person(one: Person, other: Person) -> bool | None:
    """None where the two have nothing to compare."""
    spelt = ([without_zeros(fold(text)) for text in person] for person in (one, other))
    agreeing = [mine == theirs for mine, theirs in zip(*spelt, strict=True) if mine and theirs]
    return any(agreeing) if agreeing else None


def comes_back_from(later: Outline, sale: Outline, held: Goods | None = None) -> bool:
    """Whether it is a return or an exchange of that sale. `held` adds what earlier exchanges gave."""
    if not later.brought_back or later.day < sale.day or not sale.sells:
        return False
    person = same_person(later.person, sale.person)
    sold = held or Goods(line.item for line in sale.lines if line.units > 0)
    return person is not False and (
        any(map(sold.find, later.brought_back)) or (not later.sells and (person or names_a_refund(later)))
    )


def names_a_refund(later: Outline) -> bool:
    """As a line such as "Partial refund" does, in place of goods."""
    words = (word for item in later.brought_back for word in f"{item.sku} {item.name}".split())
    return any(standing(word).payment == "refunded" for word in words)


def repeats_as_refunded(later: Outline, sale: Outline) -> bool:
    """A sheet may list a refund as the sale's own rows again, on a later day, with the status refunded."""
    return (
        later.is_refunded
        and later.day > sale.day
        and sale.sells
        and bool(later.lines)
        and same_person(later.person, sale.person) is not False
        and all(units > 0 and sale.goods.find(item) for item, units, _ in later.lines)
    )


def is_copy_of(row: Outline, order: Outline) -> bool:
    """Whether a table's order is a platform's order again. The table may be in another time zone."""
    if abs((row.day - order.day).days) > 1 or row.sells != order.sells:
        return False
    # The table's ids are its own, and its names may be the recipients'.
    emails = same_person(Person(email=row.person.email), Person(email=order.person.email))
    if emails is not None:
        return emails
    return row.shares_goods_with(order) or (bool(row.total) and row.total == order.total)
