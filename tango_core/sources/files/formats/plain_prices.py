"""A plain table's prices: whether one is for a unit or the whole line, and a second one that was paid."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal

from tango_core.domain.quantities import Quantity
from tango_core.domain.records import ZERO, Item, Line
from tango_core.sources.files.batch import Batch
from tango_core.sources.files.formats.plain_bills import CENT, value_of
from tango_core.sources.files.formats.plain_discounts import Discounts
from tango_core.sources.files.numerals import Numbers, is_number
from tango_core.sources.files.table import InputTable

PricedBy = Literal["unit", "line"]
_MOSTLY = 0.9


def priced_by(sales: Iterable[tuple[Item, Quantity | None, Decimal | None]]) -> PricedBy | None:
    """A product that sold in several quantities keeps a unit's price, while a line's grows with them."""
    sold: defaultdict[Item, dict[Decimal, Decimal]] = defaultdict(dict)
    for item, quantity, figure in sales:
        if quantity and figure:
            sold[item].setdefault(abs(Decimal(quantity)), abs(figure))
    pairs = steady = growing = 0
    for (few, first), *others in (sorted(figures.items()) for figures in sold.values()):
        pairs += len(others)
        steady += sum(figure == first for _, figure in others)
        growing += sum(
            figure != first and abs(figure - first * many / few) <= CENT for many, figure in others
        )
    # One pair may be chance.
    enough = max(pairs / 2, 1)
    return "unit" if steady > enough else "line" if growing > enough else None


def per_unit(line: Line) -> None:
    """For a price that is the whole line's."""
    if line.unit_price and line.quantity:
        line.unit_price /= (units := abs(Decimal(line.quantity)))
        line.discount /= units


class NetPrices:
    """A second price beside the list price."""

    def __init__(self, table: InputTable, numbers: Numbers, discounts: Discounts) -> None:
        self._table, self._numbers, self._discounts = table, numbers, discounts
        self._is_named_net = "net" in table.places.columns.get("net_price", "").lower()
        self._is_without_tax = False
        self.are_paid = {"price", "net_price"} <= table.filled and (
            self._explain_the_discounts() if "discount" in table.filled else self._stand_alone()
        )

    def __repr__(self) -> str:
        return repr((self.are_paid, self._is_without_tax))

    def take(self, batch: Batch, lines: Sequence[Line]) -> None:
        for row, line, (price, net) in zip(batch.rows(0, len(lines)), lines, self._pairs(batch), strict=True):
            size = row.read(self._discounts.size, "discount")
            if not price or (net is None and not size):
                continue
            if net is None or (size and net > price):
                raise row.refusal("net_price", "it must be from 0 to the line's price. Correct it.")
            if self._is_without_tax or net > price:
                line.unit_price = (line.unit_price or ZERO) * net / price
            else:
                line.discount = value_of(line) * (price - net) / price
            if size and net == price:
                self._table.remark(
                    "The net price shows no discount, and was believed, in rows {}.", str(row.number)
                )

    def _explain_the_discounts(self) -> bool:
        """A "net price" may also be one without tax, so it must agree with nearly every discount."""
        if self._table.options.discount:
            return False
        agreeing = discounted = 0
        for batch in self._table.batches("price", "net_price", "discount"):
            sizes = batch.read(self._discounts.size, "discount")
            for (price, net), size in zip(self._pairs(batch), sizes, strict=True):
                if price and (size or net not in (price, None)):
                    offs = price * size, price * size / 100, size
                    discounted += 1
                    agreeing += net is not None and any(abs(price - net - off) <= CENT for off in offs)
        return agreeing > _MOSTLY * discounted

    def _stand_alone(self) -> bool:
        """A "net price" that is always lower is one without tax, and one that is ever higher is no unit's."""
        if not any(map(is_number, self._table.distinct("net_price"))):
            return False
        if not self._is_named_net:
            return True
        sides = {
            net.compare(price)
            for batch in self._table.batches("price", "net_price")
            for price, net in self._pairs(batch)
            if price and net is not None
        }
        self._is_without_tax = sides == {-1}
        return 1 not in sides

    def _pairs(self, batch: Batch) -> Iterable[tuple[Decimal | None, Decimal | None]]:
        """Without their signs. A sale price of 0 is one that was never set."""
        prices, nets = (batch.read(self._numbers.amount, field) for field in ("price", "net_price"))
        unset = None if self._is_named_net or "discount" in self._table.filled else ZERO
        return (
            (price and abs(price), None if net is None or net == unset else abs(net))
            for price, net in zip(prices, nets, strict=True)
        )
