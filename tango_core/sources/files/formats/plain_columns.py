"""The column names of plain tables. docs/reference.md lists them."""

from tango_core.domain.text import some_of
from tango_core.sources.files.table import InputTable

_SKU = (
    "sku, product sku, item sku, variant sku, stock code, product code, item code, item number, item no, "
    "article number, part number, product id, item id, code"
)
_NAME = (
    "product name, item name, product title, product, item, title, name, description, product description, "
    "item description"
)
_CATEGORY = "category, product category, product type, department, category name, product category name"
_QUANTITY = "quantity, qty, units, quantity ordered, order quantity, quantity sold, qty sold, units sold"

# Columns that only describe a sale.
ITEM_LABELS = {
    "size": "size, product size, item size, variant size",
    "color": "color, colour, product color, product colour, item color, item colour",
    "tags": "tags, tag, product tags",
    "supplier": "supplier, supplier name",
    "vendor": "vendor, brand, manufacturer",
    "kind": "kind, line type, item type",
    "compare_at": "compare at price, compare at, original price, regular price",
}
ORDER_LABELS = {
    "location": "location, store, store name, store location, branch",
    "payment_method": "payment method, payment type, payment mode, tender",
    "discount_code": "discount code, coupon code, promo code, voucher code",
    "customer_type": "customer type",
    "order_type": "order type",
}
LABELS = ITEM_LABELS | ORDER_LABELS
ORDER_LINES = {
    "order_id": (
        "order id, order number, order no, order nr, order ref, order reference, invoice no, invoice number, "
        "invoice id, invoice, order, receipt number, receipt no, receipt id, receipt, transaction id, sale id"
    ),
    "date": (
        "order date, invoice date, date, ordered at, placed at, created at, order datetime, sale date, "
        "purchase date, transaction date, order purchase timestamp, datetime, timestamp, created"
    ),
    "time": "order time, time",
    "sku": _SKU,
    "name": _NAME,
    "quantity": _QUANTITY,
    "price": (
        "unit price, price per unit, price each, item price, price at purchase, price, selling price, "
        "sale price, sold price, price paid, list price"
    ),
    "line_total": (
        "line total, line amount, item total, sales, net sales, revenue, line price, row total, line value, "
        "extended price, line subtotal, item subtotal, sales amount"
    ),
    "subtotal": "subtotal, order subtotal, net amount, net total, amount",
    "total": "total, total amount, total price, total sales, total value",
    "order_total": "order total, grand total, invoice total, order amount, order value, invoice amount",
    "net_price": "net price, selling price, sale price, sold price, discounted price, price paid",
    "tax": "tax amount, vat amount, total tax, tax total, sales tax, tax, taxes, vat, gst, item tax",
    "tax_rate": "tax rate, vat rate, tax percent, vat percent, gst rate",
    "shipping": (
        "shipping amount, shipping fee, shipping charge, shipping price, shipping total, total shipping, "
        "shipping cost, shipping, postage, delivery fee, delivery charge, delivery cost, freight"
    ),
    "line_shipping": "freight value",
    "order_discount": "order discount",
    "discount": (
        "discount amount, discount percent, discount pct, discount percentage, discount rate, line discount, "
        "discount, unit discount, discount per unit, item discount, item promotion discount"
    ),
    "category": _CATEGORY,
    "customer_id": "customer id, customer number, customer no, client id, buyer id",
    "customer": "customer name, customer, client name, client, buyer name, buyer",
    "email": "email, customer email, email address, buyer email",
    "city": "shipping city, ship city, city, customer city, billing city",
    "region": "shipping state, ship state, state, customer state, province, region",
    "country": (
        "shipping country, ship country, country, country code, customer country, country/region, "
        "billing country"
    ),
    "status": (
        "order status, status, order state, invoice status, fulfillment status, fulfilment status, "
        "payment status, financial status"
    ),
    "payment": "payment status, financial status",
    "cancelled": "cancelled, canceled, is cancelled, is canceled, cancelled at, canceled at",
    "returned": "returned, is returned, refunded, is refunded",
    "refund": "refund amount, refunded amount, amount refunded, total refunded, refund total",
    "refunded_at": "refunded at, refund date, date refunded",
    "restocked": "restocked, restock",
    "row_type": "transaction type, document type, row type, type",
    "paid_at": "paid at, paid date, order approved at",
    "shipped_at": "shipped at, shipped date, ship date, date shipped, order delivered carrier date",
    "delivered_at": "delivered at, delivered date, order delivered customer date",
    "currency": "currency, currency code",
    "channel": "channel, sales channel",
    **LABELS,
}
PRODUCTS = {
    "sku": _SKU,
    "name": _NAME,
    "description": "description, product description",
    "price": "price, unit price, selling price, retail price, sale price, list price",
    "stock": (
        "stock, available, stock quantity, stock qty, stock level, current stock, in stock, units in stock, "
        "quantity in stock, inventory, inventory quantity, inventory count, on hand, stock on hand, "
        "quantity on hand, qty on hand, quantity, qty"
    ),
    "location": "location, warehouse, store, location id, warehouse id, store id",
    "category": _CATEGORY,
    "cost": "cost, unit cost, cost price, cost per item, cost per unit, purchase price",
    "cost_from": "cost from, cost since, cost date, cost effective date",
    **{field: ITEM_LABELS[field] for field in ("supplier", "vendor", "tags", "size", "color")},
    "status": "status, stock status",
    "published": "published, is published, visible, is visible, active, is active",
    "lead_time_days": "lead time days, lead time, lead days",
    "case_pack": "case pack, case size, pack size, units per case",
    "min_order": "min order, minimum order, moq, min order qty, minimum order quantity",
}
COSTS = {
    "date": "date, expense date, day",
    "category": "category, expense category, cost category, expense type, cost type",
    "amount": "amount, cost",
    "order_id": "order id, order number, order no, order",
    "description": "description, note, notes, memo",
    **{field: ORDER_LINES[field] for field in ("channel", "currency")},
}
# What `--map` can name. Each field's first name is known in both kinds of table.
MAPPABLE = {"unit_price": ORDER_LINES["price"], "amount": "amount", **PRODUCTS, **ORDER_LINES} | {
    "price": f"{ORDER_LINES['price']}, {PRODUCTS['price']}",
    "status": f"status, {ORDER_LINES['status']}",
}
# A field that marks the one row of an order without lines.
NO_LINES = "no_lines"


def note_unused_columns(table: InputTable) -> None:
    if table.unused:
        table.log.notes.append(f"Columns not read: {some_of(table.unused, 20)}.")
