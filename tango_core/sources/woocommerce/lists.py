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


def pages(
    client: Client, path: str, place: Place = START, **params: Any
) -> Iterator[tuple[list[Row], Place]]:
    """By id. Each page starts with a row that was already read, which shows that none was skipped."""
    wanted, size, steps_back, pauses = 0, PAGE, 0, iter(PAUSES[:3])
    # The offset, first id and end of the last page that was taken.
    before: tuple[int, int, int] | None = None
    while True:
        offset, asked = _aligned(wanted, size)
        paging: Row = {"per_page": asked, "offset": offset, "page": offset // asked + 1}
        answer = client.get(path, orderby="id", order="asc", **paging, **params)
        rows, total = sorted(answer.body, key=lambda row: row["id"]), total_of(answer)
        fresh, end = [row for row in rows if row["id"] > place.last_id], offset + len(rows)
        # A host may cut pages short, and its total may be too low.
        is_last = len(rows) < (asked if total is not None or before else _USUAL_PAGE) and end >= (total or 0)
        is_last = is_last or bool(before and not fresh and end == total)
        if rows != answer.body and (offset or not is_last):
            raise PlatformFault("WooCommerce does not sort by id. A plugin may be changing its API.")
        is_repeat = before and rows and offset > before[0] and rows[0]["id"] <= before[1]
        if offset and not (rows and rows[0]["id"] <= place.last_id) and steps_back < _MOST_STEPS_BACK:
            steps_back += 1
            wanted, before = max(min(wanted, offset) - 4**steps_back, 0), before and (-1, 0, 0)
            continue
        is_stuck = not (is_last or fresh or end > (before[2] if before else 0))
        if is_repeat or is_stuck or steps_back == _MOST_STEPS_BACK:
            if not (pause := next(pauses, 0)):
                raise PlatformFault(_cut_short(path, place.offset, total))
            client.wait(pause, "WooCommerce repeats a page")
            continue
        if fresh:
            place, steps_back, pauses = Place(end, fresh[-1]["id"]), 0, iter(PAUSES[:3])
            yield fresh, place
        if is_last:
            return
        size = size if before else len(rows)
        # A read that resumes has seen the first page again, by which it knows a repeat.
        wanted, before = (end if before else max(end, place.offset)) - 1, (offset, rows[0]["id"], end)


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
