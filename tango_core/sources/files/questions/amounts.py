"""Discounts and totals that leave open what an order came to."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion
from tango_core.domain.text import clip
from tango_core.sources.files.batch import Places, Row
from tango_core.sources.files.formats.plain_bills import Bill
from tango_core.sources.files.options import DISCOUNT_UNITS, DiscountUnit
from tango_core.sources.files.questions.rows import sample_of

_LABELS = {"percent": "A percentage: 15 is 15%", "fraction": "A fraction: 0.15 is 15%"}
_MOST_ROWS = 5


def discount_question(
    places: Places,
    cause: str,
    bills: Sequence[Bill],
    units: Sequence[DiscountUnit],
    tried: Callable[[Bill, DiscountUnit], Bill],
    beside_total: str = "",
) -> ImportQuestion:
    """Beside a total that lacks the discount, the prices may also be after it already."""
    shown = _telling(bills, lambda bill: len({bill.net, *(tried(bill, unit).net for unit in units)}))
    rows = [Row(bill.batch, position) for bill in shown for position in bill.positions]
    choices = [
        Choice(
            _LABELS.get(unit) or DISCOUNT_UNITS[unit].capitalize(),
            Answer("discount", unit, places.file),
            _paid([tried(bill, unit).net for bill in shown]),
        )
        for unit in units
    ]
    if beside_total:
        unread = Answer("column", "", places.file, "discount")
        choices.insert(0, Choice("It is already off the prices", unread, _paid([each.net for each in shown])))
    fields = "quantity", "price" if "price" in places.columns else "line_total", "discount", beside_total
    return ImportQuestion(
        f"What does the column '{clip(places.columns['discount'], 30)}' hold?",
        cause,
        sample_of(rows[:_MOST_ROWS], *fields),
        tuple(choices),
    )


def total_question(
    row: Row, field: str, stated: Decimal, expected: Decimal, is_of_lines: bool
) -> ImportQuestion:
    name, file = row.batch.places.columns[field], row.file_of(field)
    unread = Answer("column", "", file, field.replace("order_sub", "sub"))
    choices = [Choice("The quantities and prices", unread, _paid([expected]))]
    if is_of_lines:
        alone = Answer("column", name, file, "line_total")
        choices.append(Choice(f"The column '{clip(name, 30)}'", alone, _paid([stated])))
    return ImportQuestion(
        "Which figures are right?",
        f"In {file}, '{name}' differs from the quantities and prices, and no discount, tax or shipping "
        "explains that. Your answer holds for every row.",
        sample_of([row], "quantity", "price", "discount", field),
        tuple(choices),
    )


def _telling(bills: Sequence[Bill], outcomes: Callable[[Bill], int]) -> list[Bill]:
    """Short orders on which the choices differ most."""
    ranked = sorted(bills, key=lambda bill: (len(bill.lines) > _MOST_ROWS, -outcomes(bill), len(bill.lines)))
    shown = ranked[:1]
    for bill in ranked[1:SAMPLE_ROWS]:
        if outcomes(bill) > 1 and sum(len(each.lines) for each in (*shown, bill)) <= _MOST_ROWS:
            shown.append(bill)
    return sorted(shown, key=lambda bill: bill.row.number)


def _paid(amounts: Sequence[Decimal]) -> str:
    if not amounts:
        return ""
    if min(amounts) < 0:
        return "more than the goods in sight"
    return "comes to " + " · ".join(f"{amount:,.2f}" for amount in amounts)
