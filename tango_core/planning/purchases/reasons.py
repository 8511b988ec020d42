"""Why a product is, or is not, on the buy list, in one line."""

from collections.abc import Iterator

from tango_core.domain.periods import day_from
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.text import counted
from tango_core.planning.outlook import DEAD_AFTER
from tango_core.planning.purchases.needs import Needs

# An order that packs or minimums stretch this far past the horizon is worth a second look.
_LONG_DAYS = 120
# So is one that rests on fewer orders than this, of this many units or more.
_FEW_ORDERS, _LARGE_ORDER = 2.5, 10
# And one whose demand is this many times what it was a year ago.
_TIMES_LAST_YEAR = 4


def reason(needs: Needs, at: int, quantity: float) -> str:
    """`quantity` is less than the need where a budget cut it."""
    if not needs.is_live[at]:
        lately = "No recent sales" if needs.basis[at] == "no_sales" else f"No sale in {DEAD_AFTER} days"
        return f"{lately}, so it is not reordered."
    text = "; ".join(
        [*_situation(needs, at), *_deliveries(needs, at), *_amount(needs, at, quantity), *_doubts(needs, at)]
    )
    return f"{text[0].upper()}{text[1:]}."


def _situation(needs: Needs, at: int) -> Iterator[str]:
    stock, left, lead = needs.stock[at], needs.days_left[at], int(needs.lead[at])
    pace = _pace(needs.expected[at] / needs.horizon[at])
    if stock <= 0:
        yield f"oversold by {quantity_text(-stock)}" if stock else "out of stock"
    elif left < needs.horizon[at]:
        yield f"runs out in {counted(int(left), 'day')}" if left else "runs out within a day"
    else:
        yield "could run out if sales are strong" if needs.quantity[at] else "enough in stock and on order"
    match needs.basis[at]:
        case "out_of_stock":
            yield f"would sell {pace}, by its sales before it ran out"
        case "returning_season":
            yield f"its season is coming, at {pace}"
        case basis:
            yield f"{'new, and ' * (basis == 'new_product')}sells {pace}"
    if needs.quantity[at]:
        yield f"delivery takes {counted(lead, 'day')}{' (assumed)' * bool(needs.lead_is_assumed[at])}"


def _pace(daily: float) -> str:
    units, period = (
        (daily, "day") if daily >= 1 else (7 * daily, "week") if daily >= 1 / 7 else (30 * daily, "month")
    )
    return f"about {units:,.0f} a {period}" if units >= 9.95 else f"about {units:.1f} a {period}"


def _deliveries(needs: Needs, at: int) -> Iterator[str]:
    if needs.is_late[at]:
        due = day_from(needs.late_due[at])
        if needs.late_due[at] < needs.today:
            yield f"a delivery due {due} is overdue, so chase or cancel it"
        else:
            yield f"the delivery due {due} comes after the stock-out"
    if uncounted := exact(needs.stock[at] + needs.on_order[at] - needs.position[at]):
        yield f"{quantity_text(uncounted)} on order are due too late to count"


def _amount(needs: Needs, at: int, quantity: float) -> Iterator[str]:
    short, needed = needs.short[at], needs.quantity[at]
    if quantity < needed:
        yield (
            f"the budget allows {quantity_text(quantity)} of {quantity_text(needed)}"
            if needs.rows[at].cost
            else "no cost to budget with"
        )
    elif needed > short:
        by_minimum = needs.least[at] > short and needs.least[at] > needs.pack[at]
        yield f"{quantity_text(short)} rounded up to " + (
            "the minimum order" if by_minimum else f"packs of {quantity_text(needs.pack[at])}"
        )
        if needed - short > _LONG_DAYS * needs.expected[at] / needs.horizon[at]:
            yield "that is months of extra stock, so check it"


def _doubts(needs: Needs, at: int) -> Iterator[str]:
    if not needs.quantity[at]:
        return
    if (
        needs.basis[at] in ("history", "new_product")
        and needs.recent_orders[at] < _FEW_ORDERS
        and needs.forecast.lump[at] >= _LARGE_ORDER
    ):
        yield "the pace rests on one or two large orders, so check it"
    if needs.expected[at] > _TIMES_LAST_YEAR * needs.year_ago[at] + _LARGE_ORDER:
        yield f"it sold {needs.year_ago[at]:,.0f} in these weeks last year"
