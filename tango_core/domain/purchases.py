"""A purchase order, its deliveries, and what is still to come."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from tango_core.domain.money import divide
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.domain.spellings import plain, without_zeros

PurchaseStatus = Literal["open", "partly_received", "received", "closed"]


def value_of(quantity: float, unit_micros: int, micros_per_minor: int) -> int:
    """In minor units."""
    return divide(round(quantity * MILLIONTHS) * unit_micros, micros_per_minor * MILLIONTHS)


class PurchaseLine(NamedTuple):
    """The product as it was when ordered. The cost is in millionths."""

    product_key: str
    sku: str
    name: str
    quantity: float
    unit_cost: int | None


class Delivery(NamedTuple):
    at: str
    change_id: int
    reference: str
    # For each of the order's lines.
    quantities: Sequence[float]
    # False where a stock count already held these units.
    adds_stock: bool
    closes: bool
    # Each line's stock before it, for the average cost. None from before deliveries changed costs.
    on_hand: Sequence[float] | None = None
    # In millionths.
    freight_and_duty: int = 0


@dataclass
class Purchase:
    id: int
    supplier: str
    at: str
    expected_on: date
    currency: str
    reference: str
    note: str
    # What the plan was asked, to tell a retry by. Blank where the lines were given.
    policy: str
    lines: Sequence[PurchaseLine]
    deliveries: list[Delivery] = field(default_factory=list)

    @property
    def number(self) -> str:
        return f"PO-{self.id:04}"

    @property
    def received(self) -> list[float]:
        return [exact(sum(each.quantities[at] for each in self.deliveries)) for at in range(len(self.lines))]

    @property
    def outstanding(self) -> list[float]:
        if any(each.closes for each in self.deliveries):
            return [0] * len(self.lines)
        return [
            exact(line.quantity - received) for line, received in zip(self.lines, self.received, strict=True)
        ]

    @property
    def status(self) -> PurchaseStatus:
        if any(self.outstanding):
            return "partly_received" if self.deliveries else "open"
        return "received" if self.received == [line.quantity for line in self.lines] else "closed"


class ProductFinder:
    """Finds a product again after an import has given it another id."""

    def __init__(self, products: Iterable[Sequence[Any]]) -> None:
        """Each product's key, SKU and name, and then a list with the same of each of its parts."""
        self._keys: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for *names, parts in products:
            for mark in (mark for each in (names, *parts) for mark in self._marks(*each)):
                self._keys[mark].add(names[0])

    def key_of(self, line: PurchaseLine) -> str | None:
        return self.find(line.product_key, line.sku, line.name)

    def find(self, key: str, sku: str, name: str) -> str | None:
        found = (self._keys.get(mark, ()) for mark in self._marks(key, sku, name))
        return next((min(keys) for keys in found if len(keys) == 1), None)

    @staticmethod
    def _marks(key: str, sku: str, name: str) -> list[tuple[str, ...]]:
        """The surest first. A product without a name goes by its SKU."""
        by_sku = [("sku", plain(sku))] if sku else []
        respelt = ("respelt", without_zeros(sku), plain(without_zeros(name)))
        return [("key", key), ("plain key", plain(key)), ("both", plain(sku), plain(name)), *by_sku, respelt]
