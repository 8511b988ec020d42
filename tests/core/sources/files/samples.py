"""A small invented file of each format."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from xlsxwriter import Workbook

from tests.calls import ask

FIGURES = "orders", "units", "grossSales", "discounts", "returns", "shipping", "tax", "totalSales"
SAMPLE_FILES = Path(__file__).with_name("sample_files")
SAMPLES = {path.name: path.read_text("utf-8") for path in sorted(SAMPLE_FILES.iterdir())}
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


def figures(**arguments):
    totals = ask("sales_report", **arguments)["totals"]
    return [totals[name] for name in FIGURES]
