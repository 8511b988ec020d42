"""Orders on their way into the store: the columns of its tables, with positions in place of ids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Coded, Flags, Numbers, combined, listed
from tango_core.accounts.order_columns import Columns, OrderColumns
from tango_core.accounts.sales import Accounts
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.identity import customer_key
from tango_core.domain.money import to_micros, to_minor
from tango_core.domain.payment_methods import paid_by
from tango_core.domain.periods import YEARS, day_number
from tango_core.domain.quantities import exact
from tango_core.domain.rates import stated_rate
from tango_core.domain.records import CUSTOMER_TYPES, ORDER_TYPES, Item
from tango_core.domain.text import fold
from tango_core.store.bulk import Row
from tango_core.store.customers import CustomerIds
from tango_core.store.documents import TABLES, Document, lookup_form
from tango_core.store.tables import refund_lines, refunds

# By name. A column that is missing is null.
Table = dict[str, NDArray[Any]]
_AS_STATED = (
    *("platform", "number", "source_id", "payment_status", "channel", "discount_code"),
    "location",
)


@dataclass
class Drafts:
    # One for each of `TABLES`. "owner" is the position of each row's order.
    tables: list[Table]
    customer_keys: NDArray[Any]

    def __len__(self) -> int:
        return len(self.customer_keys)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.tables[0][column]

    def only(self, kept: Flags) -> "Drafts":
        if kept.all():
            return self
        tables, moved = [], np.cumsum(kept) - 1
        for table in self.tables:
            rows = np.flatnonzero(kept[table["owner"]])
            tables.append({name: each[rows] for name, each in table.items()})
            tables[-1]["owner"] = moved[tables[-1]["owner"]]
        return Drafts(tables, self.customer_keys[kept])

    def in_turns(self, identities: Iterable[Hashable]) -> Iterator["Drafts"]:
        """So that an order that comes twice meets its earlier self as a stored one."""
        if len(set(identities := list(identities))) == len(self):
            yield self
            return
        seen: Counter[Hashable] = Counter()
        turns = np.array([seen.update([each]) or seen[each] for each in identities])
        yield from (self.only(turns == turn) for turn in range(1, turns.max() + 1))

    def columns(self, first_id: int) -> Iterator[list[list[Any]]]:
        """Those of each table, for orders with the ids from `first_id` on."""
        for stored, table in zip(TABLES, self.tables, strict=True):
            ids, nulls = (table["owner"] + first_id).tolist(), [None] * len(table["owner"])
            yield [ids, *(table[name].tolist() if name in table else nulls for name in stored.c.keys()[1:])]

    def documents(self) -> list[Document]:
        """Their ids are still their positions."""
        documents = [Document([], [], [], [], [], []) for _ in range(len(self))]
        for part, columns in enumerate(self.columns(0)):
            for row in zip(*columns, strict=True):
                documents[row[0]][part].append(row)
        return documents


def drafts_of(
    batch: OrderColumns, currency: str, customers: CustomerIds, item_id: Callable[[Item], int], change_id: int
) -> Drafts:
    """`currency` is that of orders which name none."""
    stated, currencies = batch.orders, batch.orders["currency"].map(lambda code: code or currency)
    accounts, buyers = Accounts(batch, currencies), stated["buyer"]
    keys = buyers.map(customer_key)
    customers.learn(keys.values)
    own: Table = {
        **{name: stated[name].array() for name in _AS_STATED},
        **{name: buyers.map(attrgetter(name)).array() for name in ("email", "city", "region", "country")},
        **{name: getattr(accounts, name) for name in ("status", "shipping", "tax", "adjustments", "total")},
        **{name: _times(stated[name]) for name in ("placed_at", "cancelled_at")},
        "owner": stated.owners,
        "lookup": stated["number"].map(lookup_form).array(),
        "currency": currencies.array(),
        "day": stated["placed_at"].map(day_number).array(np.int64),
        "priced": accounts.priced * 1,
        "customer_id": keys.map(customers.by_key.__getitem__).array(np.int64),
        "buyer_name": buyers.map(attrgetter("name")).array(),
        "buyer_search": buyers.map(lambda buyer: buyer.name and fold(buyer.name)).array(),
        "payment_ids": stated["references"].map(lambda ids: " ".join(ids) or None).array(),
        "payment_method": _payment_methods(batch),
        "customer_type": stated["customer_type"].map(lambda word: CUSTOMER_TYPES.get(word, "")).array(),
        "order_type": stated["order_type"].map(lambda word: ORDER_TYPES.get(word, "")).array(),
        "rate": stated["rate"].map(lambda rate: stated_rate(*rate) if rate else "").array(),
        "fingerprint": np.zeros(len(batch), np.int64) if batch.fingerprints is None else batch.fingerprints,
        "change_id": np.full(len(batch), change_id),
    }
    lines = _lines(batch, accounts, item_id)
    refunded, moved = _refunds(accounts, own["day"], lines["item_id"])
    payments = _part(batch.payments, len(batch), "status", "method")
    steps = accounts.steps.take(batch.payments.owners)
    payments["amount"] = combined(_paid, batch.payments["amount"], steps).array()
    shipments = _part(batch.fulfilments, len(batch), "stage", "carrier", "tracking", "error")

    own["updated_at"] = np.maximum(own["placed_at"], own["cancelled_at"])
    for events in (refunded, payments, shipments):
        np.maximum.at(own["updated_at"], events["owner"], events["at"])
    # The latest becomes the shop's `asOf`, which dates are counted from.
    dated = refunded["at"] != ""
    for times, owners in (
        (own["placed_at"], own["owner"]),
        (refunded["at"][dated], refunded["owner"][dated]),
        (own["updated_at"], own["owner"]),
    ):
        _refuse_odd_years(times, own["number"][owners])
    return Drafts([own, lines, refunded, moved, payments, shipments], keys.array())


def _lines(batch: OrderColumns, accounts: Accounts, item_id: Callable[[Item], int]) -> Table:
    lines = batch.lines
    return _places(lines, len(batch)) | {
        **{name: getattr(accounts, name) for name in ("units", "gross", "discounts", "returns")},
        "item_id": lines["item"].map(item_id).array(np.int64),
        "quantity": lines["quantity"].map(exact).array(),
        "unit_price": lines["unit_price"].map(lambda x: None if x is None else to_micros(x)).array(),
        **{
            name: lines[name].map(lambda x: None if x is None else exact(x)).array()
            for name in ("unshipped", "written_off")
        },
        "compare_at": lines["compare_at"].map(lambda x: to_micros(x) if x else None).array(),
    }


def _refunds(accounts: Accounts, days: Numbers, item_ids: Numbers) -> tuple[Table, Table]:
    own: list[Row] = []
    moved: list[Row] = []
    for owner in np.flatnonzero(accounts.are_refunded).tolist():
        first_row, first_line = len(moved), accounts.bounds[owner]
        for position, (at, amount, itemised, rest, lines) in enumerate(accounts.of_order(owner).refunds):
            day = day_number(at) if at else int(days[owner])
            own.append((owner, position, _text(at), day, int(itemised), amount, *rest[-3:]))
            for line, *figures in lines:
                item_id = int(item_ids[first_line + line])
                moved.append((owner, len(moved) - first_row, position, item_id, *figures))
    return _from_rows(own, refunds.c.keys()), _from_rows(moved, refund_lines.c.keys())


def _from_rows(rows: list[Row], names: list[str]) -> Table:
    owners, *columns = np.array(rows, object).reshape(-1, len(names)).T
    return dict(zip(names[1:], columns, strict=True)) | {"owner": owners.astype(np.int64)}


def _places(part: Columns, orders: int) -> Table:
    return {"owner": part.owners, "position": np.arange(len(part.owners)) - part.bounds(orders)[part.owners]}


def _part(part: Columns, orders: int, *texts: str) -> Table:
    return _places(part, orders) | {name: part[name].array() for name in texts} | {"at": _times(part["at"])}


def _payment_methods(batch: OrderColumns) -> NDArray[Any]:
    payments, methods = batch.payments, np.full(len(batch), "", object)
    pairs: Coded[tuple[str, str]] = combined(lambda *pair: pair, payments["status"], payments["method"])
    methods[payments.owners] = pairs.map(lambda pair: paid_by([pair])).array()
    several = defaultdict(list)
    for row in np.flatnonzero(np.bincount(payments.owners)[payments.owners] > 1).tolist():
        several[payments.owners[row]].append(pairs[row])
    methods[list(several)] = listed(list(several.values())).map(paid_by).array()
    stated = batch.orders["payment_method"]
    return np.where(stated.flags(), stated.array(), methods)


def _paid(amount: Decimal | None, step: int) -> int | None:
    return None if amount is None else to_minor(amount, step)


def _times(times: Coded[datetime | None]) -> NDArray[Any]:
    return times.map(_text).array()


def _text(time: datetime | None) -> str:
    return time.isoformat("T", "seconds") if time else ""


def _refuse_odd_years(times: NDArray[Any], numbers: NDArray[Any]) -> None:
    for row in (times.argmin(), times.argmax()) if len(times) else ():
        if (day := date.fromisoformat(times[row][:10])).year not in YEARS:
            raise UnreadableFile(f"Order {numbers[row]} is dated {day}, which cannot be right. Correct it.")
