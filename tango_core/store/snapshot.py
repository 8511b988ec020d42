"""A shop as one question sees it: a transaction, and the facts that every reply starts from."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, func, select

from tango_core.accounts.coded import Numbers
from tango_core.domain.advice import IMPORT, option, worded
from tango_core.domain.errors import NotAllowed
from tango_core.domain.money import UNKNOWN_CURRENCY, money_text, to_major
from tango_core.domain.pages import Pager, Row, fitting
from tango_core.domain.periods import ONE_DAY, day_from
from tango_core.domain.rates import Rates
from tango_core.domain.records import ShopKind
from tango_core.domain.replies import Header, PagedQuery
from tango_core.domain.text import counted
from tango_core.store.arrays import Columns
from tango_core.store.ledger.extent import Extent
from tango_core.store.ledger.layout import LAYOUT
from tango_core.store.memo import Memo
from tango_core.store.product_arrays import ProductArrays, read_arrays
from tango_core.store.shop_settings import read_rates
from tango_core.store.tables import products, shop

FRESH_DAYS = 2
_STATE = select(shop)


class Snapshot:
    def __init__(
        self,
        connection: Connection,
        name: str,
        show_emails: bool = False,
        paged: bool = False,
        forecast: Memo | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        state = connection.execute(_STATE).one()
        self.connection = connection
        self.name = name
        self._show_emails = show_emails
        self.paged = paged
        self._notes = notes
        # Notes on how the caller's words were read.
        self.readings: list[str] = []
        self.forecast = forecast or Memo()
        self.kind: ShopKind = state.kind
        self.currency: str = state.currency
        self.revision: int = state.revision
        self.demo: dict[str, Any] | None = state.demo
        self.extent = Extent(**state.extent)
        if self.extent.layout != LAYOUT:
            raise NotAllowed(
                "Another version of Tango last wrote this shop. Open it once without `--read-only`."
            )
        self.today = date.today()
        # The costs of no order, for a question about profit. Its groupings have a last group for them.
        self.overheads: Columns | None = None

    @cached_property
    def as_of(self) -> str | None:
        """The last sync or the newest time in the orders or, without either, the newest stock count."""
        return self.extent.newest or self.connection.scalar(select(func.max(products.c.stock_at)))

    @property
    def as_of_day(self) -> date:
        return date.fromisoformat(self.as_of[:10]) if self.as_of else self.today

    @property
    def order_days(self) -> tuple[date, date] | None:
        """Those of the first and the last document."""
        first, last = self.extent.first_order_day, self.extent.last_order_day
        return None if first is None or last is None else (day_from(first), day_from(last))

    @property
    def last_covered_day(self) -> date:
        """Not `as_of_day`: an export of March holds April's shipments and none of April's orders."""
        last = self.extent.last_imported_day
        return self.as_of_day if last is None else day_from(last)

    @property
    def latest_day(self) -> date:
        """Where "the latest days" end. A simulated order extends fresh data, but not old data."""
        covered = self.last_covered_day
        last = self.order_days[1] if self.order_days else covered
        return last if (last - covered).days <= FRESH_DAYS else covered

    @property
    def is_stale(self) -> bool:
        return (self.today - self.as_of_day).days > FRESH_DAYS

    @property
    def stale_note(self) -> str:
        age = counted((self.today - self.as_of_day).days, "day")
        return f"The data ends on {self.as_of_day}, {age} ago. Nothing later is known."

    @cached_property
    def has_catalogue(self) -> bool:
        return (
            self.connection.scalar(select(products.c.id).where(products.c.listed == 1).limit(1)) is not None
        )

    @cached_property
    def products(self) -> ProductArrays:
        return read_arrays(self.connection)

    @cached_property
    def rates(self) -> Rates:
        return read_rates(self.connection, self.currency)

    def of_items(self, by_product: Numbers) -> Numbers:
        """A fact about products, by item id."""
        return by_product.take(self.products.product_of_item)

    def pager(self, query: PagedQuery, usual_rows: int | None = None) -> Pager:
        return Pager(query, self.name, self.revision, not self.paged, usual_rows)

    def fitting(self, rows: Iterable[Row], budget: int) -> list[Row]:
        """For a list with no cursor: in an MCP reply, as many as fit in `budget` characters."""
        return fitting(rows, budget) if self.paged else list(rows)

    def shown_email(self, email: str) -> str | None:
        return email if email and self._show_emails else None

    def priced(self, minor: int) -> str:
        """For a note."""
        return money_text(self.money(minor), self.currency)

    def money(self, minor: Any) -> float:
        return to_major(minor, self.currency)

    def header(self, *notes: Iterable[str]) -> Header:
        all_notes = [*self._standing_notes(), *(note for some in notes for note in some)]
        return Header(
            shop=self.name, currency=self.currency, as_of=self.as_of, notes=list(dict.fromkeys(all_notes))
        )

    def _standing_notes(self) -> Iterable[str]:
        yield from self._notes
        yield from self.readings
        yield from map(worded, self.extent.link_notes)
        if self.demo:
            yield f"This is invented demo data. {IMPORT} brings in a real shop's export."
        elif self.kind == "sandbox":
            yield "This is a sandbox copy: simulated orders are stored and count in its figures."
        if self.is_stale:
            yield self.stale_note
        elif self.as_of_day > self.today + ONE_DAY:
            yield f"An order is dated {self.as_of_day}, which is in the future. Check the file's dates."
        if self.currency == UNKNOWN_CURRENCY:
            yield (
                f"The files named no currency (shown as XXX). Importing again with {option('currency')} sets "
                "it."
            )
