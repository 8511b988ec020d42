"""What a careful analyst would say beside a sales figure."""

from collections.abc import Iterator
from datetime import date

from tango_core.domain.advice import GIVE_RATE
from tango_core.domain.fields import Totals
from tango_core.domain.periods import Period, day_from
from tango_core.domain.text import counted, some_of
from tango_core.sales.models.report import Coverage
from tango_core.store.snapshot import Snapshot

# The measures that `figure_notes` reads.
FOR_NOTES = ("foreign_currency", "converted", "unpriced", "returns", "unpaid_sales")
NO_ORDERS = "This shop holds no orders, so its sales are not known. Import an orders export."


def coverage(snapshot: Snapshot, period: Period) -> Coverage:
    if snapshot.order_days is None:
        return "none"
    first, last = snapshot.order_days[0], snapshot.last_covered_day
    if period.end <= first or period.start > last:
        return "none"
    overhangs = date.min < period.start < first or (period.end < date.max and period.last_day > last)
    return "partial" if overhangs else "full"


def coverage_notes(snapshot: Snapshot, period: Period, called: str = "The period") -> Iterator[str]:
    if snapshot.order_days is None:
        yield NO_ORDERS
        return
    last = snapshot.last_covered_day
    known = f"the data, which runs from {snapshot.order_days[0]} to {last}"
    match coverage(snapshot, period):
        case "none":
            yield f"{called} is outside {known}. Zero here means no data, not no sales."
        case "partial":
            yield f"{called} is only partly covered by {known}."
    if last == snapshot.as_of_day and last in period and period != Period():
        yield f"The last day, {last}, may be partial."
    if inside := [gap for gap in gaps(snapshot) if gap.start < period.end and period.start < gap.end]:
        spans = some_of((f"{gap.start} to {gap.last_day}" for gap in inside), 3)
        yield f"There is no order at all from {spans}. The shop was quiet, or an export is missing."


def gaps(snapshot: Snapshot) -> list[Period]:
    """Unusually long stretches without any order, longest first."""
    found = [Period(day_from(start), day_from(end)) for start, end in snapshot.extent.gaps]
    return sorted(found, key=lambda gap: -gap.days)


def left_out_notes(snapshot: Snapshot, foreign_currency: int, unpriced: int) -> Iterator[str]:
    if foreign_currency:
        codes = snapshot.extent.without_rate
        yield (
            f"Left out: {counted(foreign_currency, 'order')} in {some_of(codes)}, for want of a rate to "
            f"{snapshot.currency}. {GIVE_RATE.of(f'{codes[0]} RATE')} gives one."
        )
    if unpriced:
        yield f"No prices are known for {counted(unpriced, 'order')}: they count in orders and units only."


def converted_notes(snapshot: Snapshot, converted: int) -> Iterator[str]:
    if converted:
        yield f"Converted to {snapshot.currency}, each at the rate of its day: {counted(converted, 'order')}."


def figure_notes(snapshot: Snapshot, totals: Totals) -> Iterator[str]:
    yield from left_out_notes(snapshot, totals["foreign_currency"], totals["unpriced"])
    yield from converted_notes(snapshot, totals["converted"])
    if totals["returns"]:
        yield from refund_notes(snapshot)
    if totals["has_prices"] and totals["unpaid_sales"]:
        unpaid = snapshot.priced(totals["unpaid_sales"])
        yield f"Total sales include {unpaid} from orders that are not marked as fully paid."


def refund_notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.extent.undated_refunds:
        yield "Refunds that the source does not date count on their order's day."
    if snapshot.extent.spread_refunds:
        yield (
            "A refund given as one amount is spread over its order's lines, tax and shipping, so that split "
            "is estimated. Units come back only when it equals a whole line or order."
        )
