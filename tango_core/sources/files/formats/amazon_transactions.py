"""Amazon's date-range transaction report, from its American, British and German sites.

Only orders and their refunds are sales, less the tax that Amazon withholds. Fees, labels and advertising are
costs. Reimbursements, restocking fees and gift wrap come off other expenses. Payouts, holds and transfers are
skipped.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from tango_core.domain.records import AT_AMAZON, WITHHELD_TAX, ZERO, Cost, CostCategory, Line, Order, Payment
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.lines import needing
from tango_core.sources.files.formats.sales_rows import Values, buyer_in, line_worth, listed_item
from tango_core.sources.files.formats.statements import posted, read_statement
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

# What the marketplace withholds is negative here, and so cancels what it collected.
_TAXES = {
    "sales tax": "product sales tax, sales tax collected, Produktumsatzsteuer",
    "shipping tax": "shipping credits tax, postage credits tax, Steuer auf Versandgutschrift",
    "wrapping tax": "giftwrap credits tax, Steuer auf Geschenkverpackungsgutschriften",
    "regulatory tax": "Tax On Regulatory Fee",
    "rebates tax": "promotional rebates tax, Steuer auf Aktionsrabatte",
    "withheld": "marketplace withheld tax, Marketplace Facilitator Tax, Einbehaltene Steuer auf Marketplace",
}
_FEES = {
    "selling fees": "selling fees, Verkaufsgebühren",
    "fba fees": "fba fees, Gebühren zu Versand durch Amazon",
    "other fees": "other transaction fees, Andere Transaktionsgebühren",
}
_PARTS = _TAXES | _FEES | {
    "sales": "product sales, Umsätze",
    "shipping": "shipping credits, postage credits, Gutschrift für Versandkosten",
    "wrapping": "gift wrap credits, Gutschrift für Geschenkverpackung",
    "regulatory": "Regulatory Fee",
    "rebates": "promotional rebates, Rabatte aus Werbeaktionen",
    "other": "other, Andere",
}  # fmt: skip
_COLUMNS = _PARTS | {
    "total": "total, Gesamt",
    "date": "date/time, Datum/Uhrzeit",
    "type": "type, Typ",
    "order": "order id, Bestellnummer",
    "sku": "sku",
    "description": "description, Beschreibung",
    "quantity": "quantity, Menge",
    "marketplace": "marketplace",
    "shipper": "fulfillment, fulfilment, Versand",
    "city": "order city, Ort der Bestellung",
    "region": "order state, Bundesland",
}
_SALES = ("order", "bestellung")
_REFUNDS = re.compile("(chargeback )?refund|erstattung( durch ruckbuchung)?|a-to-z guarantee claim")
_ONLY_MOVES = ("transfer", "ubertrag", "debt", "verbindlichkeit")
_CATEGORIES: dict[CostCategory, re.Pattern[str]] = {
    "ads": re.compile("cost of advertising|werbekosten"),
    "shipping": re.compile("^(shipping services|delivery services|versanddienst)"),
    "other": re.compile("^(adjustment|anpassung|safe-t|liquidation)"),
}
_CURRENCY = re.compile(r"(?:All amounts in|Alle Beträge in) (\w+)", re.IGNORECASE)
_OF_SITES = {"amazon.com": "USD", "amazon.ca": "CAD", "amazon.co.uk": "GBP", "amazon.de": "EUR"}


def _recognise(header: Header) -> Columns | None:
    if not header.has("settlement id, Abrechnungsnummer", _COLUMNS["date"]):
        return None
    needed = ("type", "order", "sku", "quantity", "sales", "total")
    needing(header, "an Amazon transaction report", *map(_COLUMNS.__getitem__, needed))
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Order | Cost]:
    is_german = table.header.has("Umsätze")
    numbers = table.numbers("total", *_PARTS, usual="comma" if is_german else "point")
    values = Values(numbers, table.dates("date", usual="dmy" if is_german else None))
    table.log.notes.append("An order that no report of orders lists is dated when Amazon posted it.")
    return read_statement(table, partial(_records, table, values, _currency(table)))


def _currency(table: InputTable) -> str:
    """Only the lines above the header name it."""
    if named := _CURRENCY.search(table.preamble()):
        code = "EUR" if named[1].lower() == "euro" else named[1].upper()
        if len(code) == 3:
            return cells.currency(code)
    sites = {_OF_SITES.get(site.strip().lower()) for site in table.distinct("marketplace")} - {None}
    return (sites.pop() or "") if len(sites) == 1 else ""


def _records(table: InputTable, values: Values, currency: str, row: Row) -> Iterator[Order | Cost]:
    kind, at, total = (
        fold(row.text("type")).rstrip("."),
        values.needed_time(row, "date"),
        values.amount(row, "total"),
    )
    if abs(total - values.amount(row, *_PARTS)) > Decimal("0.02"):
        raise row.refusal("total", "it is not the sum of the row's amounts. Download the report again.")
    number, description = row.read(cells.identifier, "order"), row.text("description")
    cost = partial(Cost, "amazon", at.date(), currency=currency, order=number, channel="amazon")
    is_refund = bool(_REFUNDS.fullmatch(kind))
    # Its id starts like "S01-". The sale is in that shop's own files.
    is_another_shops = number.startswith("S") and not values.amount(row, "sales")
    if kind in _ONLY_MOVES:
        table.log.skipped["payout"] += 1
    elif number and (kind in _SALES or is_refund) and not is_another_shops:
        fees, kept = values.amount(row, *_FEES), values.amount(row, "other", "wrapping")
        yield cost("fees", -fees, description=row.text("type"))
        # Such as a restocking fee: it is earned, and is no sale.
        yield cost("other", -kept, description=row.text("type"))
        order = posted("amazon", number, at, [], is_refund)
        order.currency, order.buyer, order.payment_method = currency, buyer_in([row]), "Amazon"
        order.location = AT_AMAZON if fold(row.text("shipper")) == "amazon" else ""
        order.status = order.status if is_refund else "shipped"
        order.tax, order.total = values.amount(row, *_TAXES), total - fees - kept
        if is_refund and (withheld := values.amount(row, "withheld")):
            order.payments = [Payment(WITHHELD_TAX, withheld, at=at)]
        yield _with_goods(order, values, row)
    elif values.amount(row, "sales") and _category(kind) == "fees":
        raise row.refusal("type", f"it has product sales, and '{row.text('type')}' is no order or refund.")
    else:
        yield cost(_category(f"{kind} {description}"), -total, description=description or row.text("type"))


def _category(about: str) -> CostCategory:
    return next((name for name, words in _CATEGORIES.items() if words.search(fold(about))), "fees")


def _with_goods(order: Order, values: Values, row: Row) -> Order:
    sales, shipping, rebates = (values.amount(row, field) for field in ("sales", "shipping", "rebates"))
    # Free shipping is charged and then rebated.
    if shipping and rebates == -shipping:
        shipping = rebates = ZERO
    item, order.shipping = listed_item(row.read(cells.identifier, "sku"), row.text("description")), shipping
    if order.status != "credit_note":
        order.lines = [line_worth(item, values.quantity(row, "quantity"), sales, -rebates)]
    elif sales:
        quantity = abs(values.amount(row, "quantity")) or 1
        order.lines = [Line(item, -quantity, abs(sales) / quantity, stated=(ZERO, ZERO, -sales - rebates))]
    return order


FORMAT = Format("Amazon transactions", _recognise, _read, ("date", "type"))
