"""Why a product is, or is not, on the buy list, in one line."""

from collections.abc import Iterator, Mapping

from tango_core.domain.money import from_micros, money_text
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import exact, quantity_text
from tango_core.domain.text import counted
from tango_core.planning.forecast.history import Floats
from tango_core.planning.outlook import DEAD_AFTER
from tango_core.planning.purchases.needs import Needs
from tango_core.planning.purchases.supplier_terms import ASSUMED_FREIGHT

# An order that packs or minimums stretch this far past the horizon is worth a second look.
_LONG_DAYS = 120
# So is one that rests on fewer orders than this, of this many units or more.
_FEW_ORDERS, _LARGE_ORDER = 2.5, 10
# And one whose demand is this many times what it was a year ago.
_TIMES_LAST_YEAR = 4
_LONG_OUT_DAYS = 60
_BY_TERMS = {
    "minimum": "bought ahead to reach the supplier's minimum",
    "free_freight": "bought ahead for free freight",
    "waits": "it waits until the supplier's minimum is worth meeting",
}


def reason(needs: Needs, at: int, quantity: float) -> str:
    """`quantity` is less than the need where a budget cut it."""
    if not needs.is_live[at]:
        lately = "No recent sales" if needs.basis[at] == "no_sales" else f"No sale in {DEAD_AFTER} days"
        return f"{lately}, so it is not reordered."
    return _sentence(
        *_situation(needs, at),
        *_timing(needs, at) if needs.quantity[at] else (),
        *_deliveries(needs, at),
        *_amount(needs, at, quantity),
        *_doubts(needs, at),
    )


def style_reason(needs: Needs, sizes: Mapping[str, int], quantities: Floats) -> str:
    places, listed = list(sizes.values()), {x: at for x, at in sizes.items() if needs.at_risk[at]}
    gone = [size for size, at in sizes.items() if needs.stock[at] <= 0]
    low = [size for size in listed if size not in gone]
    first = next(iter(listed.values()))
    daily = (needs.expected[places] - needs.promoted[places]) / needs.horizon[places]
    pace = _pace(float(daily @ needs.is_live[places]))
    found = {
        "every size is sold out" if len(gone) == len(sizes) else f"sold out in {', '.join(gone)}": gone,
        f"low in {', '.join(low)}": low,
        f"{'would sell' if gone else 'sells'} {pace}": True,
        f"a promotion adds about {needs.promoted[places].sum():,.0f}": needs.promoted[places].sum() >= 1,
        "rounded up to packs or minimums": (raised := needs.before_terms[places] - needs.short[places]).max()
        > 0,
        "that is months of extra stock, so check it": (raised > _LONG_DAYS * daily).any(),
        "a delivery is late": needs.is_late[places].any(),
        "the budget cuts it": (quantities[places] < needs.quantity[places]).any(),
        "some sizes would not earn their cost": (needs.lot_loses[places] | needs.earns_nothing[places]).any(),
    }
    terms = _BY_TERMS.get(needs.met.outcomes.get(needs.supplier[first], ""))
    is_changed = (needs.quantity[places] != needs.before_terms[places]).any()
    return _sentence(
        *filter(found.get, found), *_timing(needs, first), *[terms] if terms and is_changed else ()
    )


def terms_in_words(needs: Needs, supplier: int, cost: float | None) -> str | None:
    terms, snapshot = needs.lead_times.terms[needs.suppliers[supplier]], needs.outlook.snapshot
    minimum, free, freight = (
        money_text(from_micros(x) or 0, snapshot.currency)
        for x in (
            terms.min_order_value,
            terms.free_freight_from,
            terms.freight or round(ASSUMED_FREIGHT * terms.free_freight_from),
        )
    )
    freight += "" if terms.freight else " (assumed)"
    outcome = needs.met.outcomes.get(supplier)
    least = terms.free_freight_from if outcome == "free_freight" else terms.min_order_value
    if outcome in (None, "minimum", "free_freight") and (cost or 0) < (from_micros(least) or 0) - 0.005:
        term = f"free freight at {free}" if outcome == "free_freight" else f"the minimum order of {minimum}"
        return f"These lines alone do not reach {term}."
    return (
        outcome
        and {
            "minimum": f"Raised to the minimum order of {minimum}, with what would be needed next.",
            "free_freight": f"Raised to {free}: holding the extra costs less than {freight} of freight.",
            "waits": f"Below the minimum order of {minimum}, and waiting costs less than buying ahead.",
            "pays_freight": f"Below free freight at {free}: buying ahead costs more than its {freight}.",
            "out_of_reach": f"A year's demand does not reach the minimum order of {minimum}.",
            "no_costs": "Some lines have no cost, so its minimum order and free freight were not checked.",
        }[outcome]
    )


def _sentence(*parts: str) -> str:
    text = "; ".join(parts)
    return f"{text[0].upper()}{text[1:]}."


def _situation(needs: Needs, at: int) -> Iterator[str]:
    stock, left, outlook = needs.stock[at], needs.days_left[at], needs.outlook
    pace = _pace((needs.expected[at] - needs.promoted[at]) / needs.horizon[at])
    if stock <= 0:
        days = int(outlook.days_out[needs.ids[at]])
        since = f" for {counted(days, 'day')}" if days > _LONG_OUT_DAYS else ""
        yield f"oversold by {quantity_text(-stock)}" if stock else f"out of stock{since}"
    elif left < needs.horizon[at]:
        yield f"runs out in {counted(int(left), 'day')}" if left else "runs out within a day"
    elif needs.short[at]:
        yield "could run out if sales are strong"
    else:
        yield "not needed yet" if needs.quantity[at] else "enough in stock and on order"
    match needs.basis[at]:
        case "out_of_stock":
            yield f"would sell {pace}, by its sales before it ran out"
        case "returning_season":
            yield f"its season is coming, at {pace}"
        case "like_another":
            yield f"new, and taken to sell {pace}, like {outlook.rows[needs.rows[at].sells_like - 1].name}"
        case "new_product":
            yield f"new, and sells {pace}"
        case _:
            yield f"sells {pace}"
    if needs.promoted[at] >= 1:
        yield f"a promotion adds about {needs.promoted[at]:,.0f}"


def _timing(needs: Needs, at: int) -> Iterator[str]:
    timing = needs.timings[at]
    source = f" (by {counted(timing.learnt_from, 'past order')})" if timing.learnt_from else ""
    late = f" and can be {timing.late_days} late" if timing.late_days else ""
    source = " (assumed)" if timing.is_assumed else source
    yield f"delivery takes {counted(timing.lead_time, 'day')}{source}{late}"
    if timing.closed_days:
        yield f"the supplier's closure adds {counted(timing.closed_days, 'day')}"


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
    if needs.earns_nothing[at]:
        price = "promotional price" if needs.promoted[at] >= 1 else "price"
        yield f"its {price} does not exceed its cost, so none is bought"
    elif needs.lot_loses[at]:
        yield f"the smallest order, {quantity_text(needs.least[at])}, would lose money, so none is bought"
    elif quantity < needed:
        yield (
            f"the budget allows {quantity_text(quantity)} of {quantity_text(needed)}"
            if needs.rows[at].cost
            else "no cost to budget with"
        )
    elif needed != needs.before_terms[at]:
        yield _BY_TERMS[needs.met.outcomes[needs.supplier[at]]]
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
    if needs.basis[at] == "out_of_stock" and needs.outlook.days_out[needs.ids[at]] > DEAD_AFTER:
        yield "skip it if it is out of season or dropped"
    if (
        needs.basis[at] in ("history", "new_product")
        and needs.recent_orders[at] < _FEW_ORDERS
        and needs.forecast.lump[at] >= _LARGE_ORDER
    ):
        yield "the pace rests on one or two large orders, so check it"
    if needs.expected[at] - needs.promoted[at] > _TIMES_LAST_YEAR * needs.year_ago[at] + _LARGE_ORDER:
        yield f"it sold {needs.year_ago[at]:,.0f} in these weeks last year"
