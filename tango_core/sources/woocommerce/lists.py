"""Reads WooCommerce's lists whole, though their pages shift and a host may ignore or repeat a request."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tango_core.domain.errors import PlatformFault
from tango_core.sources.web import PAUSES, Answer
from tango_core.sources.woocommerce.client import Client, Row

PAGE = 100
ADVICE = (
    "Nothing was changed. A cache or a plugin may be changing its API: ask the host to leave /wp-json/wc/v3 "
    "alone."
)
# What WordPress sends when it is not told how many.
_USUAL_PAGE = 10
_MOST_STEPS_BACK = 12


class Place(NamedTuple):
    """In a list by id: how many rows came before, and the last id that was read."""

    offset: int = 0
    last_id: int = 0


START = Place()


def total_of(answer: Answer) -> int | None:
    """A warning that PHP prints first costs the headers."""
    stated = answer.headers.get("X-WP-Total", "")
    return int(stated) if stated.isdecimal() else None


class _Page(NamedTuple):
    offset: int
    asked: int
    ids: list[int]
    total: int | None

    @property
    def end(self) -> int:
        return self.offset + len(self.ids)

    def is_last(self, brings_more: bool) -> bool:
        """A host may cut pages short, and give a total that is too low, or none."""
        is_short = len(self.ids) < self.asked
        if self.total is None:
            return is_short and not brings_more if self.offset else len(self.ids) < _USUAL_PAGE
        return self.end >= self.total and (is_short or bool(self.offset and not brings_more))

    def joins(self, place: Place) -> bool:
        """Whether it starts with a row that was already read, which shows that none was skipped."""
        return not self.offset or bool(self.ids and self.ids[0] <= place.last_id)

    def repeats(self, before: "_Page") -> bool:
        return bool(self.ids) and self.offset > before.offset and self.ids[0] <= before.ids[0]


def pages(
    client: Client, path: str, place: Place = START, **params: Any
) -> Iterator[tuple[list[Row], Place]]:
    """By id. A read that resumes asks for the first page again, by which it knows a repeat."""
    wanted, size, steps_back, pauses = 0, 0, 0, iter(PAUSES[:3])
    before: _Page | None = None
    while True:
        rows, page = _page_at(client, path, wanted, size or PAGE, params)
        if not page.joins(place) and steps_back < _MOST_STEPS_BACK:
            # Rows have been deleted.
            steps_back += 1
            wanted, before = max(page.offset - 4**steps_back, 0), None
            continue
        fresh = [row for row in rows if row["id"] > place.last_id]
        is_last = page.is_last(bool(fresh))
        goes_on = is_last or fresh or page.end > (before.end if before else page.offset)
        if not (goes_on and page.joins(place)) or (before and page.repeats(before)):
            if not (pause := next(pauses, 0)):
                raise PlatformFault(_cut_short(path, place.offset, page.total))
            client.wait(pause, "WooCommerce repeats a page")
            continue
        if fresh:
            place, steps_back, pauses = Place(page.end, fresh[-1]["id"]), 0, iter(PAUSES[:3])
            yield fresh, place
        if is_last:
            return
        wanted = (page.end if size else max(page.end, place.offset)) - 1
        size, before = size or len(rows), page


def _page_at(client: Client, path: str, wanted: int, size: int, params: Row) -> tuple[list[Row], _Page]:
    offset, asked = _aligned(wanted, size)
    paging: Row = {"per_page": asked, "offset": offset, "page": offset // asked + 1}
    answer = client.get(path, orderby="id", order="asc", **paging, **params)
    rows = sorted(answer.body, key=lambda row: row["id"])
    page = _Page(offset, asked, [row["id"] for row in rows], total_of(answer))
    if rows != answer.body and (offset or not page.is_last(True)):
        raise PlatformFault(f"WooCommerce does not sort by id. {ADVICE}")
    return rows, page


def every(client: Client, path: str, **params: Any) -> Iterator[Row]:
    return (row for rows, _ in pages(client, path, **params) for row in rows)


def these(client: Client, path: str, ids: Iterable[str], **params: Any) -> Iterator[Row]:
    """Those that are still there, and not in the trash."""
    unseen = set(ids)
    in_turn = sorted(unseen)
    for at in range(0, len(in_turn), PAGE):
        # A host that ignores `include` has sent them all the first time.
        if asked := unseen.intersection(in_turn[at : at + PAGE]):
            for row in every(client, path, include=",".join(sorted(asked)), **params):
                if str(row["id"]) in unseen:
                    unseen.remove(str(row["id"]))
                    yield row


def _aligned(wanted: int, size: int) -> tuple[int, int]:
    """The offset and size that reach furthest from about there, and make a whole `page`.

    Hosts and plugins that drop `offset` then still send the right rows.
    """
    asked = max(range(1, size + 1), key=lambda each: (each - wanted % each, each))
    return (wanted - wanted % asked, asked) if asked - wanted % asked > 1 else (wanted, size)


def _cut_short(path: str, listed: int, total: int | None) -> str:
    of_all = f" of the {total:,} that it counts" if total else ""
    return f"WooCommerce lists only {listed:,} {path.rpartition('/')[2]}{of_all}. {ADVICE}"
