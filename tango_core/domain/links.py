"""What a platform that Tango stays in step with must provide. docs/sources.md has an example."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from time import sleep
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from tango_core.domain.records import Cost, Order, OrderStatus, Product
from tango_core.domain.sales_by_day import Sale, sale_of
from tango_core.domain.text import counted

# JSON of the source's own making. It is empty before the first sync.
Cursor = dict[str, Any]


def pause(seconds: float, _reason: str) -> None:
    sleep(seconds)


@dataclass(frozen=True)
class Access:
    url: str
    secrets: Mapping[str, str] = field(repr=False)
    # Call this to pause, with the seconds and the reason, so that the merchant sees why nothing moves.
    wait: Callable[[float, str], None] = pause


class Account(NamedTuple):
    # Tells one shop on the platform from another.
    id: str
    name: str
    currency: str
    # By the platform's clock, in the shop's time zone.
    now: datetime
    # Any name for that zone, or blank if it is unknown. When it changes, every order is read again.
    zone: str = "UTC"
    # How many days back the platform lets Tango see orders. None for all of them.
    visible_days: int | None = None
    # They go into every answer about the shop.
    notes: Sequence[str] = ()


class Removed(NamedTuple):
    kind: Literal["order", "product"]
    # An order's `source_id`, or a product's `id`.
    id: str


class Checkpoint(NamedTuple):
    """A sync that starts from this cursor finds everything that has not been yielded yet."""

    cursor: Cursor
    # On the last one of a first sync that has read only its last 60 days, which start on this day.
    # Tango stores those, and asks again.
    complete_from: date | None = None


class Fees(NamedTuple):
    """They replace the earlier fees of that id, and go with the order that has it as its `source_id`."""

    id: str
    costs: Sequence[Cost]


Fact = Order | Product | Fees | Removed
News = Fact | Checkpoint


class HeldOrder(NamedTuple):
    day: date
    status: OrderStatus
    refunds: int


# Most orders are alike in these, and sharing them saves half the memory.
held_order = lru_cache(maxsize=4_096)(HeldOrder)


@dataclass
class Held:
    """What Tango has from the platform. It follows along as news is yielded."""

    orders: dict[str, HeldOrder] = field(default_factory=dict)
    # Each product's `parent_id`.
    products: dict[str, str] = field(default_factory=dict)
    sales: dict[str, Sale] = field(default_factory=dict)
    # Orders, held or not, that the platform's sales report has otherwise. They are to be read again.
    doubted: set[str] = field(default_factory=set)

    def take(self, news: Fact) -> None:
        if isinstance(news, Order):
            self.orders[news.source_id] = held_order(news.placed_at.date(), news.status, len(news.refunds))
            self.sales[news.source_id] = sale_of(news)
        elif isinstance(news, Product):
            self.products[news.id or ""] = news.parent_id or ""
        elif isinstance(news, Removed):
            for kept in (self.orders, self.sales) if news.kind == "order" else (self.products,):
                kept.pop(news.id, None)


@dataclass
class SyncLog:
    """The source fills in what it knows. The progress bar and the summary are drawn from it."""

    requests: int = 0
    # In the platform's own measure of a request's cost.
    points: int = 0
    expected_orders: int | None = None
    notes: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    read: Counter[str] = field(default_factory=Counter)
    doing: str = "Asking what is new"
    # Set by Tango once it has stored the latest orders of a first sync, which goes on with the earlier ones.
    usable_from: date | None = None

    def caveat(self, text: str) -> None:
        """For every answer about the shop, until everything is read again."""
        if text not in self.caveats:
            self.caveats.append(text)

    def note(self, text: str) -> None:
        """For this sync's summary."""
        if text not in self.notes:
            self.notes.append(text)

    def in_words(self) -> str:
        read = ", ".join(counted(count, kind.removesuffix("s")) for kind, count in self.read.items() if count)
        words = f"{self.doing}: {read} so far" if read else self.doing
        if 0 < self.read["orders"] <= (expected := self.expected_orders or 0):
            words = f"{self.doing}: {self.read['orders']:,} of {counted(expected, 'order')}"
        return f"The last 60 days are ready. {words}" if self.usable_from else words


class LinkedSource(Protocol):
    """One conversation with a platform. Raise `AccessRefused` or `PlatformFault` to end it."""

    log: SyncLog

    def account(self) -> Account:
        """Asked before each call of `news`."""

    def check(self) -> None:
        """Asked once, on linking: whether the credentials may read all that `news` will."""

    def news(self, cursor: Cursor, held: Held, thorough: bool) -> Iterator[News]:
        """What has changed since `cursor`, each record whole, and a `Checkpoint` last.

        With `thorough`, also what the platform can change without saying so.
        """

    def close(self) -> None: ...


Grouping = Literal["month", "day", "order"]


@runtime_checkable
class SalesReporter(Protocol):
    """A `LinkedSource` whose platform adds up its own sales. Its `news` must read `held.doubted` again."""

    def reported(self, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
        """Total sales by `2026-03`, `2026-03-14` or `source_id`. None if they cannot be read."""


@dataclass(frozen=True)
class Platform:
    """`name` is the orders' `platform`, and with a colon it starts every product's `id`."""

    name: str
    title: str
    # How to get read-only credentials, a line for each step.
    instructions: str
    # Each kind of credential: its secrets' names, and what the platform calls them.
    credentials: Sequence[Mapping[str, str]]
    connect: Callable[[Access], LinkedSource]
    # Turns what the merchant typed, which may be blank, into the shop's address, or raises `BadRequest`.
    address: Callable[[str], str]
    # Blank where the merchant gives no address.
    example_url: str = ""
    every: timedelta = timedelta(minutes=15)
    thorough_every: timedelta = timedelta(days=1)

    def variable(self, secret: str) -> str:
        return f"TANGO_{self.name}_{secret}".upper().replace("-", "_")
