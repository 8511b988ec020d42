"""Reads orders that have changed, and finds those that were deleted, for which there is no feed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tango_core.domain.links import Held, Removed, SyncLog
from tango_core.domain.records import Order
from tango_core.sources.values import reading
from tango_core.sources.woocommerce.client import PAGE, Client, Place, Row, total_of
from tango_core.sources.woocommerce.records import NOT_ORDERS, order_from

# Amounts are otherwise rounded to two decimals, whatever the currency.
_EXACT = {"dp": 6}
_FEW = range(1, 3)


def modified_after(since: str | None) -> Row:
    return {"modified_after": since, "dates_are_gmt": "true"} if since else {}


class Orders:
    def __init__(self, client: Client, held: Held, drafts: Iterable[str], log: SyncLog) -> None:
        self._client, self._held, self._log = client, held, log
        # The platform lists them among its orders, so they are part of its count.
        self.drafts = set(drafts)
        # The products whose stock these orders may have moved.
        self.families: set[str] = set()

    def changed(self, since: str | None, place: Place) -> Iterator[tuple[list[Order | Removed], Place]]:
        for rows, reached in self._client.by_id("orders", place, **_EXACT, **modified_after(since)):
            yield [self._news(row) for row in rows], reached

    def deleted(self, since: str, thorough: bool) -> Iterator[Order | Removed]:
        """Listing every id takes a request per hundred orders, so it is done only when the count is off."""
        newest = self._client.get("orders", orderby="id", order="desc", per_page=1, _fields="id")
        if self._is_count(total := total_of(newest, -1)):
            return
        for row in self._client.every("orders", status="trash", _fields="id", **modified_after(since)):
            self.drafts.discard(str(row["id"]))
            yield Removed("order", str(row["id"]))
        known = self._held.orders.keys() | self.drafts
        # An order that has just come in explains the count, and the next sync will look again.
        just_placed = total - len(known) in _FEW and str(newest.body[0]["id"]) not in known
        if not self._is_count(total) and (thorough or not (just_placed or total < 0)):
            yield from self._again(
                {str(row["id"]) for row in self._client.every("orders", _fields="id")} ^ known
            )

    def with_other_refunds(self, thorough: bool) -> Iterator[Order | Removed]:
        """Adding or deleting a refund does not always mark its order as modified."""
        fields: Row = {"optional": True, "_fields": "id,parent_id"}
        latest = self._client.get("refunds", orderby="id", order="desc", per_page=PAGE, **fields)
        if latest.status == 404:
            # Before version 9.
            refunded = {number for number, order in self._held.orders.items() if order.refunds}
            yield from self._again(refunded if thorough else ())
            return
        rows, is_all = latest.body, total_of(latest, PAGE + 1) <= len(latest.body)
        if thorough and not is_all:
            rows, is_all = list(self._client.every("refunds", **fields)), True
        counts = Counter(str(row["parent_id"]) for row in rows)
        yield from self._again(
            [
                number
                for number, order in self._held.orders.items()
                if order.refunds < counts[number] or (is_all and order.refunds > counts[number])
            ]
        )

    def _is_count(self, total: int) -> bool:
        return total == len(self._held.orders) + len(self.drafts)

    def _again(self, numbers: Iterable[str]) -> Iterator[Order | Removed]:
        unseen = set(numbers)
        for row in self._client.these("orders", set(unseen), **_EXACT):
            unseen.discard(str(row["id"]))
            yield self._news(row)
        self.drafts -= unseen
        yield from (Removed("order", number) for number in sorted(unseen))

    def _news(self, row: Row) -> Order | Removed:
        number = str(row["id"])
        if row["status"] in NOT_ORDERS:
            self.drafts.add(number)
            return Removed("order", number)
        self.drafts.discard(number)
        self.families.update(str(line["product_id"]) for line in row["line_items"] if line["product_id"])
        refunds = (
            self._client.every(f"orders/{number}/refunds", optional=True, **_EXACT) if row["refunds"] else ()
        )
        with reading(f"order {number}"):
            return order_from(row, list(refunds), self._log)
