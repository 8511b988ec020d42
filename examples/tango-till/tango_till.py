"""A source for an imaginary till, which answers `GET /shop` and `GET /changes?after=N` with JSON."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

import httpx2

from tango_core import (
    Access,
    AccessRefused,
    Account,
    Checkpoint,
    Held,
    Item,
    Line,
    Order,
    Platform,
    PlatformFault,
    Product,
    Refund,
    Removed,
    StockCount,
    SyncLog,
    secure_address,
)


class Till:
    def __init__(self, access: Access) -> None:
        self.log = SyncLog()
        self._client = httpx2.Client(base_url=access.url, headers={"X-Key": access.secrets["key"]})

    def account(self) -> Account:
        shop = self._get("/shop")
        return Account(shop["id"], shop["name"], shop["currency"], datetime.fromisoformat(shop["now"]))

    def check(self) -> None:
        """The till has one kind of key, and `account` has shown that this one works."""

    def news(self, cursor: dict[str, Any], held: Held, thorough: bool) -> Iterator[Any]:
        after = cursor.get("after", 0)
        while changes := self._get("/changes", after=after):
            yield from map(_record, changes)
            after = changes[-1]["sequence"]
            yield Checkpoint({"after": after})
        yield Checkpoint({"after": after})

    def close(self) -> None:
        self._client.close()

    def _get(self, path: str, **params: Any) -> Any:
        self.log.requests += 1
        try:
            response = self._client.get(path, params=params)
            if response.status_code == 401:
                raise AccessRefused("The till does not accept the key. `tango link till` takes a new one.")
            return response.raise_for_status().json()
        except (httpx2.HTTPError, ValueError):
            raise PlatformFault("The till gave no usable answer.") from None


def _record(change: dict[str, Any]) -> Order | Product | Removed:
    key = change["id"] if change["kind"] == "order" else f"till:{change['id']}"
    if change.get("deleted"):
        return Removed(change["kind"], key)
    at = datetime.fromisoformat(change["at"])
    if change["kind"] == "product":
        stock = [StockCount(change["stock"], at)]
        return Product("till", at, key, sku=change["sku"], title=change["name"], stock=stock)
    lines = [
        Line(Item(sku, name, f"till:{product}"), quantity, Decimal(price), Decimal(discount))
        for product, sku, name, quantity, price, discount in change["lines"]
    ]
    return Order(
        "till",
        change["number"],
        at,
        lines,
        status="cancelled" if change["cancelled"] else "delivered",
        source_id=key,
        shipping=Decimal(change["delivery"]),
        tax=Decimal(change["tax"]),
        refunds=[Refund(Decimal(amount), datetime.fromisoformat(when)) for amount, when in change["refunds"]],
    )


PLATFORM = Platform(
    name="till",
    title="Till",
    instructions="On the till, open Settings, Keys, and make a read-only key.",
    credentials=[{"key": "Key"}],
    connect=Till,
    address=lambda typed: secure_address(typed, "https://till.example"),
    example_url="https://till.example",
)
