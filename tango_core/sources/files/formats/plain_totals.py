"""A plain table's column of totals: what it adds up, and what follows where the lines differ from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from tango_core.domain.advice import option, reply_field
from tango_core.domain.records import ZERO, Line
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.plain_bills import CENT, Bill, Scope, value_of
from tango_core.sources.files.formats.plain_charges import MOST_TAX, Charge
from tango_core.sources.files.questions.amounts import total_question
from tango_core.sources.files.table import InputTable

# Each may hold those before it.
TOTALS = ("line_total", "subtotal", "order_subtotal", "total", "order_total")
# These are what the customer paid, and the others may be before discounts, tax and shipping.
FINAL = ("total", "order_total")
_NEARLY_ALL = 0.9
# A whole amount from here on may be in a currency without cents.
_LARGE = 100


class Sum(NamedTuple):
    """One way in which a column may add up."""

    field: str
    scope: Scope
    tax: Charge | None = None
    shipping: Charge | None = None

    @property
    def charges(self) -> list[Charge]:
        return [charge for charge in (self.tax, self.shipping) if charge]

    def excess(self, bill: Bill) -> Decimal:
        """What the total has over the bill's goods and charges."""
        return bill.amount(self.field, self.scope) - bill.net - sum(each.of(bill) for each in self.charges)

    def is_met_by(self, bill: Bill) -> bool:
        return is_rounding(self.excess(bill), bill.amount(self.field, self.scope), bill.lines)


class Fit(NamedTuple):
    """How many bills a sum explains. A better fit compares as greater."""

    # With or without one fee or rate that the table has no column for.
    roughly: int
    # All with it, or all without.
    alike: int
    exactly: int
    to_the_cent: int
    # Those whose total has nothing left over.
    at_most: int


def sums(
    field: str, scopes: Sequence[Scope], taxes: Sequence[Charge], shipping: Sequence[Charge]
) -> Iterator[Sum]:
    """The likeliest first."""
    if field in FINAL:
        choices = product(scopes, (*taxes, None), (*shipping, None))
    else:
        choices = product(scopes, (None, *taxes), (None, *shipping))
    return (Sum(field, *choice) for choice in choices)


def fit_of(way: Sum, bills: Sequence[Bill]) -> Fit:
    met = to_the_cent = 0
    above = []
    for bill in bills:
        excess = way.excess(bill)
        to_the_cent += abs(excess) <= CENT * len(bill.lines)
        if is_rounding(excess, bill.amount(way.field, way.scope), bill.lines):
            met += 1
        elif excess > 0:
            above.append((round(float(excess), 2), float(bill.net)))
    fees = _most_alike(above)
    taxes = _most_alike(
        (round(excess / net, 3), net) for excess, net in above if excess <= float(MOST_TAX) * net
    )
    return Fit(met + max(fees, taxes), max(met, fees, taxes), met, to_the_cent, len(bills) - len(above))


def _most_alike(charges: Iterable[tuple[float, float]]) -> int:
    """How many orders have the commonest fee or rate. It shows only on orders of different sizes."""
    sizes: defaultdict[float, list[float]] = defaultdict(list)
    for charge, net in charges:
        sizes[charge].append(round(net, 2))
    return max((len(nets) for nets in sizes.values() if len(set(nets)) > 1), default=0)


def is_rounding(excess: Decimal, total: Decimal, lines: Sequence[Line]) -> bool:
    """Each line's discount and tax may have been rounded, and so may a price that was worked out."""
    if not excess:
        return True
    slack = sum((CENT + min(abs(line.quantity * CENT / 2), value_of(line) / 200) for line in lines), ZERO)
    if total >= _LARGE and not total % 1 and excess != round(excess):
        slack = max(slack, min(Decimal(len(lines)), total / 200))
    return abs(excess) <= slack


class Total:
    """Follows one column through a table, and refuses the table if the two turn out not to agree."""

    def __init__(self, table: InputTable, way: Sum) -> None:
        self._table, self.way = table, way
        self._name = table.places.columns[way.field]
        self._of_lines = way.scope == "line" and all(charge.scope == "line" for charge in way.charges)
        self._at_list_price = "list" in table.places.columns.get("price", "").lower()
        self._counts: Counter[str] = Counter()
        self._worth: Counter[str] = Counter()
        self._examples: dict[str, tuple[Row, Decimal, Decimal]] = {}

    def follow(self, bill: Bill) -> Decimal:
        """A total below the goods is a discount. Gives back what it has over them, which is no sale."""
        totals = bill.each(self.way.field)
        if not any(totals) and (ZERO not in totals or not bill.is_whole):
            return ZERO
        # Some shops lower the total by what they refund.
        if "refund" in bill.figures and self._is_after_the_refund(bill):
            return ZERO
        # An order's total may stand on its first row, with blanks or zeros below.
        if self._of_lines and (all(totals) or not self.way.is_met_by(bill)):
            charges = zip(*(each.by_line(bill) for each in self.way.charges), strict=True)
            on_top = [sum(parts, ZERO) for parts in charges] or [ZERO] * len(totals)
            rows = zip(bill.positions, bill.lines, totals, on_top, self._shares(bill), strict=True)
            return sum(
                (
                    self._follow_line(Row(bill.batch, position), line, total, charge - share)
                    for position, line, total, charge, share in rows
                    if total is not None and value_of(line)
                ),
                ZERO,
            )
        if not (bill.is_whole and bill.gross) or (self.way.scope == "order" and bill.varies(self.way.field)):
            return ZERO
        total, excess = bill.amount(self.way.field, self.way.scope), self.way.excess(bill)
        if self._judged(bill.row, total, excess, bill.lines) != "below":
            return excess
        bill.discount -= max(excess / self._with_tax(bill), -bill.net)
        return ZERO

    def _is_after_the_refund(self, bill: Bill) -> bool:
        refunds = filter(None, (bill.amount("refund", "line"), bill.amount("refund", "order")))
        return any(abs(self.way.excess(bill) + refund) <= CENT for refund in refunds)

    def _shares(self, bill: Bill) -> list[Decimal]:
        """Each line's part of the order's discount."""
        whole = bill.net + bill.discount
        if not (bill.discount and whole):
            return [ZERO] * len(bill.lines)
        return [bill.discount * (value_of(line) - line.discount) / whole for line in bill.lines]

    def _with_tax(self, bill: Bill) -> Decimal:
        """What one more of goods adds to the total."""
        tax = self.way.tax
        return 1 + tax.of(bill) / bill.net if tax and tax.is_rate and bill.net > 0 else Decimal(1)

    def _follow_line(self, row: Row, line: Line, total: Decimal, charges: Decimal) -> Decimal:
        net = value_of(line) - line.discount
        if not (excess := total - charges - net):
            self._counts["met"] += 1
            return ZERO
        side = self._judged(row, total, excess, [line])
        if side == "above" and not self._at_list_price:
            return excess
        if self.way.tax and self.way.tax.is_rate and net:
            excess *= net / (net + charges)
        if side == "below" or (line.discount and excess <= line.discount):
            line.discount -= max(excess, -net)
        elif line.unit_price:
            line.unit_price *= 1 + excess / value_of(line)
        return ZERO

    def _judged(self, row: Row, total: Decimal, excess: Decimal, lines: Sequence[Line]) -> str:
        side = "met" if is_rounding(excess, total, lines) else "above" if excess > 0 else "below"
        self._counts[side] += 1
        if side != "met":
            self._worth[side] += round(100 * abs(excess))
            self._worth[f"goods {side}"] += round(100 * (total - excess))
            self._examples.setdefault(side, (row, total, total - excess))
        return side

    @property
    def was_always_met(self) -> bool:
        return not (self._counts["above"] or self._counts["below"])

    def conclude(self) -> None:
        self._counts["met"] += self._table.unread_orders
        if side := self._unexplained_side():
            row, total, expected = self._examples[side]
            fix = "leave the column unread with " + option(
                "map", self.way.field.replace("order_sub", "sub") + "="
            )
            if self._of_lines:
                fix += ", or go by it alone with " + option("map", f'line_total="{self._name}"')
            raise row.refusal(
                self.way.field,
                f"it says {total:,.2f} where the quantities and prices come to {expected:,.2f}, and no "
                f"reading of the table explains that. Correct it, or {fix}.",
                total_question(row, self.way.field, total, expected, self._of_lines),
            )
        what = "line" if self._of_lines else "order"
        if below := self._counts["below"]:
            self._table.log.notes.append(
                f"'{self._name}' is below the price of {below:,} of the {what}s, which counts as a discount."
            )
        if (above := self._counts["above"]) and not (self._of_lines and self._at_list_price):
            self._table.log.notes.append(
                f"'{self._name}' is above the price of {above:,} of the {what}s. That counts as tax or "
                f"shipping, in {reply_field('adjustments')}."
            )

    def _unexplained_side(self) -> str:
        met, above, below = (self._counts[side] for side in ("met", "above", "below"))
        over, under = (self._worth[side] / (self._worth[f"goods {side}"] or 1) for side in ("above", "below"))
        # With nothing that matches, a column far from the prices is in another unit, or no total at all.
        if not met and (over > 1 or under > 0.5):
            return "above" if over > 1 else "below"
        if not above or (self._of_lines and self._at_list_price):
            return ""
        # A line's total may hold tax, but one that is higher only now and then may as well be a higher price.
        if self._of_lines:
            return "above" if below or above < met or over > MOST_TAX else ""
        # Where some orders have charges that no column shows, others' discounts may hide such charges too.
        return "below" if below and met < _NEARLY_ALL * (met + above + below) else ""
