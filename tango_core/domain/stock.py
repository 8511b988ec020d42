"""How counts and deliveries add up to one stock figure."""

from collections.abc import Iterable
from typing import NamedTuple

from tango_core.domain.quantities import exact

# The end of a span that has none yet.
STILL = "9999-12-31"


class Dated(NamedTuple):
    """A count of a product or a delivery of it, and the change that recorded it."""

    at: str
    change_id: int
    quantity: float | None


def includes(count: Dated, entered: Dated) -> bool:
    """Whether a count already holds a delivery, or replaces a count, that was entered in Tango.

    It must be both taken and recorded later. One with only a date may be from any time that day.
    """
    taken_later = count.at >= entered.at or count.at == f"{entered.at[:10]}T00:00:00"
    return taken_later and count.change_id > entered.change_id


def with_deliveries(count: Dated, deliveries: Iterable[Dated]) -> float | None:
    if count.quantity is None:
        return None
    return exact(count.quantity + sum(each.quantity or 0 for each in deliveries if not includes(count, each)))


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
