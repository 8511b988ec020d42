"""Rows of a plain table that have one order number and differ in day, customer or status."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from tango_core.domain.outlines import Goods, Outline, Person, Sold, comes_back_from, same_person
from tango_core.domain.records import TABLE, VOID_STATUSES, ZERO, Buyer, Item, Line, Order, Refund
from tango_core.domain.statuses import Standing
from tango_core.domain.text import fold

# A line may be added to an order for so long.
_OPEN_DAYS = 7


class Facts(NamedTuple):
    """What a row says of its order."""

    at: datetime | None
    buyer: Buyer
    state: Standing
    currency: str
    channel: str


class _Part(NamedTuple):
    outline: Outline
    channel: str
    rows: list[int]


def direction(line: Line) -> Decimal | int:
    """Above zero for a sale, below for a return."""
    return line.quantity if line.unit_price is None else line.quantity * line.unit_price


def orders_among(
    facts: Sequence[Facts], lines: Sequence[Line], row_numbers: Sequence[int]
) -> list[list[int]]:
    """The positions of each order's rows. An exchange is a document of its own, which the store joins."""
    orders: list[_Part] = []
    for part in _parts(facts, lines):
        new = part.outline
        near = [each for each in reversed(orders[-50:]) if each.channel == part.channel or not part.channel]
        if new.sells:
            found = (each for each in near if _goes_on(each, part, row_numbers))
        else:
            found = (each for each in near if comes_back_from(new, each.outline))
        if (earlier := next(found, None)) and not _takes_the_rest(new, earlier):
            earlier.rows.extend(part.rows)
        else:
            orders.append(part)
    return [each.rows for each in orders]


def _takes_the_rest(later: Outline, order: _Part) -> bool:
    """A return of a whole line, after other returns, is left for the store to count once."""
    sold = order.outline.lines
    return len(order.rows) > len(sold) and any(
        each._replace(units=-each.units) in sold for each in later.lines
    )


def _parts(facts: Sequence[Facts], lines: Sequence[Line]) -> list[_Part]:
    """The rows of each day, customer and channel, oldest first. A blank cell goes with the row above."""
    day = next((each.at.date() for each in facts if each.at), date.min)
    by_day: defaultdict[date, list[tuple[Person, str, list[int]]]] = defaultdict(list)
    for position, (at, buyer, *_, channel) in enumerate(facts):
        day = at.date() if at else day
        person, channel, of_the_day = Person(buyer.id, buyer.email, buyer.name), fold(channel), by_day[day]
        for turn in reversed(range(len(of_the_day))):
            other, its_channel, rows = of_the_day[turn]
            if (person == other or same_person(person, other) is not False) and (
                channel == its_channel or not (channel and its_channel)
            ):
                of_the_day[turn] = other if any(other) else person, its_channel or channel, rows
                rows.append(position)
                break
        else:
            of_the_day.append((person, channel, [position]))
    return [
        _Part(
            Outline(0, TABLE, "", day, person, [_sold(lines[at]) for at in rows], _is_refund(facts, rows)),
            channel,
            rows,
        )
        for day in sorted(by_day)
        for person, channel, rows in by_day[day]
    ]


def _is_refund(facts: Sequence[Facts], rows: list[int]) -> bool:
    return all(facts[at].state.payment == "refunded" for at in rows)


def _sold(line: Line) -> Sold:
    return Sold(line.item, math.copysign(line.quantity, direction(line) or line.quantity), None)


def _goes_on(order: _Part, later: _Part, row_numbers: Sequence[int]) -> bool:
    """Whether rows of another day add to the order. Otherwise its number was used again."""
    old, new = order.outline, later.outline
    if new.brought_back or not old.sells or (new.day - old.day).days > _OPEN_DAYS:
        return False
    if new.shares_goods_with(old):
        return False
    is_next = any(
        abs(row_numbers[mine] - row_numbers[theirs]) == 1
        for mine in (later.rows[0], later.rows[-1])
        for theirs in order.rows
    )
    person = same_person(new.person, old.person)
    return is_next if person is None else person


def order_from(number: str, facts: Sequence[Facts], lines: list[Line]) -> Order:
    """A status applies to its line. Cancelled lines of an order that went ahead are left out."""
    placed_at = min((each.at for each in facts if each.at), key=lambda at: at.replace(tzinfo=None))
    for line, each in zip(lines, facts, strict=True):
        if each.at and each.at.date() != placed_at.date() and direction(line) < 0:
            line.returned_at = each.at
    buyers = [each.buyer for each in facts]
    buyer = next((each for each in buyers if each.id or each.email or each.name), max(buyers))
    order = Order(TABLE, number, placed_at, lines, buyer)
    order.currency, order.channel = max(each.currency for each in facts), max(each.channel for each in facts)

    rows = [(line, each.state) for line, each in zip(lines, facts, strict=True)]
    sales = [row for row in rows if direction(row[0]) > 0] or rows
    stated = (state for _, state in sales if state != Standing() and not state.is_of_the_line)
    usual = next(stated, Standing())
    sales = [(line, usual if state == Standing() else state) for line, state in sales]
    live = [row for row in sales if row[1].status not in VOID_STATUSES]
    if not live:
        order.status = sales[0][1].status
        return order
    order.lines = _without_the_cancelled(
        rows, live, [line for line, state in sales if state.status in VOID_STATUSES]
    )
    kept = [state for _, state in live if state.payment != "refunded"]
    leading = next((state for state in kept if state.status == "pending"), kept[0] if kept else live[0][1])
    order.status, order.payment_status = leading.status, leading.payment
    if refunded := [line for line, state in live if state.payment == "refunded" and direction(line) >= 0]:
        _refund(order, refunded, in_full=not kept)
    return order


def _without_the_cancelled(
    rows: list[tuple[Line, Standing]], live: list[tuple[Line, Standing]], cancelled: list[Line]
) -> list[Line]:
    """And without their refunds, which have nothing to take off."""
    went_ahead, called_off = (
        Goods(line.item for line in lines) for lines in ([row[0] for row in live], cancelled)
    )
    left_out = set(map(id, cancelled))
    return [
        line
        for line, state in rows
        if id(line) not in left_out
        and state.status not in VOID_STATUSES
        and not (direction(line) < 0 and called_off.find(line.item) and not went_ahead.find(line.item))
    ]


def _refund(order: Order, lines: list[Line], in_full: bool) -> None:
    """Of what the order's negative lines have not brought back already."""
    if in_full:
        rest = sum((_paid_for(line) for line in order.lines), ZERO)
        if rest > 0 or all(direction(line) >= 0 for line in order.lines):
            order.refunds = [Refund(rest)]
        return
    back: defaultdict[Item, Decimal] = defaultdict(Decimal)
    for line in order.lines:
        if direction(line) < 0:
            back[line.item] += abs(Decimal(line.quantity))
    for line in lines:
        taken = min(back[line.item], Decimal(line.quantity))
        back[line.item] -= taken
        if left := line.quantity - taken:
            share = line.discount * left / line.quantity
            order.lines = [
                *order.lines,
                replace(line, quantity=-left if taken else -line.quantity, discount=share),
            ]


def _paid_for(line: Line) -> Decimal:
    value = line.quantity * (line.unit_price or ZERO)
    return value + line.discount if value < 0 else value - line.discount
