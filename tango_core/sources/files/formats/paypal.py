"""PayPal's activity. It mixes sales with transfers and private spending, so only PayPal's fees are read.

It needs the columns Gross and Fee. Fees on memos are not read.
"""

import re
from collections.abc import Iterator
from functools import partial

from tango_core.domain.records import Cost
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_COLUMNS = {
    "date": "Date, Datum",
    "type": "Type, Typ, Description, Beschreibung",
    "status": "Status, État",
    "currency": "Currency, Währung, Devise",
    "gross": "Gross, Brutto, Avant commission",
    "fee": "Fee, Gebühr, Entgelt, Commission",
    "id": "Transaction ID, Transaktionscode, Numéro de transaction",
    "invoice": "Invoice Number, Invoice ID, Rechnungsnummer, Numéro de facture",
    "impact": "Balance Impact, Auswirkung auf Guthaben, Impact sur le solde",
}
_ZONE = "TimeZone, Zeitzone, Fuseau horaire"
# For a download without the column that marks them. An invoice shows the fee of its payment again.
_MEMO = re.compile(r"^(invoice|request|order$|shopping cart item)|authori[sz]ation$")
_NOT_MADE = ("denied", "canceled", "cancelled", "failed", "unclaimed")
_A_FEE = re.compile(r"\bfee\b|gebuhr$")
# As WooCommerce's plugin writes an order's number.
_PREFIX = re.compile(r"^(WC|[a-z]{6})-(?=\d+$)")


def _recognise(header: Header) -> Columns | None:
    if not header.has(
        _COLUMNS["date"], _ZONE, _COLUMNS["currency"], f"{_COLUMNS['type']}, Name"
    ) or header.has("Item"):
        return None
    if not header.has(f"{_COLUMNS['id']}, Receipt ID, Balance"):
        return None
    if not header.has(_COLUMNS["gross"], _COLUMNS["fee"]):
        raise Unsuitable("is PayPal's activity without its fees. Download it with the Gross and Fee fields.")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    table.log.notes.append("Only PayPal's fees were read. Payments, purchases and transfers were not.")
    values = Values(table.numbers("gross", "fee"), table.dates("date"))
    return read_costs(table, partial(_costs, values), "memo, or row without a fee")


def _costs(values: Values, row: Row) -> Iterator[Cost]:
    kind, impact, status = (fold(row.text(field)) for field in ("type", "impact", "status"))
    if impact == "memo" or (not impact and (_MEMO.search(kind) or status in _NOT_MADE)):
        return
    gross, fee = values.amount(row, "gross"), values.amount(row, "fee")
    if amount := -(gross if not fee and _A_FEE.search(kind) else fee):
        yield Cost(
            *("paypal", values.needed_time(row, "date").date(), "fees", amount),
            currency=row.read(cells.currency, "currency"),
            order=_PREFIX.sub("", row.text("invoice")),
            description=row.text("id"),
            paid=gross if fee < 0 < gross else None,
        )


FORMAT = Format("PayPal activity", _recognise, _read, ("date", "currency"))
