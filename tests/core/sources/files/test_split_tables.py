"""One shop across several tables, in every container."""

import copy
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, time

import pytest
from xlsxwriter import Workbook

import tango_core
from tango_core import UnreadableFile
from tango_core.shops import locations
from tango_core.sources.files import ReadOptions
from tests.calls import ask, serving
from tests.core.sources.files.samples import SPLIT, write_tables

OPTIONS = ReadOptions(decimal="point", statuses={"3": "cancelled", "4": "delivered"})


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "db", "zip"])
def test_every_container_gives_the_same_shop(tmp_path, kind):
    path = write_tables(tmp_path, "csv" if kind == "zip" else kind)
    path = shutil.make_archive(path, "zip", path) if kind == "zip" else path
    summary = tango_core.import_files([path], options=OPTIONS)
    status, report = ask("get_shop_status"), ask("sales_report", group_by="category")
    assert [status[name] for name in ("orders", "countedOrders", "products", "stockUnits")] == [3, 1, 2, 5]
    assert [(row["label"], row["netSales"]) for row in report["rows"]][:1] == [("Tools", 9)]
    assert report["totals"]["totalSales"] == 14 and "cart_items" in " ".join(summary.files[0].notes)
    best = ask("get_top_customers_by_spend")["data"][0]
    assert (best["name"], best["country"]) == ("Ann Lee", "Germany")


@pytest.mark.parametrize(
    ("table", "row", "message"),
    [
        ("orders", [4, 7, "soon", 4, 0], r"orders.csv, row 5, column 'created_at': 'soon' is not a date"),
        ("orders", [1, 8, "2026-03-20", 4, 0], r"orders.csv, row 2 and orders.csv, row 5, which differ"),
        ("order_items", [3, 9, 10, 1, 2], r"order_items.csv, row 4, column 'order_id': no orders table has"),
        ("order_items", [3, 1, 10, "x", 2], r"order_items.csv, row 4, column 'quantity'"),
    ],
)
def test_a_refusal_names_the_table_that_holds_the_cell(tmp_path, table, row, message):
    tables = copy.deepcopy(SPLIT)
    tables[table].append(row)
    with pytest.raises(UnreadableFile, match=message):
        tango_core.import_files([write_tables(tmp_path, "csv", tables)], options=OPTIONS)


def test_a_database_is_served_untouched_and_followed(tmp_path):
    path = write_tables(tmp_path, "db")
    before = path.read_bytes()
    with serving(
        env={"SHOP_DB_PATH": str(path), "SHOP_DB_CURRENCY": "eur", "SHOP_DB_STATUSES": "3=cancelled, 4=sale"}
    ) as server:
        assert all(tool.annotations.read_only_hint for tool in server.list_tools().tools)
        report = server.ask("sales_report")
        assert (report["currency"], report["totals"]["netSales"]) == ("EUR", 9)
        assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.execute("INSERT INTO order_items VALUES (3, 3, 11, 1, 30)")
            assert server.ask("sales_report")["totals"]["netSales"] == 39
    assert not locations.shops_dir().exists()


def test_a_workbooks_typed_cells_are_never_ambiguous(tmp_path, read_file):
    with Workbook(tmp_path / "sales.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Order", "Date", "Time", "SKU", "Qty", "Price"])
        sheet.write_row(1, 0, [1001, datetime(2026, 2, 1), "14:30", 4006381333931, 2, 1.234])
    [order] = read_file(tmp_path / "sales.xlsx")
    assert (order.number, order.placed_at) == ("1001", datetime.combine(datetime(2026, 2, 1), time(14, 30)))
    assert (order.lines[0].item.sku, float(order.lines[0].unit_price)) == ("4006381333931", 1.234)


def test_a_stray_cell_far_away_is_refused_before_it_takes_all_memory(tmp_path, read_file):
    with Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sku")
        sheet.write("XFD1048576", "oops")
    with pytest.raises(UnreadableFile, match="stray cells"):
        read_file(tmp_path / "far.xlsx")
