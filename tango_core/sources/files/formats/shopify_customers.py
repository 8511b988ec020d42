"""Shopify's customers export. Orders carry no customer id, so the two are joined by email.

It fills in the names and countries that orders leave blank, and adds people who never ordered. `Total Spent`
is not sales.
"""

from collections.abc import Iterator

from tango_core.domain.records import Buyer, Customer
from tango_core.sources.files import cells
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable

_COLUMNS = {name: name for name in ("Customer ID", "First Name", "Last Name", "Email")} | {
    "spent": "Total Spent",
    "city": "Default Address City, City",
    "region": "Default Address Province Code, Province Code, Province",
    "country": "Default Address Country Code, Country Code, Country",
}


def _recognise(header: Header) -> Columns | None:
    return header.find(_COLUMNS) if header.has("Total Spent", "Total Orders", "Email") else None


def _read(table: InputTable) -> Iterator[Customer]:
    table.log.notes.append(
        "'Total Spent' has no dates or currency, so it is not sales. The orders export gives those."
    )
    for batch in table.batches():
        table.log.rows += len(batch)
        for row in batch.rows(0, len(batch)):
            email = row.text("Email") if "@" in row.text("Email") else ""
            number = (
                ""
                if email or cells.is_mangled(row.text("Customer ID"))
                else row.read(cells.identifier, "Customer ID")
            )
            if not (email or number):
                table.log.skipped["customer with no email or id"] += 1
                continue
            name = f"{row.text('First Name')} {row.text('Last Name')}".strip()
            place = row.text("city"), row.text("region"), row.read(cells.country, "country")
            yield Customer(table.as_of, Buyer(number and f"shopify:{number}", name, email, *place))


FORMAT = Format("Shopify customers", _recognise, _read, ("Customer ID", "Email"))
