"""The tables that `tango export` writes. Their amounts are taken as stated, so figures come back exact.

A line stays with the product that it had. Refunds of a whole order are in `order_events`, and are not spread
over `order_lines`. An empty table is left out. An export with a sandbox's simulated orders can start a new
shop, and is refused by one that has real orders.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, cast, get_args

from tango_core.domain.cost_history import ALWAYS
from tango_core.domain.cost_rules import CostRule, RuleCategory
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.exported import COLUMNS, OPTIONAL
from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.quantities import Quantity
from tango_core.domain.records import (
    ZERO,
    Buyer,
    Cost,
    CostCategory,
    Customer,
    Fulfilment,
    Item,
    Line,
    Order,
    OrderStatus,
    Payment,
    Product,
    ProductKind,
    ProductStatus,
    Refund,
    RefundedLine,
    SourceLog,
    StockCount,
)
from tango_core.domain.spreadsheets import unescaped
from tango_core.domain.text import one_line
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.containers.sheet import Headed
from tango_core.sources.files.formats import catalogue
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.part import Part
from tango_core.sources.files.source import FileSource
from tango_core.sources.files.stash import Stash
from tango_core.sources.files.table import InputTable

Event = Refund | RefundedLine | Payment | Fulfilment
_NAME = "Tango export"
_FIGURES = (
    "unit_price gross_sales discounts returns amount shipping tax total refunded price cost quantity stock"
    " paid written_off percent per_order per_unit per_month"
)
_LABELS = "source_id payment_status channel discount_code location payment_method customer_type order_type"
_TIMES = ("date", "cancelled_at", "returned_at", "stock_date", "as_of", "since", "until")


def sources_among(headed: Sequence[Headed], options: ReadOptions) -> tuple[list[FileSource], list[Headed]]:
    """Its sources, and the tables that are not its own."""
    # Its suppliers and bundles are ordinary tables.
    parts: dict[str, list[Part]] = {name: [] for name in COLUMNS if name not in ("suppliers", "bundles")}
    needed = {name: [each for each in COLUMNS[name] if each not in OPTIONAL] for name in parts}
    for sheet, tops in headed:
        fitting = ((name, top) for top in tops for name in parts if top.header.has(*needed[name]))
        if found := next(fitting, None):
            names = COLUMNS[found[0]]
            parts[found[0]].append(
                Part(
                    sheet,
                    found[1],
                    found[1].header.find({each: each for each in names}),
                    names[: 1 if found[0] == "cost_rules" else 2],
                )
            )
    if len(parts["orders"]) != 1 and (
        stray := parts["order_lines"] + parts["order_events"] + parts["orders"]
    ):
        raise UnreadableFile(
            f"{stray[0].sheet.name} is one table of a Tango export. "
            "Import the whole folder, one export at a time."
        )
    readers: dict[str, Any] = {
        "orders": partial(_orders, parts["order_lines"], parts["order_events"]),
        "products": _products,
        "customers": _customers,
        "costs": _costs,
        "cost_rules": _cost_rules,
    }
    sources = [
        FileSource(part, _NAME, partial(read, part), options)
        for name, read in readers.items()
        for part in parts[name]
    ]
    own = {part.sheet for some in parts.values() for part in some}
    return sources, [each for each in headed if each[0] not in own]


class _Cells:
    """One row at a time. Text is kept as written: a product may well be called "N/A"."""

    row: Row

    def __init__(self, part: Part, table: InputTable) -> None:
        self._table, self._is_csv = table, part.sheet.is_csv
        self._numbers, self._dates = table.numbers(*_FIGURES.split(), usual="point"), table.dates(*_TIMES)

    def each(self) -> Iterator["_Cells"]:
        for batch in self._table.batches():
            self._table.log.rows += len(batch)
            for self.row in batch.rows(0, len(batch)):
                yield self

    def long_text(self, field: str) -> str:
        return self.row.read(unescaped if self._is_csv else str, field)

    def text(self, field: str) -> str:
        return one_line(self.long_text(field))

    def texts(self, fields: str) -> list[str]:
        return list(map(self.text, fields.split()))

    def amount(self, field: str) -> Decimal | None:
        return self.row.read(self._numbers.amount, field)

    def whole(self, field: str) -> int | None:
        return self.row.read(self._numbers.whole, field)

    def quantity(self, field: str) -> Quantity | None:
        return self.row.read(self._numbers.quantity, field)

    def time(self, field: str) -> Any:
        return self.row.read(self._dates.moment, field)

    def needed(self, value: Any, field: str) -> Any:
        if value in (None, ""):
            raise self.row.refusal(field, "the cell is empty. Export the shop again.")
        return value

    def choice(self, field: str, kind: Any) -> Any:
        if (word := self.text(field)) not in get_args(kind):
            raise self.row.refusal(field, f"it must be one of {', '.join(get_args(kind))}.")
        return word

    @property
    def order_key(self) -> str:
        return "\n".join(self.texts("platform order_id"))

    @property
    def buyer(self) -> Buyer:
        key, name, email, city, region, country = self.texts("customer_id customer email city region country")
        return Buyer(key, name, email, city, region, country)


def _stashed(parts: list[Part], options: ReadOptions, read: Any) -> Stash[Any]:
    stash: Stash[Any] = Stash()
    for part in parts:
        with part.table(SourceLog(""), options) as table:
            stash.add((row.order_key, read(row)) for row in _Cells(part, table).each())
    return stash


def _line(row: _Cells) -> Line:
    sku, name, product_id, category, vendor = row.texts("sku name product_id category vendor")
    size, color, tags, supplier = row.texts("size color tags supplier")
    ships, kind = (
        row.row.read(cells.flag, "ships") is not False,
        row.text("kind") and row.choice("kind", ProductKind),
    )
    item = Item(
        sku, name, product_id, category, vendor, ships, size or None, color or None, tags, supplier, kind
    )
    line = Line(item, row.needed(row.quantity("quantity"), "quantity"), row.amount("unit_price"))
    line.returned_at, line.compare_at = row.time("returned_at"), row.amount("compare_at")
    line.written_off = row.quantity("written_off")
    line.stated = (
        row.amount("gross_sales") or ZERO,
        row.amount("discounts") or ZERO,
        row.amount("returns") or ZERO,
    )
    return line


def _event(row: _Cells) -> Event:
    match row.text("event"):
        case "refund":
            refund = Refund(row.needed(row.amount("amount"), "amount"), row.time("date"))
            if row.text("state") == "itemised":
                refund.lines = []
                refund.shipping, refund.tax = row.amount("shipping") or ZERO, row.amount("tax") or ZERO
            return refund
        case "refund_line":
            line, quantity = (
                row.needed(row.whole("line"), "line"),
                row.needed(row.quantity("quantity"), "quantity"),
            )
            return RefundedLine(line - 1, quantity, row.needed(row.amount("amount"), "amount"))
        case "payment":
            return Payment(row.text("state"), row.amount("amount"), row.text("via"), row.time("date"))
        case "fulfilment":
            return Fulfilment(row.text("state"), row.time("date"), *row.texts("via tracking error"))
    raise row.row.refusal("event", "it must be refund, refund_line, payment or fulfilment.")


def _refunds(row: _Cells, events: list[Event], lines: int) -> list[Refund]:
    refunds: list[Refund] = []
    for each in events:
        if isinstance(each, Refund):
            refunds.append(each)
        elif isinstance(each, RefundedLine):
            if not refunds or refunds[-1].lines is None or each.line not in range(lines):
                raise row.row.refusal("events", "a refund_line fits no refund. Import the export unedited.")
            refunds[-1].lines = [*refunds[-1].lines, each]
    return refunds


def _orders(
    line_parts: list[Part], event_parts: list[Part], part: Part, table: InputTable
) -> Iterator[Order]:
    lines, events = _stashed(line_parts, table.options, _line), _stashed(event_parts, table.options, _event)
    for row in _Cells(part, table).each():
        key, status = row.order_key, cast(OrderStatus, row.choice("status", OrderStatus))
        own, happened = lines.take([key])[key], events.take([key])[key]
        if (len(own), len(happened)) != (row.whole("lines"), row.whole("events")):
            raise row.row.refusal(
                "lines", "the other tables do not hold this order's rows. Import the whole export, unedited."
            )
        platform, number = (row.needed(row.text(field), field) for field in ("platform", "order_id"))
        order = Order(platform, number, row.needed(row.time("date"), "date"), own, row.buyer, status)
        for field in _LABELS.split():
            setattr(order, field, row.text(field))
        order.currency, order.cancelled_at = (
            row.row.read(cells.currency, "currency"),
            row.time("cancelled_at"),
        )
        order.shipping, order.tax = row.amount("shipping") or ZERO, row.amount("tax") or ZERO
        total, returned = row.amount("total") or ZERO, sum(each.stated[2] for each in own if each.stated)
        # With a total, a document is taken for a sale. A refund needs it only for a fee that was kept.
        has_a_fee = status == "credit_note" and all(each.quantity < 0 for each in own) and total + returned
        if has_a_fee or status not in ("credit_note", "adjustment"):
            order.total = total
        if rate := row.row.read(_rate, "rate"):
            order.rate = rate, row.row.read(cells.currency, "rate_currency")
        order.refunds = _refunds(row, happened, len(own))
        order.payments = [each for each in happened if isinstance(each, Payment)]
        order.fulfilments = [each for each in happened if isinstance(each, Fulfilment)]
        yield order


def _rate(cell: str) -> float:
    try:
        if 0 <= (rate := float(cell.replace(",", ".") or 0)) < 1e10:
            return rate
    except ValueError:
        pass
    raise cells.BadCell(cell, "is no rate. Export the shop again.")


def _costs(part: Part, table: InputTable) -> Iterator[Cost]:
    for row in _Cells(part, table).each():
        yield Cost(
            row.text("platform"),
            row.needed(row.time("date"), "date").date(),
            row.choice("category", CostCategory),
            row.needed(row.amount("amount"), "amount"),
            row.row.read(cells.currency, "currency"),
            *(row.text("order_id"), row.text("description"), row.text("channel"), row.text("name")),
            paid=row.amount("paid"),
            stated_at=table.as_of,
            joined_to=row.text("joined_to"),
        )


def _cost_rules(part: Part, table: InputTable) -> Iterator[CostRule]:
    for row in _Cells(part, table).each():
        days = (str(time.date()) if (time := row.time(field)) else "" for field in ("since", "until"))
        amounts = (
            None if (amount := row.amount(field)) is None else float(amount) for field in CostRule._fields[6:]
        )
        yield CostRule._make(
            [row.choice("category", RuleCategory), *row.texts("name channel payment_method"), *days, *amounts]
        )


def _cost_history(cell: str) -> list[tuple[Decimal, date]]:
    try:
        steps = [f"{step} from {ALWAYS}".split(" from ") for step in cell.split("; ") if step]
        history = [(Decimal(cost), date.fromisoformat(since)) for cost, since, *_ in steps]
        if all(0 <= cost < MAX_AMOUNT for cost, _ in history):
            return history
    except (ArithmeticError, ValueError):
        pass
    raise cells.BadCell(cell, "is not like '4; 4.5 from 2026-06-01'. Export the shop again.")


def _products(part: Part, table: InputTable) -> Iterator[Product]:
    for row in _Cells(part, table).each():
        table.log.currency = row.row.read(cells.currency, "currency")
        stock = row.quantity("stock")
        product = Product(
            "tango-export",
            table.as_of,
            id=row.needed(row.text("product_id"), "product_id"),
            sku=row.text("sku"),
            title=row.needed(row.text("title"), "title"),
            options=[one_line(option) for option in row.long_text("options").splitlines()],
            description=row.long_text("description"),
            category=row.text("category"),
            vendor=row.text("vendor"),
            supplier=row.text("supplier"),
            tags=catalogue.tags(row.text("tags")),
            status=row.choice("status", ProductStatus),
            kind=row.choice("kind", ProductKind),
            listed=row.row.read(cells.flag, "in_catalogue"),
            published=row.row.read(cells.flag, "published"),
            price=None if row.row.read(cells.flag, "price_is_last_sold") else row.amount("price"),
            cost=row.amount("cost"),
            lead_time_days=row.whole("lead_time_days"),
            case_pack=row.whole("case_pack") or None,
            min_order=row.whole("min_order"),
            size=row.text("size") if "size" in table.columns else None,
            color=row.text("color") if "color" in table.columns else None,
            stock=() if stock is None else [StockCount(stock, row.time("stock_date") or table.as_of)],
        )
        history = row.row.read(_cost_history, "cost_history")
        yield from [replace(product, cost=cost, cost_from=since) for cost, since in history] or [product]


def _customers(part: Part, table: InputTable) -> Iterator[Customer]:
    for row in _Cells(part, table).each():
        row.needed(row.text("customer_id"), "customer_id")
        yield Customer(row.time("as_of") or table.as_of, row.buyer)
