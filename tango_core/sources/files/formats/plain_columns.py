"""The column names of plain tables. docs/importing.md lists them."""

from tango_core.domain.text import some_of
from tango_core.sources.files.table import Table

_SKU = (
    "sku, product sku, item sku, variant sku, stock code, product code, item code, item number, item no, "
    "article number, part number, product id, item id, code"
)
_NAME = (
    "product name, item name, product title, product, item, title, name, description, product description, "
    "item description"
)
_CATEGORY = "category, product category, product type, department"
_QUANTITY = "quantity, qty, units, quantity ordered, order quantity, quantity sold, qty sold, units sold"

ORDER_LINES = {
    "order_id": (
        "order id, order number, order no, order nr, order ref, order reference, invoice no, invoice number, "
        "invoice id, invoice, order, receipt number, receipt no, receipt id, receipt, transaction id, sale id"
    ),
    "date": (
        "order date, invoice date, date, ordered at, placed at, created at, order datetime, sale date, "
        "purchase date, transaction date, datetime, timestamp, created"
    ),
    "time": "order time, time",
    "sku": _SKU,
    "name": _NAME,
    "quantity": _QUANTITY,
    "price": "unit price, price per unit, price each, item price, price, selling price, sale price",
    "line_total": "line total, line amount, item total",
    "discount": (
        "discount amount, discount percent, discount pct, discount percentage, discount rate, line discount, "
        "discount"
    ),
    "category": _CATEGORY,
    "customer_id": "customer id, customer number, customer no, client id, buyer id",
    "customer": "customer name, customer, client name, client, buyer name, buyer",
    "email": "email, customer email, email address, buyer email",
    "city": "shipping city, ship city, city, billing city",
    "region": "shipping state, ship state, state, province, region",
    "country": (
        "shipping country, ship country, country, country code, customer country, country/region, "
        "billing country"
    ),
    "status": "order status, status, fulfillment status, fulfilment status, payment status, financial status",
    "payment": "payment status, financial status",
    "currency": "currency, currency code",
    "channel": "channel, sales channel",
}
PRODUCTS = {
    "sku": _SKU,
    "name": _NAME,
    "description": "description, product description",
    "price": "price, unit price, selling price, retail price, sale price",
    "stock": (
        "stock, available, stock quantity, stock qty, stock level, current stock, in stock, units in stock, "
        "quantity in stock, inventory, inventory quantity, on hand, stock on hand, quantity on hand, "
        "qty on hand, quantity, qty"
    ),
    "location": "location, warehouse",
    "category": _CATEGORY,
    "cost": "cost, unit cost, cost price, cost per item, cost per unit, purchase price",
    "supplier": "supplier, supplier name",
    "vendor": "vendor, brand, manufacturer",
    "tags": "tags",
    "status": "status",
    "lead_time_days": "lead time days, lead time, lead days",
    "case_pack": "case pack, case size, pack size, units per case",
    "min_order": "min order, minimum order, moq, min order qty, minimum order quantity",
}


def note_unused_columns(table: Table) -> None:
    used = table.columns.values()
    if unused := [name for at, name in enumerate(table.header.names) if name and at not in used]:
        table.log.notes.append(f"Columns not read: {some_of(unused, 20)}.")
