"""The benchmark's order lines again, as a Shopify orders export with its 75 columns."""

import csv
from itertools import groupby
from operator import itemgetter

_ADDRESS = [
    "Name",
    "Street",
    "Address1",
    "Address2",
    "Company",
    "City",
    "Zip",
    "Province",
    "Country",
    "Phone",
]
_LINE = [
    "quantity",
    "name",
    "price",
    "compare at price",
    "sku",
    "requires shipping",
    "taxable",
    "fulfillment status",
]
HEADER = [
    *[
        "Name",
        "Email",
        "Financial Status",
        "Paid at",
        "Fulfillment Status",
        "Fulfilled at",
        "Accepts Marketing",
    ],
    *["Currency", "Subtotal", "Shipping", "Taxes", "Total", "Discount Code", "Discount Amount"],
    *["Shipping Method", "Created at", *(f"Lineitem {part}" for part in _LINE)],
    *(f"{side} {part}" for side in ("Billing", "Shipping") for part in _ADDRESS),
    *["Notes", "Note Attributes", "Cancelled at", "Payment Method", "Payment Reference", "Refunded Amount"],
    *["Vendor", "Outstanding Balance", "Employee", "Location", "Device ID", "Id", "Tags", "Risk Level"],
    *["Source", "Lineitem discount", *(f"Tax {n} {part}" for n in range(1, 6) for part in ("Name", "Value"))],
    *["Phone", "Receipt Number", "Duties", "Billing Province Name", "Shipping Province Name"],
]


def write_export(table):
    path = table.with_name(f"shopify-{table.name}")
    with table.open(newline="") as source, path.open("w", newline="") as target:
        writer = csv.DictWriter(target, HEADER)
        writer.writeheader()
        for _, lines in groupby(csv.DictReader(source), itemgetter("order_id")):
            writer.writerows(_rows(list(lines)))
    return path


def _rows(lines):
    first = lines[0]
    number, who = int(first["order_id"]), first["customer"]
    at = f"{first['date']} {number % 24:02}:{number % 59:02}:{number % 53:02} +0100"
    subtotal = sum(abs(int(line["quantity"])) * float(line["unit_price"]) for line in lines)
    tax, refunded = round(subtotal / 10, 2), int(first["quantity"]) < 0
    total = f"{subtotal + tax + 5:.2f}"
    address = {"Name": f"Buyer {who}", "Street": f"{number % 99} High Street", "City": "Springfield"}
    address |= {"Address1": address["Street"], "Zip": "'01234", "Country": first["country"]}
    head = {f"{side} {part}": text for side in ("Billing", "Shipping") for part, text in address.items()}
    head |= {"Financial Status": "refunded" if refunded else "paid", "Paid at": at, "Currency": "USD"}
    head |= {
        "Fulfillment Status": "fulfilled",
        "Fulfilled at": at,
        "Id": 5_000_000_000 + number,
        "Source": "web",
    }
    head |= {"Subtotal": f"{subtotal:.2f}", "Shipping": "5.00", "Taxes": f"{tax:.2f}", "Total": total}
    head |= {
        "Discount Amount": "0.00",
        "Refunded Amount": total if refunded else "0.00",
        "Payment Method": "Card",
    }
    head |= {"Cancelled at": at if first["status"] == "cancelled" else ""}
    for line in lines:
        values = abs(int(line["quantity"])), f"Article {line['sku']}", line["unit_price"], "", line["sku"]
        cells = zip(_LINE, [*values, "true", "true", "fulfilled"], strict=True)
        yield (
            {
                "Name": f"#{number}",
                "Email": f"{who}@example.com",
                "Created at": at,
                "Lineitem discount": "0.00",
            }
            | {f"Lineitem {part}": value for part, value in cells}
            | (head if line is first else {})
        )
