"""A stored order taken apart into its sale and what happened later, so that more can be added to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tango_core.domain.records import Item
from tango_core.domain.refunds import Held, Split, exact_split, pro_rata, still_held
from tango_core.store.documents import TABLES, Document

Cells = dict[str, Any]
CHARGES = ("shipping", "tax", "adjustments")
FIGURES = ("units", "gross", "discounts", "returns")


def is_later(quantity: float, price: int | None, units: float) -> bool:
    """Whether a line is a later return or exchange. Its figures are then in a refund of its own."""
    return bool(quantity and price and not units)


@dataclass
class Event:
    """A refund with its lines. `line` is the order's line that it stands for, if it is a later line."""

    refund: Cells
    moved: list[Cells]
    line: Cells | None = None

    def with_figures(self) -> Cells:
        """Its `line`, as if it were of the order's own day."""
        assert self.line
        return self.line | {name: self.line[name] + self.moved[0][name] for name in FIGURES}


class Story:
    def __init__(self, document: Document) -> None:
        self._document = document
        [self.order], lines, refunds, moved, self.payments, _ = document.by_name()
        self.events = [Event(refund, []) for refund in refunds]
        for each in moved:
            self.events[each["refund"]].moved.append(each)
        self.lines: list[Cells] = []
        # The refunds that stand for lines come first, in their order.
        waiting = iter(self.events)
        for line in lines:
            if self.order["priced"] and is_later(line["quantity"], line["unit_price"], line["units"]):
                next(waiting).line = line
            else:
                self.lines.append(line)

    @property
    def later_lines(self) -> list[Event]:
        return [event for event in self.events if event.line]

    @property
    def refunded_later(self) -> int:
        """What has gone back of the order's total."""
        return sum(int(event.refund["amount"]) for event in self.events)

    @property
    def refunded(self) -> int:
        return self.refunded_later + sum(int(line["returns"]) for line in self.lines)

    @property
    def is_refunded_whole(self) -> bool:
        """By an amount that stood for all of it, though it may fall short of the total."""
        return any(
            each["units"] for event in self.events if not event.refund["itemised"] for each in event.moved
        )

    def add_line(self, line: Cells, at: str, day: int) -> None:
        """`line` has its figures, which count on that day."""
        if not (self.order["priced"] and is_later(line["quantity"], line["unit_price"], 0)):
            self.lines.append(line)
            return
        refund = _refund(at, day, line["returns"] + line["discounts"] - line["gross"])
        self._add(Event(refund, [line], line | dict.fromkeys(FIGURES, 0)))

    def add_charges(self, charges: Cells, at: str, day: int) -> None:
        """The shipping, tax and adjustments of a credit note or an exchange."""
        if any(charges.values()):
            self._add(Event(_refund(at, day, -sum(charges.values())) | charges, []))

    def add_refund(self, amount: int, at: str, day: int, whole: bool, items: Mapping[int, Item]) -> None:
        """One that is known only by its amount."""
        held, charges = self._held(items), (self.order["shipping"], self.order["tax"])
        known = None if whole else exact_split(amount, held, *charges)
        self._add(self._event(amount, at, day, known or pro_rata(amount, held, *charges, whole), bool(known)))

    def itemise(self, items: Mapping[int, Item]) -> None:
        """Names the line behind each spread refund that comes to one."""
        events, self.events = self.events, []
        for event in events:
            refund = event.refund
            is_spread = not (
                refund["itemised"] or refund["adjustments"] or any(x["units"] for x in event.moved)
            )
            charges = self.order["shipping"], self.order["tax"]
            if known := is_spread and exact_split(refund["amount"], self._held(items), *charges):
                event = self._event(refund["amount"], refund["at"], refund["day"], known, True)
            self.events.append(event)

    def document(self) -> Document:
        events = sorted(self.events, key=lambda event: event.line is None)
        parts: list[list[Cells]] = [
            [*self.lines, *(event.line for event in events if event.line)],
            [event.refund for event in events],
            [each | {"refund": at} for at, event in enumerate(events) for each in event.moved],
        ]
        lines, refunds, moved = (
            [(self.order["id"], at, *map(row.get, table.c.keys()[2:])) for at, row in enumerate(rows)]
            for table, rows in zip(TABLES[1:], parts, strict=False)
        )
        own = [tuple(self.order.values())]
        return self._document._replace(orders=own, lines=lines, refunds=refunds, refund_lines=moved)

    def _add(self, event: Event) -> None:
        self.events.append(event)
        self.order["updated_at"] = max(self.order["updated_at"], event.refund["at"])

    def _held(self, items: Mapping[int, Item]) -> list[Held]:
        # A spread refund's amounts are estimates, but any units that it brought back cannot come back again.
        known = [
            each if event.refund["itemised"] else each | {"returns": 0}
            for event in self.events
            for each in event.moved
        ]
        return still_held(
            [
                Held(
                    items[line["item_id"]],
                    max(line["units"], 0),
                    max(line["gross"] - line["discounts"], 0),
                    line["discounts"],
                )
                for line in self.lines
            ],
            [
                Held(items[each["item_id"]], max(-each["units"], 0), each["returns"])
                for each in (*self.lines, *known)
            ],
        )

    def _event(self, amount: int, at: str, day: int, split: Split, is_known: bool) -> Event:
        rest = sum(split.returns) + split.shipping + split.tax - amount if self.order["priced"] else 0
        charges = {"shipping": -split.shipping, "tax": -split.tax, "adjustments": rest}
        moved = [
            {"item_id": line["item_id"], "units": -units, "returns": returns, "gross": 0, "discounts": 0}
            for line, units, returns in zip(self.lines, split.units, split.returns, strict=True)
            if units or returns or not is_known
        ]
        return Event(_refund(at, day, amount) | charges | {"itemised": int(is_known)}, moved)


def _refund(at: str, day: int, amount: int) -> Cells:
    return {"at": at, "day": day, "itemised": 1, "amount": amount, "shipping": 0, "tax": 0, "adjustments": 0}
