"""Writes what sources and the merchant say of products. An older statement never overrides a newer one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import delete, insert, select

from tango_core.domain.catalogues import is_catalogue_entry
from tango_core.domain.cost_history import Stated, stated_in, with_news
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.identity import product_key
from tango_core.domain.listings import MERCHANT
from tango_core.domain.money import to_micros
from tango_core.domain.periods import YEARS
from tango_core.domain.quantities import exact
from tango_core.domain.records import Product, StockCount
from tango_core.domain.stock import local_time
from tango_core.store.bulk import CHUNK, next_id
from tango_core.store.journal import Change
from tango_core.store.tables import catalogue_exports, listings, stock_counts

_APART = ("origin", "observed_at", "stock", "cost_from")
_FACTS = [field.name for field in fields(Product) if field.name not in _APART]
Outcome = Literal["new", "updated", "unchanged"]
Count = tuple[str, str, float | None]


class ListingLoader:
    def __init__(self, change: Change) -> None:
        self.outcomes: dict[int, Outcome] = {}
        self._change = change
        self._connection = change.connection
        self._next_id = next_id(self._connection, listings)
        self._batch: list[Product] = []
        self._withdrawn: dict[str, Sequence[str]] = {}
        # By origin and date, the listings that are not yet on record as part of a catalogue.
        self._exported: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._dated: dict[int, str] = {}
        self.changed_costs: list[str] = []
        self.catalogues: set[tuple[str, str]] = set()

    def add(self, product: Product, withdrawn: Sequence[str] = ()) -> None:
        """`withdrawn` names facts that the merchant no longer states."""
        if withdrawn:
            self._withdrawn[product_key(product)] = withdrawn
        if product.in_stock is False and not product.stock:
            product = replace(product, tracked=True, stock=[StockCount(0, product.observed_at)])
        self._batch.append(product)
        if len(self._batch) >= CHUNK:
            self.flush()

    def flush(self) -> None:
        batch, self._batch = self._batch, []
        if not batch:
            return
        keys = [product_key(product) for product in batch]
        found = self._connection.execute(select(listings).where(listings.c.key.in_(keys))).mappings()
        stored = {(row["origin"], row["key"]): _with_cost_history(dict(row)) for row in found}
        counts = self._stored_counts([row["id"] for row in stored.values()])
        written: dict[tuple[str, str], dict[str, Any]] = {}
        new_counts: list[dict[str, Any]] = []
        for product, key in zip(batch, keys, strict=True):
            identity = product.origin, key
            before = written.get(identity) or stored.get(identity)
            row = self._merged(product, key, before)
            if before is None or row != before | {"change_id": self._change.id}:
                written[identity] = row
            # The merchant's count is news even if it repeats one: it replaces the deliveries in between.
            history = [] if product.origin == MERCHANT else counts.setdefault(row["id"], [])
            stock_moved = self._count(row["id"], product.stock, history, new_counts)
            self._exported[file := (product.origin, _local_text(product.observed_at))].append(row["id"])
            if is_catalogue_entry(product):
                self.catalogues.add(file)
            if before is None:
                self.outcomes[row["id"]] = "new"
            elif self.outcomes.setdefault(row["id"], "unchanged") == "unchanged" and (
                stock_moved or row["facts"] != before["facts"]
            ):
                self.outcomes[row["id"]] = "updated"

        replaced = [stored[identity] for identity in written if identity in stored]
        self._change.keep(listings, [row for row in replaced if row["change_id"] != self._change.id])
        self._connection.execute(delete(listings).where(listings.c.id.in_([row["id"] for row in replaced])))
        for table, rows in ((listings, list(written.values())), (stock_counts, new_counts)):
            if rows:
                self._connection.execute(insert(table), rows)
        self._record_catalogues()

    def _record_catalogues(self) -> None:
        for origin, at in sorted(self.catalogues & self._exported.keys()):
            row = {"origin": origin, "at": at, "listing_ids": self._exported.pop((origin, at))}
            self._connection.execute(insert(catalogue_exports), row | {"change_id": self._change.id})

    def _merged(self, product: Product, key: str, before: dict[str, Any] | None) -> dict[str, Any]:
        facts = dict.fromkeys(self._withdrawn.get(key, ())) | _facts(product)
        observed_at = _local_text(product.observed_at)
        if before is None:
            before = {
                "id": self._next_id,
                "origin": product.origin,
                "key": key,
                "first_observed_at": observed_at,
                "observed_at": "",
                "facts": {},
            }
            self._next_id += 1
        is_newer = product.origin == MERCHANT or observed_at >= before["observed_at"]
        if "cost" in facts:
            facts = facts | (history := self._cost_history(product, facts["cost"], before))
            before = before | {"facts": before["facts"] | history}
        return before | {
            "facts": before["facts"] | facts if is_newer else facts | before["facts"],
            "first_observed_at": min(observed_at, before["first_observed_at"]),
            "observed_at": max(observed_at, before["observed_at"]),
            "change_id": self._change.id,
        }

    def _cost_history(self, product: Product, cost: int | None, before: dict[str, Any]) -> dict[str, Any]:
        is_entered, at = product.origin == MERCHANT, _local_text(product.observed_at)
        known = stated_in(before["facts"], before["observed_at"], is_entered)
        news = [Stated(at, self._change.id, str(product.cost_from or ""), cost)]
        if product.cost_from and not is_entered:
            # A file that gives a history speaks for the days between its dates.
            since = news[0].since
            last = self._dated.get(before["id"], since)
            known = [each for each in known if not (last < each.since < since and each.at <= at)]
            self._dated[before["id"]] = since
        if is_entered:
            news = [news[0]._replace(by="merchant")]
        elif at < before["observed_at"]:
            # The newer file repeated its cost, which matters now that another comes between.
            news += [each._replace(at=before["observed_at"]) for each in known if not each.since][-1:]
        if known and not product.cost_from and at >= before["observed_at"] and known[-1].cost != cost:
            self.changed_costs.append(product.title or product.sku or "")
        return {"costs": [list(each[:4]) for each in with_news(known, news)]}

    def _stored_counts(self, listing_ids: list[int]) -> dict[int, list[Count]]:
        counts: dict[int, list[Count]] = {}
        chosen = select(stock_counts).where(stock_counts.c.listing_id.in_(listing_ids))
        for row in self._connection.execute(chosen.order_by(stock_counts.c.id)):
            counts.setdefault(row.listing_id, []).append((row.location, row.at, row.quantity))
        return counts

    def _count(
        self, listing_id: int, stock: Sequence[StockCount], history: list[Count], rows: list[dict[str, Any]]
    ) -> bool:
        """Adds the counts that are news to `history` and `rows`. True if a quantity changed."""
        moved = False
        for stated, time, location in stock:
            quantity, at = None if stated is None else exact(stated), _local_text(time)
            until_then = [count for count in history if count[0] == location and count[1] <= at]
            previous = sorted(until_then, key=lambda count: count[1])[-1:]
            if previous != [(location, at, quantity)]:
                moved |= not previous or previous[0][2] != quantity
                history.append((location, at, quantity))
                row = {"listing_id": listing_id, "location": location, "at": at, "quantity": quantity}
                rows.append(row | {"change_id": self._change.id})
        return moved


def _with_cost_history(row: dict[str, Any]) -> dict[str, Any]:
    known = stated_in(row["facts"], row["observed_at"], row["origin"] == MERCHANT)
    return row | {"facts": row["facts"] | {"costs": [list(each[:4]) for each in known]}} if known else row


def _facts(product: Product) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for name in _FACTS:
        value = getattr(product, name)
        if name == "incoming" and value is not None:
            facts[name] = exact(value)
        elif isinstance(value, Decimal):
            facts[name] = to_micros(value)
        elif isinstance(value, tuple | list):
            if value or name != "options":
                facts[name] = [list(each) for each in value] if name == "components" else list(value)
        elif value is not None and name != "shares_sku":
            facts[name] = value
    return facts


def _local_text(time: datetime) -> str:
    if time.year not in YEARS:
        raise UnreadableFile(f"The products are dated {time.date()}, which cannot be right. Check `--as-of`.")
    return local_time(time)
