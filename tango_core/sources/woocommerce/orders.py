"""Reads orders that have changed, and checks them against WooCommerce's count, as deletions have no feed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from tango_core.domain.errors import PlatformFault
from tango_core.domain.links import Cursor, Fact, Held, Removed, SyncLog
from tango_core.sources.values import reading
from tango_core.sources.web import PAUSES
from tango_core.sources.woocommerce.client import Client, NotFound, Row
from tango_core.sources.woocommerce.lists import ADVICE, PAGE, Place, every, pages, these, total_of
from tango_core.sources.woocommerce.records import NOT_ORDERS, fees_of, order_from

# Amounts are otherwise rounded to two decimals, whatever the currency.
_EXACT = {"dp": 6}
_NEWEST: Row = {"orderby": "id", "order": "desc"}
_FEW = 10
# A host may take the time for its own zone's, or set its clock back, and a payment's fee is noted later.
_LOOK_BACK = timedelta(hours=13)


def modified_after(since: str | None) -> Row:
    """With some hours before."""
    after = since and (datetime.fromisoformat(since) - _LOOK_BACK).isoformat()
    return {"modified_after": after, "dates_are_gmt": "true"} if after else {}


class Orders:
    def __init__(self, client: Client, held: Held, cursor: Cursor, log: SyncLog) -> None:
        self._client, self._held, self._log = client, held, log
        # The platform lists them among its orders, so they are part of its count.
        self.drafts = set[str](cursor.get("drafts", ()))
        # The products whose stock these orders may have moved.
        self.families: set[str] = set()
        # The latest time of change that `changed` has met.
        self.newest: str = cursor.get("newest", "")
        # The highest id of a refund that has been accounted for, and the refunds that were just read.
        self.last_refund: int = cursor.get("last_refund", 0)
        self._refunds: set[int] = set()

    def changed(self, since: str | None, place: Place) -> Iterator[tuple[list[Fact], Place]]:
        for rows, reached in pages(self._client, "orders", place, **_EXACT, **modified_after(since)):
            self.newest = max([self.newest, *(row["date_modified_gmt"] or "" for row in rows)])
            yield [fact for row in rows for fact in self._facts(row, since or "")], reached

    def counted(self, since: str) -> Iterator[Fact]:
        """Listing every id takes a request per hundred orders, so it is done only when the count is off."""
        newest = self._client.get("orders", **_NEWEST, per_page=_FEW, _fields="id")
        total, ids = total_of(newest), {str(row["id"]) for row in newest.body}
        yield from self.again(ids - self._known)
        if total is not None and total < len(self._known):
            trashed = every(self._client, "orders", status="trash", _fields="id", **modified_after(since))
            yield from self.again({str(row["id"]) for row in trashed} & self._known)
        if total != len(self._known):
            listed = {str(row["id"]) for row in every(self._client, "orders", _fields="id")}
            yield from self.again(listed ^ self._known)
            if withheld := listed - self._known:
                # They may have been deleted just now.
                withheld &= {str(row["id"]) for row in every(self._client, "orders", _fields="id")}
            if withheld:
                raise PlatformFault(f"WooCommerce lists order {min(withheld)}, and does not send it.")

    def with_other_refunds(self, thorough: bool) -> Iterator[Fact]:
        """Adding or deleting a refund does not always mark its order as modified."""
        fields: Row = {"_fields": "id,parent_id"}
        try:
            latest = self._client.get("refunds", **_NEWEST, per_page=PAGE, **fields)
        except NotFound:
            # Before version 9.
            refunded = {number for number, order in self._held.orders.items() if order.refunds}
            yield from self.again(refunded if thorough else ())
            return
        rows, is_all = latest.body, total_of(latest) == len(latest.body)
        if not is_all and (thorough or (rows and rows[-1]["id"] > self.last_refund)):
            rows, is_all = list(every(self._client, "refunds", **fields)), True
        counts = Counter(str(row["parent_id"]) for row in rows)
        # One that replaces another leaves the count as it was, but ids only rise.
        new = {row["id"]: str(row["parent_id"]) for row in rows if row["id"] > self.last_refund}
        unread = {new[each] for each in new.keys() - self._refunds}
        yield from self.again(
            [
                number
                for number, order in self._held.orders.items()
                if number in unread
                or order.refunds < counts[number]
                or (is_all and order.refunds > counts[number])
            ]
        )
        self.last_refund = max(new, default=self.last_refund)

    @property
    def _known(self) -> set[str]:
        return self._held.orders.keys() | self.drafts

    def again(self, numbers: Iterable[str]) -> Iterator[Fact]:
        """A plugin or a cache may keep an order out of every list, so only its own address shows it gone."""
        unseen, unlisted = set(filter(str.isdecimal, numbers)), 0
        for row in these(self._client, "orders", set(unseen), **_EXACT):
            unseen.remove(str(row["id"]))
            yield from self._facts(row)
        drafts, self.drafts = unseen & self.drafts, self.drafts - unseen
        for number in sorted(unseen - drafts):
            if not (found := self._at_its_address(number)) or found["status"] == "trash":
                yield Removed("order", number)
                continue
            # Lists that show nothing would hide new orders too.
            if (unlisted := unlisted + 1) == _FEW and not self._any_listed():
                raise PlatformFault(
                    f"WooCommerce no longer lists orders that it has, such as {number}. {ADVICE}"
                )
            yield from self._facts(found)

    def _at_its_address(self, number: str) -> Row | None:
        try:
            row = self._client.get(f"orders/{number}", optional=True, **_EXACT).body
        except NotFound:
            # The host's own page means the same, unless it also comes for an order that is there.
            if listed := self._any_listed():
                self._client.get(f"orders/{listed}", _fields="id")
            return None
        return row if isinstance(row, dict) else None

    def _any_listed(self) -> int | None:
        return next((row["id"] for row in self._client.get("orders", per_page=1, _fields="id").body), None)

    def _facts(self, row: Row, since: str = "") -> list[Fact]:
        number = str(row["id"])
        if row["status"] in NOT_ORDERS:
            self.drafts.add(number)
            return [Removed("order", number)]
        self.drafts.discard(number)
        if not (whole := self._with_refunds(row)):
            return [Removed("order", number)]
        row, refunds = whole
        if not since or (row["date_modified_gmt"] or "") > since:
            self.families.update(str(line["product_id"]) for line in row["line_items"] if line["product_id"])
        with reading(f"order {number}"):
            return [order := order_from(row, refunds, self._log), fees_of(row, order)]

    def _with_refunds(self, row: Row) -> tuple[Row, list[Row]] | None:
        """The order names its refunds. If others are sent, it has just changed, or a reply is old."""
        number = str(row["id"])
        for pause in (0, *PAUSES[:3]):
            if pause:
                self._client.wait(pause, "WooCommerce leaves out a refund")
                if not (found := list(these(self._client, "orders", [number], **_EXACT))):
                    return None
                [row] = found
            path, named = f"orders/{number}/refunds", {each["id"] for each in row["refunds"]}
            refunds = list(every(self._client, path, optional=True, **_EXACT)) if named else []
            if named == {each["id"] for each in refunds}:
                self._refunds |= named
                return row, refunds
        raise PlatformFault(f"WooCommerce does not send the refunds that order {number} has.")
