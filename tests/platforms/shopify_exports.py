"""The books as Shopify's own export files."""

import csv

from tests.platforms.server import money


def _write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def orders_export(books, path, with_ids=True):
    def written(moment):
        return f"{moment.astimezone(books.zone):%Y-%m-%d %H:%M:%S %z}"

    rows = []
    for sale in books.sales.values():
        refunded = "refunded" if sale.refunded >= sale.total else "partially_refunded"
        head = {
            "Id": sale.id if with_ids else "",
            "Financial Status": refunded if sale.refunded else "paid",
            "Fulfillment Status": "fulfilled" if sale.state == "shipped" else "unfulfilled",
            "Fulfilled at": written(sale.state_at) if sale.state == "shipped" else "",
            "Cancelled at": written(sale.state_at) if sale.state == "cancelled" else "",
            "Currency": books.currency,
            "Subtotal": money(sum(line.price * line.quantity - line.discount for line in sale.lines)),
            "Shipping": money(sale.shipping + sale.shipping_tax * books.taxes_included),
            "Taxes": money(sale.tax),
            "Tax 1 Name": "VAT 20%",
            "Total": money(sale.total),
            "Discount Amount": money(sum(line.discount for line in sale.lines)),
            "Refunded Amount": money(sale.refunded),
        }
        for line in sale.lines:
            sold = {"quantity": line.quantity, "name": line.name, "price": money(line.price), "sku": line.sku}
            each = {"Name": sale.number, "Email": sale.email, "Created at": written(sale.at)}
            rows.append(each | head | {f"Lineitem {name}": value for name, value in sold.items()})
            head = dict.fromkeys(head, "")
    return _write(path, rows)


def products_export(books, path):
    rows = [
        {
            "Handle": f"article-{each.family}",
            "Title": each.title,
            "Option1 Value": each.option or "Default Title",
            "Variant SKU": each.sku,
            "Variant Price": money(each.price),
            "Variant Inventory Tracker": "shopify",
            "Variant Inventory Qty": sum(each.stock.values()),
        }
        for each in books.variants.values()
    ]
    return _write(path, rows)
