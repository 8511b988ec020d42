"""The platforms that a shop is linked to, and how far each has been read."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date

from sqlalchemy import Connection, delete, insert, select

from tango_core.domain.advice import SYNC
from tango_core.domain.links import Cursor
from tango_core.domain.money import MICROS, UNKNOWN_CURRENCY, money_text
from tango_core.domain.periods import day_from, day_number
from tango_core.store.tables import links, orders

_MOST_DAYS_BEHIND = 2
# After a day in `differences`, its share of orders that are no sale yet, or that can no longer be read.
UNPAID, UNSEEN = " unpaid", " unseen"


@dataclass(frozen=True)
class Link:
    platform: str
    title: str
    url: str
    account_id: str
    account_name: str
    # 0 once unlinked. The row stays, because it dates the stock and explains the orders.
    active: int = 1
    cursor: Cursor = field(default_factory=dict)
    notes: Sequence[str] = ()
    caveats: Sequence[str] = ()
    zone: str | None = None
    # In the shop's time zone.
    synced_at: str | None = None
    # The same moment as stock counts are dated, without an offset.
    counted_at: str | None = None
    thorough_at: str | None = None
    # The first whole day of orders, where the platform hides earlier ones or they have yet to be read.
    complete_from: str | None = None
    visible_days: int | None = None
    change_id: int | None = None
    # By how many millionths the platform's sales report exceeds its orders, in months and on days.
    differences: dict[str, int] = field(default_factory=dict)

    @property
    def is_filling(self) -> bool:
        """Whether the first sync has stored its latest orders, and has yet to read the earlier ones."""
        return bool(self.complete_from) and self.visible_days is None


def share_of(differences: dict[str, int], cause: str) -> int:
    return sum(amount for key, amount in differences.items() if key.endswith(cause))


def read_links(connection: Connection) -> list[Link]:
    return [Link(**row) for row in connection.execute(select(links).order_by(links.c.platform)).mappings()]


def write_link(connection: Connection, link: Link) -> None:
    connection.execute(delete(links).where(links.c.platform == link.platform))
    if link.active or link.synced_at:
        connection.execute(insert(links), asdict(link))


def link_notes(connection: Connection, linked: Sequence[Link], newest: str | None) -> Iterator[str]:
    """For every answer. `newest` is the shop's `asOf`."""
    for link in linked:
        if link.synced_at is None:
            yield (
                f"The first sync with {link.title} has not finished, so its orders and stock are missing. "
                f"{SYNC} resumes it."
            )
            continue
        yield from (*link.notes, *link.caveats)
        if link.is_filling:
            yield (
                f"The first sync with {link.title} has not finished, so most orders before "
                f"{link.complete_from} are missing. Unless it is running, {SYNC} resumes it."
            )
        elif link.complete_from:
            yield _hidden_past(connection, link, date.fromisoformat(link.complete_from))
        last = date.fromisoformat(link.synced_at[:10])
        if link.active and newest and (date.fromisoformat(newest[:10]) - last).days > _MOST_DAYS_BEHIND:
            yield f"{link.title} was last synced on {last}, so its later orders may be missing."


def _hidden_past(connection: Connection, link: Link, first: date) -> str:
    limit = f"{link.title} lets Tango see only the last {link.visible_days} days of orders"
    own = orders.c.platform == link.platform
    # Nothing but an export can reach two days further back: the day before `first` is partly synced.
    exported = own & (orders.c.day < day_number(first) - 1)
    last = connection.scalar(select(orders.c.day).where(exported).order_by(orders.c.day.desc()).limit(1))
    past = f", so those before {first} are missing. Import an orders export to fill in the past."
    if last is not None:
        past = f". Before {first} it has only what was exported or synced earlier, up to {day_from(last)}."
    missed = f"A refund of an order over {link.visible_days} days old is missed until the next export."
    if (less := -share_of(link.differences, UNSEEN)) > 0:
        currency = connection.scalar(select(orders.c.currency).where(own).limit(1)) or UNKNOWN_CURRENCY
        missed += (
            f" Its own report has {money_text(less / MICROS, currency)} of them that no sync could read."
        )
    return f"{limit}{past} {missed}"
