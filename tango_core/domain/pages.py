"""Keeps replies small enough for every client, and says where the rest is."""

import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import TypedDict, TypeVar

from pydantic import BaseModel

from tango_core.domain.emails import mask_growth
from tango_core.domain.errors import BadRequest
from tango_core.domain.identity import digest
from tango_core.domain.replies import PagedQuery

MAX_REPLY_CHARACTERS = 25_000
# The rest is for notes, totals and echoed filters.
ROW_BUDGET = 21_000
# More rows than ever fit the budget, so a query need fetch no more.
MAX_ROWS = 400
_ALL_ROWS = 10**9

Row = TypeVar("Row", bound=BaseModel)


class PageFields(TypedDict):
    count: int
    total_matches: int
    next_cursor: str | None


def size_of(model: BaseModel) -> int:
    """As the wordiest client writes it: with spaces, non-ASCII text escaped, and addresses masked."""
    text = json.dumps(model.model_dump(mode="json"))
    return len(text) + mask_growth(text) + 2


def fitting(rows: Iterable[Row], budget: int = ROW_BUDGET) -> list[Row]:
    """The first rows that fit, and always at least one so that paging moves on."""
    kept: list[Row] = []
    for row in rows:
        budget -= size_of(row)
        if budget < 0 and kept:
            break
        kept.append(row)
    return kept


class Pager:
    """A cursor holds an offset, the shop's revision, and a mark of the filters it belongs to."""

    def __init__(
        self, query: PagedQuery, shop: str, revision: int, whole: bool = False, usual_rows: int | None = None
    ) -> None:
        """With `whole`, only the query's own `limit` ends a page. Otherwise `usual_rows` is its default."""
        filters = query.model_dump_json(exclude={"cursor", "limit"})
        self._mark = digest(f"{shop} {type(query).__name__} {filters}")[:8]
        self._revision = revision
        most = _ALL_ROWS if whole else MAX_ROWS
        self.whole = whole
        self.limit = min(query.limit or (None if whole else usual_rows) or most, most)
        self._scrolls = query.first_row is not None
        self.offset = query.first_row or 0
        self.notes: list[str] = []
        if query.cursor is None:
            return
        parts = re.fullmatch(rf"p(\d{{1,12}})-(\d{{1,12}})-{self._mark}", query.cursor)
        if not parts:
            raise BadRequest(
                "`cursor` does not belong to this call. Repeat the earlier call's arguments with its "
                "`nextCursor`, or leave `cursor` out to start again."
            )
        self.offset = int(parts[1])
        if int(parts[2]) != revision:
            self.notes.append("The shop changed since the last page, so rows may repeat or be missing.")

    @property
    def window(self) -> slice:
        return slice(self.offset, self.offset + self.limit)

    def take(self, rows: Iterable[Row], total: int, budget: int = ROW_BUDGET) -> tuple[list[Row], PageFields]:
        """`rows` start at `offset`."""
        wanted = islice(rows, self.limit)
        page = list(wanted) if self.whole else fitting(wanted, budget)
        end = self.offset + len(page)
        cursor = f"p{end}-{self._revision}-{self._mark}" if end < total else None
        if cursor and not self._scrolls:
            more = "a higher limit" if self.whole else "`nextCursor`"
            self.notes.append(f"Rows {self.offset + 1:,} to {end:,} of {total:,}; {more} gives more.")
        return page, PageFields(count=len(page), total_matches=total, next_cursor=cursor)
