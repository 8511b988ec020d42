"""What the merchant tells the planner: the price of holding stock, promotions and suppliers' closures."""

from typing import Literal, NamedTuple


class Stakes(NamedTuple):
    # Of a unit's cost, for a year.
    holding_cost_percent: float = 25
    # Of the price, for a product without a cost.
    assumed_margin_percent: float = 50


class Event(NamedTuple):
    """From `start` up to `end`. Blank text is any."""

    number: int
    kind: Literal["promotion", "closure"]
    start: str
    end: str
    supplier: str = ""
    category: str = ""
    # As the merchant named them, and each one's id, SKU and name.
    named: str = ""
    products: tuple[tuple[str, str, str], ...] = ()
    discount_percent: float | None = None
    lift: float | None = None

    @property
    def about(self) -> str:
        return self.supplier or " in ".join(filter(None, (self.named, self.category))) or "everything"
