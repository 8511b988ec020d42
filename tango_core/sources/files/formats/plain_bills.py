"""The rows of one order in a plain table, with the figures that its totals must agree with."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from tango_core.domain.money import spread
from tango_core.domain.records import ZERO, Line
from tango_core.sources.files.batch import Batch, Row

# Whether each row has its own figure, or the order has one, which its other rows repeat or leave blank.
Scope = Literal["line", "order"]
Figures = dict[str, Sequence[Decimal | None]]
CENT = Decimal("0.01")
_CLOCK = re.compile(r"[ T]\d\d?:.*")
_SAMPLES_OF_A_SHAPE = 25


@dataclass(slots=True)
class Bill:
    batch: Batch
    positions: Sequence[int]
    lines: list[Line]
    # For the whole batch, by field.
    figures: Figures
    # False where the total need not match, as when part of the order was cancelled or came back.
    is_whole: bool = True
    # Off the whole order, on top of the lines' own.
    discount: Decimal = ZERO
    has_refunded_rows: bool = False

    @property
    def row(self) -> Row:
        return Row(self.batch, self.positions[0])

    @property
    def gross(self) -> Decimal:
        return sum(map(value_of, self.lines), ZERO)

    @property
    def net(self) -> Decimal:
        return self.gross - sum(line.discount for line in self.lines) - self.discount

    @property
    def is_a_return(self) -> bool:
        return any(map(is_a_return, self.lines)) and not any(map(_is_a_sale, self.lines))

    def copy(self) -> "Bill":
        """To try a reading on. It holds only its own rows."""
        figures: Figures = {field: self.each(field) for field in self.figures}
        lines, batch = [replace(line) for line in self.lines], self.batch.only(self.positions)
        return Bill(batch, range(len(lines)), lines, figures, self.is_whole, self.discount)

    def spread_discount(self) -> None:
        """Over the lines, in whole cents."""
        worth = [max(round((value_of(line) - line.discount) / CENT), 0) for line in self.lines]
        for line, share in zip(self.lines, spread(round(self.discount / CENT), worth), strict=True):
            line.discount += share * CENT
        self.discount = ZERO

    def lower_prices(self, amount: Decimal) -> None:
        """Takes out something that they hold and that is not goods, in proportion."""
        if amount and (paid := self.net + self.discount):
            for line in self.lines:
                line.unit_price = line.unit_price and line.unit_price * (1 - amount / paid)
                line.discount *= 1 - amount / paid

    def each(self, field: str) -> list[Decimal | None]:
        column = self.figures.get(field)
        return [column[position] if column else None for position in self.positions]

    def amount(self, field: str, scope: Scope) -> Decimal:
        stated = filter(None, self.each(field))
        return sum(stated, ZERO) if scope == "line" else next(stated, ZERO)

    def varies(self, field: str) -> bool:
        return len(set(filter(None, self.each(field)))) > 1

    def repeats(self, field: str) -> bool:
        return len(self.lines) > 1 and all(self.each(field)) and not self.varies(field)


def value_of(line: Line) -> Decimal:
    """Before its discount, and without the sign of a return."""
    return abs(line.quantity * (line.unit_price or ZERO))


def is_a_return(line: Line) -> bool:
    return line.quantity * (line.unit_price or ZERO) < 0


def _is_a_sale(line: Line) -> bool:
    return line.quantity * (line.unit_price or ZERO) > 0


def scopes_of(field: str, bills: Sequence[Bill]) -> tuple[Scope, ...]:
    """Those that the rows allow, the likelier first."""
    if field.startswith("line_"):
        return ("line",)
    if any(bill.varies(field) for bill in bills):
        # Two orders that share a number have a total each.
        return ("line", "order") if any(bill.repeats(field) for bill in bills) else ("line",)
    return ("order",) if field.startswith("order_") else ("order", "line")


def bills_in(
    batch: Batch,
    span: tuple[int, int],
    lines: Sequence[Line],
    figures: Figures,
    are_void: Sequence[bool],
    are_refunded: Sequence[bool],
) -> Iterator[Bill]:
    """Rows of another day are another bill, if they are a refund or have figures of their own."""
    days: dict[str, list[int]] = {}
    day, dates = "", batch.columns["date"]
    for position in range(*span):
        day = _CLOCK.sub("", dates[position]).strip() or day
        if not are_void[position]:
            days.setdefault(day, []).append(position)
    live = sorted(position for positions in days.values() for position in positions)
    is_whole = len(live) == span[1] - span[0]
    together = Bill(batch, live, [lines[position] for position in live], figures, is_whole)
    bills = [together] if live else []
    if len(days) > 1 and (any(are_refunded[at] for at in live) or any(map(together.varies, figures))):
        bills = [Bill(batch, part, [lines[at] for at in part], figures, is_whole) for part in days.values()]
    elif len(days) > 1:
        together.is_whole = False
    for bill in bills:
        bill.has_refunded_rows = any(are_refunded[at] for at in bill.positions)
        if any(map(is_a_return, bill.lines)) and not bill.is_a_return:
            bill.is_whole = False
        yield bill


def varied_sample(bills: Iterable[Bill]) -> list[Bill]:
    """Some of each shape, since it may take a rare order, such as one of two mugs, to tell readings apart."""
    seen: Counter[tuple[bool, ...]] = Counter()
    sample = []
    for bill in bills:
        several = len(bill.lines) > 1, any(line.quantity != 1 for line in bill.lines)
        shape = bill.is_a_return, *several, *(any(bill.each(field)) for field in bill.figures)
        if bill.is_whole and seen[shape] < _SAMPLES_OF_A_SHAPE and bill.gross:
            seen[shape] += 1
            sample.append(bill.copy())
    # A return's row may quote the total of its sale.
    return [bill for bill in sample if not bill.is_a_return] or sample
