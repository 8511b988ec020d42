"""A small invented file of each format."""

import json
import sqlite3
from contextlib import closing

from xlsxwriter import Workbook

SAMPLES = {
    "etsy.csv": """\
Sale Date,Item Name,Buyer,Quantity,Price,Coupon Code,Discount Amount,Shipping Discount,Order Shipping,\
Order Sales Tax,Currency,Transaction ID,Listing ID,Date Paid,Date Shipped,Ship Name,Ship Country,Order ID,\
Variations,SKU
03/04/26,Fox print,Ann Lee (annl),2,10.00,TEN,3.00,1.00,5.00,2.00,USD,901,77,03/04/2026,03/06/2026,Bo,Canada,\
1001,"Size:A4,Personalization:For Bo",
03/04/26,Owl print,Ann Lee (annl),1,10.00,,0,0,0,0,USD,902,78,03/04/2026,03/06/2026,Bo,Canada,1001,,
03/09/26,Red fox print,,1,12.00,,0.00,0.00,0,0,USD,903,77,03/09/2026,,Cy Day,Germany,1002,Size:A4,
""",
    "square.csv": """\
Date,Time,Category,Item,Qty,Price Point Name,Gross Sales,Discounts,Net Sales,Tax,Transaction ID,Customer ID
2026-03-14,9:05:00,Bread,Loaf,3,Regular,£10.00,-£1.00,£9.00,£0.90,T1,C1
2026-03-14,9:05:00,None,Custom Amount,1,,£1200.00,£0.00,£1200.00,£0.00,T1,C1
2026-04-02,10:00:00,Bread,Loaf,-1,Regular,-£3.33,£0.33,-£3.00,-£0.30,T1,C1
""",
    "stripe.csv": """\
id,Created date (UTC),Amount,Amount Refunded,Currency,Converted Amount,Converted Amount Refunded,\
Converted Currency,Status,Customer Email
ch_1,2026-03-14 20:18,100.00,25.00,usd,100.00,25.00,usd,Paid,ann@example.com
ch_2,2026-03-15 08:00,50.00,0.00,eur,55.00,0.00,usd,Paid,
ch_3,2026-03-15 09:00,70.00,0.00,usd,70.00,0.00,usd,Failed,bo@example.com
""",
    "woocommerce.csv": """\
ID,Type,SKU,Name,Published,In stock?,Stock,Date sale price ends,Sale price,Regular price,Categories,Parent
1,variable,TEE,Tee,1,1,40,,,,"Clothes > Tees, Sale",
2,variation,TEE-R,Tee - Red,1,1,parent,,15,20.50,,TEE
3,variation,,Tee - Blue,1,1,4,2020-01-31,15,20.50,,id:1
4,"simple, virtual",PDF,Pattern,-1,1,,,,3,Uncategorized,
5,grouped,SET,Set,1,1,,,,,,
""",
    "customers.csv": """\
Customer ID,First Name,Last Name,Email,Default Address City,Default Address Country Code,\
Total Spent,Total Orders
'501,Ann,Lee,ANN@example.com,Lyon,FR,75.00,1
'502,Bo,Day,,Paris,FR,0.00,0
""",
    "table.csv": """\
order_id,date,sku,name,quantity,unit_price,customer,status
1001,2026-03-14,MUG,Mug,2,12.50,Ann,pending
1002,2026-03-25,PEN,Pen,1,1.25,Bo,shipped
""",
}
SPLIT = {
    "orders": [
        ["id", "customer_id", "created_at", "status", "shipping_cost"],
        [1, 7, "2026-03-14 10:00:00", 4, 5.0],
        [2, 8, "2026-03-15 10:00:00", 3, 0],
        [3, 8, "2026-03-16 10:00:00", 4, 0],
    ],
    "order_items": [
        ["id", "order_id", "product_id", "quantity", "price"],
        [1, 1, 10, 8, 1.125],
        [2, 2, 11, 1, 30],
    ],
    "products": [
        ["id", "sku", "name", "price", "stock", "category_id"],
        [10, "NUT", "Nut", 2, 5, 1],
        [11, "", "Saw", 35, 0, 1],
    ],
    "categories": [["id", "name"], [1, "Tools"]],
    "customers": [
        ["id", "first_name", "last_name", "country"],
        [7, "Ann", "Lee", "Germany"],
        [8, "Bo", "Day", "Peru"],
    ],
    "cart_items": [["product_id", "quantity"], [10, 99]],
}


def write_tables(folder, kind, tables=SPLIT):
    """As a folder of "csv" or "jsonl" files, or as one "xlsx" or "db" file."""
    path = folder / (f"shop.{kind}" if kind in ("xlsx", "db") else kind)
    if kind == "xlsx":
        with Workbook(path) as book:
            for name, rows in tables.items():
                sheet = book.add_worksheet(name)
                for at, row in enumerate(rows):
                    sheet.write_row(at + 2, 1, row)
    elif kind == "db":
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute("PRAGMA journal_mode = WAL")
            for name, (header, *rows) in tables.items():
                connection.execute(f"CREATE TABLE {name} ({', '.join(header)})")
                connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(header))})", rows)
    else:
        path.mkdir()
        for name, (header, *rows) in tables.items():
            objects = (json.dumps(dict(zip(header, row, strict=True))) for row in rows)
            lines = objects if kind == "jsonl" else (",".join(map(str, row)) for row in [header, *rows])
            (path / f"{name}.{kind}").write_text("\n".join(lines))
    return path
