"""How counts, deliveries and sales add up to one stock figure."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from tango_core.domain.quantities import exact

# The end of a span that has none yet.
STILL = "9999-12-31"
_DATE_ONLY = "T00:00:00"


class Dated(NamedTuple):
    """A count of a product or a delivery of it, and the change that recorded it."""

    at: str
    change_id: int
    quantity: float | None


def includes(count: Dated, entered: Dated) -> bool:
    """Whether a count already holds a delivery, or replaces a count, that was entered in Tango.

    It must be both taken and recorded later. One with only a date may be from any time that day.
    """
    taken_later = count.at >= entered.at or count.at == entered.at[:10] + _DATE_ONLY
    return taken_later and count.change_id > entered.change_id


class Sale(NamedTuple):
    """Of an item, or several that no count falls between."""

    # As the order states it.
    day: str
    # By this computer's clock, as counts are dated.
    at: str
    quantity: float
    is_from_amazon: bool = False


class Stock(NamedTuple):
    units: float
    delivered: float
    sold: float
    # The figure allows for everything up to this time.
    until: str


def stock_from(
    count: Dated, deliveries: Iterable[Dated], sales: Sequence[Sale], reserved: float = 0
) -> Stock:
    """Returns are not put back, since no source says which of them could be sold again."""
    arrived = [each for each in deliveries if not includes(count, each)]
    delivered = exact(sum(each.quantity or 0 for each in arrived))
    sold = exact(sum(each.quantity for each in sales if not _holds(count, each)))
    held = (count.quantity or 0) + delivered - reserved
    # More sales than stock show a restock that Tango was not told of, not a debt.
    units = exact(max(held - sold, min(held, 0)))
    times = [*(each.at for each in arrived), *(each.at for each in sales)] if arrived or sold else []
    return Stock(units, delivered, sold, max([count.at, *times]))


def _holds(count: Dated, sale: Sale) -> bool:
    """A count with only a date may be from that evening, and a sale must never come off twice."""
    return sale.day <= count.at[:10] if count.at.endswith(_DATE_ONLY) else sale.at <= count.at


def local_time(time: datetime) -> str:
    """Without an offset, so that times from different sources compare as text."""
    return (time.astimezone().replace(tzinfo=None) if time.tzinfo else time).isoformat("T", "seconds")


def sold_out_spans(history: Iterable[Dated]) -> list[list[str]]:
    """The day of each count that found nothing, and that of the next count or delivery with something."""
    spans: list[list[str]] = []
    for at, _, quantity in sorted(history, key=lambda each: (each.at, each.change_id)):
        is_out, was_out = quantity is not None and quantity <= 0, bool(spans) and spans[-1][1] == STILL
        if is_out and not was_out:
            spans.append([at[:10], STILL])
        elif was_out and not is_out:
            spans[-1][1] = at[:10]
    return spans
