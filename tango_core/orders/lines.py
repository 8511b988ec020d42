"""An order's lines: what was paid for each, and what has become of it since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, select

from tango_core.domain.money import divide, micros_per_minor
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.store.tables import items, order_lines, refund_lines, refunds

AnyRow = Row[*tuple[Any, ...]]
_LINES = (
    select(order_lines, items.c.name, items.c.sku, items.c.ships)
    .join_from(order_lines, items, items.c.id == order_lines.c.item_id)
    .order_by(order_lines.c.order_id, order_lines.c.position)
)
_OF_ITS_REFUND = (refunds.c.order_id == refund_lines.c.order_id) & (
    refunds.c.position == refund_lines.c.refund
)
# A share of a bare amount has no units, and is Tango's estimate and not a fact about the line.
_MOVES = (
    select(refund_lines, refunds.c.day)
    .join_from(refund_lines, refunds, _OF_ITS_REFUND)
    .where(refund_lines.c.units != 0)
    .order_by(refund_lines.c.order_id, refund_lines.c.position)
)


@dataclass
class SoldLine:
    row: AnyRow
    # Its units, gross, discounts and returns: those of a refund's line, for a later return or exchange.
    figures: AnyRow
    returned: float = 0

    @property
    def added_on(self) -> date | None:
        return None if self.figures is self.row else day_from(self.figures.day)

    @property
    def paid(self) -> int:
        """After discounts, without tax."""
        return int(self.figures.gross - self.figures.discounts - self.figures.returns)

    @property
    def kept(self) -> float:
        return max(exact(self.figures.units - self.returned), 0)

    def total(self, currency: str) -> int:
        """Quantity times price."""
        worth = round(self.row.quantity * MILLIONTHS) * (self.row.unit_price or 0)
        return divide(worth, MILLIONTHS * micros_per_minor(currency))


def read_lines(connection: Connection, order_ids: Sequence[int]) -> defaultdict[int, list[SoldLine]]:
    """By order, for at most a chunk of them."""
    lines: defaultdict[int, list[SoldLine]] = defaultdict(list)
    of_item: defaultdict[tuple[int, int], list[SoldLine]] = defaultdict(list)
    for row in connection.execute(_LINES.where(order_lines.c.order_id.in_(order_ids))):
        lines[row.order_id].append(line := SoldLine(row, row))
        of_item[row.order_id, row.item_id].append(line)
    for alike in of_item.values():
        for line in alike:
            _take_back(alike, -line.row.units)
    for move in connection.execute(_MOVES.where(refund_lines.c.order_id.in_(order_ids))):
        alike = of_item[move.order_id, move.item_id]
        if later := next((line for line in alike if _stands_for(line, move)), None):
            later.figures = move
        _take_back(alike, -move.units)
    return lines


def paid_back(refunded: Sequence[AnyRow]) -> list[tuple[str, int]]:
    """Time and amount, oldest first. An exchange is stored as a refund and a charge, and shown as one."""
    amounts: defaultdict[str, int] = defaultdict(int)
    for refund in refunded:
        amounts[refund.at] += refund.amount
    return sorted(amounts.items())


def prices_include_tax(order: AnyRow, lines: Sequence[SoldLine]) -> bool:
    """Gross sales never hold tax, so there they come to less than the prices, by more than rounding."""
    sold = [line for line in lines if line.row.gross]
    above_gross = sum(line.total(order.currency) - line.row.gross for line in sold)
    return bool(order.tax > 0 and 2 * above_gross > order.tax)


def _stands_for(line: SoldLine, move: AnyRow) -> bool:
    """A line that was added after the order's day has no figures of its own."""
    row = line.row
    if line.added_on or row.units or row.gross or row.returns:
        return False
    is_return = row.quantity < 0 or (row.unit_price or 0) < 0
    return bool(abs(row.quantity) == abs(move.units) and is_return == (move.units < 0))


def _take_back(lines: Sequence[SoldLine], units: float) -> None:
    """A refund names an item, which may be on several lines."""
    for line in lines:
        if units <= 0:
            return
        taken = min(units, line.kept)
        line.returned, units = exact(line.returned + taken), exact(units - taken)
