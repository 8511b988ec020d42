import csv
import io
from decimal import Decimal

import pytest

from tango_core.accounts.sales import account_for
from tango_core.domain.order_amounts import Amounts
from tango_core.domain.records import Buyer

pytestmark = pytest.mark.one_engine
LINE = {
    "Name": "#1001",
    "Created at": "2026-01-05 23:30:00 -0800",
    "Lineitem quantity": "2",
    "Lineitem name": "Mug - Red",
    "Lineitem price": "60.00",
}
HEAD = LINE | {"Financial Status": "paid", "Currency": "USD", "Subtotal": "120.00", "Total": "120.00"}
PEN = LINE | {"Lineitem name": "Pen", "Lineitem quantity": "1", "Lineitem price": "5.00"}
WITH_PEN = HEAD | {"Subtotal": "125.00", "Total": "125.00"}


def export(*rows):
    content = io.StringIO()
    writer = csv.DictWriter(content, list({name: None for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return content.getvalue()


def names(order):
    return [line.item.name for line in order.lines]


def test_an_order(read):
    facts = {
        "Id": "55",
        "Email": "ann@example.com",
        "Billing Name": "Ann Lee",
        "Billing Country": "FR",
        "Shipping Name": "Bo Lee",
        "Shipping City": "Bonn",
        "Shipping Country": "DE",
        "Shipping Street": "1 High St",
        "Fulfillment Status": "fulfilled",
        "Fulfilled at": "2026-01-07 09:00:00 -0800",
        "Refunded Amount": "5.00",
    }
    (order,) = read(export(WITH_PEN | facts, PEN))
    assert (order.platform, order.number, order.source_id, order.status) == (
        "shopify",
        "#1001",
        "55",
        "shipped",
    )
    assert order.placed_at.isoformat() == "2026-01-05T23:30:00-08:00"
    assert order.buyer == Buyer("", "Ann Lee", "ann@example.com", "Bonn", "", "DE")
    assert (names(order), order.refunds[0].amount, order.fulfilments[0].at.day) == (
        ["Mug - Red", "Pen"],
        5,
        7,
    )


@pytest.mark.parametrize(
    ("charges", "amounts"),
    [
        pytest.param(
            {"Shipping": "6", "Taxes": "24", "Total": "150"},
            Amounts(2, 120_00, shipping=6_00, tax=24_00),
            id="tax on top",
        ),
        pytest.param(
            {"Shipping": "6", "Taxes": "20", "Total": "126", "Tax 1 Name": "VAT 20%"},
            Amounts(2, 100_00, shipping=6_00, tax=20_00),
            id="tax in prices",
        ),
        pytest.param(
            {"Shipping": "6", "Taxes": "21", "Total": "126", "Tax 1 Name": "VAT 20%"},
            Amounts(2, 100_00, shipping=5_00, tax=21_00),
            id="tax in prices and shipping",
        ),
        pytest.param(
            {"Discount Amount": "12", "Subtotal": "108", "Taxes": "18", "Total": "108"},
            Amounts(2, 100_00, 10_00, tax=18_00),
            id="tax in the discount",
        ),
        pytest.param(
            {"Discount Amount": "15", "Lineitem discount": "10", "Subtotal": "105", "Total": "105"},
            Amounts(2, 120_00, 15_00),
            id="a line's discount is taken once",
        ),
        pytest.param(
            {"Discount Amount": "16", "Shipping": "6", "Subtotal": "110", "Total": "110"},
            Amounts(2, 120_00, 10_00),
            id="discount on shipping",
        ),
        pytest.param(
            {"Duties": "30", "Taxes": "20", "Total": "150"},
            Amounts(2, 100_00, tax=20_00, adjustments=30_00),
            id="duties",
        ),
        pytest.param({"Total": "119"}, Amounts(2, 120_00, adjustments=-1_00), id="does not add up"),
    ],
)
def test_charges(read, charges, amounts):
    assert account_for(read(export(HEAD | charges))[0], "USD").amounts == amounts


@pytest.mark.parametrize(
    ("facts", "status"),
    [
        ({"Cancelled at": "2026-01-06 10:00:00 -0800"}, "cancelled"),
        ({"Financial Status": "voided"}, "cancelled"),
        ({"Financial Status": "voided", "Cancelled at": ""}, "unknown"),
        ({"Payment Method": "(for testing) Bogus Gateway"}, "test"),
        ({"Fulfillment Status": "unfulfilled"}, "pending"),
        ({"Fulfillment Status": "unfulfilled", "Financial Status": "refunded"}, "unknown"),
    ],
)
def test_statuses(read, facts, status):
    assert read(export(HEAD | facts))[0].status == status


def test_rows_sorted_in_a_spreadsheet(read):
    orders = {each.number: each for each in read(export(PEN, HEAD | {"Name": "#1002"}, WITH_PEN))}
    assert (names(orders["#1001"]), orders["#1001"].total) == (["Pen", "Mug - Red"], 125)
    assert names(orders["#1002"]) == ["Mug - Red"]


def test_overlapping_exports_pasted_together_count_once(read):
    orders = read(export(WITH_PEN, PEN, WITH_PEN, PEN))
    assert [names(order) for order in orders] == [["Mug - Red", "Pen"]]
    assert orders.log.skipped == {"order repeated in the file": 2}


def test_totals_filled_down_are_not_a_repeat(read):
    assert names(read(export(WITH_PEN, WITH_PEN | PEN))[0]) == ["Mug - Red", "Pen"]
    twice = HEAD | {"Subtotal": "240.00", "Total": "240.00"}
    assert names(read(export(twice, twice))[0]) == ["Mug - Red"] * 2


def test_an_order_cut_by_the_start_or_end_of_the_file_is_reported(read):
    orders = read(export(PEN | {"Name": "#1000"}, WITH_PEN))
    assert [order.number for order in orders] == ["#1001"]
    assert "totals is missing: #1000" in orders.notes
    assert "The lines of #1001 come to less" in orders.notes


def test_a_rounded_id_is_dropped_because_the_name_identifies_the_order(read):
    assert read(export(HEAD | {"Id": "5.12E+12"}))[0].source_id == ""


def test_refusals(refusal):
    assert "abandoned checkouts" in refusal(export(HEAD | {"Financial Status": ""}))
    assert "without its 'Created at' column" in refusal(export(HEAD).replace("Created at", "When"))
    assert "row 3, column 'Total': 'x'" in refusal(export(PEN, HEAD | {"Total": "x"}))
    assert "transactions export" in refusal("Order,Name,Kind,Gateway,Amount\n")


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Body (HTML),Status,Option1 Value,Variant SKU,Variant Price,Cost per item,"
        "Variant Inventory Tracker,Variant Inventory Qty",
        "URL handle,Title,Description,Status,Option1 value,SKU,Price,Cost per item,"
        "Inventory tracker,Inventory quantity",
    ],
)
def test_products(read, header):
    products = read(
        f"{header}\n"
        "mug,Mug,<style>p{}</style><p>Tea &amp; <b>more</b></p>,Draft,Red,'007,12.50,4.25,shopify,3\n"
        "mug,,,,Blue,'007,13.00,0.00,,0\n"
        "mug,,,,,,,,,\n"
        "pen,Pen,,active,Default Title,,2.00,,shopify,0\n"
    )
    red, blue, pen = products
    assert (blue.title, blue.description, blue.status, blue.sku) == ("Mug", "Tea & more", "draft", "007")
    assert (red.options, red.cost, red.stock[0].quantity) == (["Red"], Decimal("4.25"), 3)
    assert (blue.price, blue.cost, blue.tracked, blue.stock) == (13, None, False, ())
    assert (pen.options, pen.stock[0].quantity) == ([], 0)
    assert products.log.skipped == {"row with only a picture": 1}


def test_a_variant_listed_twice_with_other_figures_is_refused(refusal):
    content = "Handle,Title,Option1 Value,Variant Price\nmug,Mug,Red,4\nmug,,Red,5\n"
    assert "row 3, column 'Handle': an earlier row has the same handle and options" in refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        "Handle,Title,Option1 Value,SKU,COO,Location,On hand (current),Available (not editable)\n"
        "mug,Mug,Red,A,,Shop,0,-2\nmug,Mug,Red,A,,Depot,not stocked,not stocked\n",
        "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Shop,Depot\n"
        "mug,Mug,Colour,Red,A,,,-2,not stocked\n",
    ],
    ids=["long", "wide"],
)
def test_inventory(read, content):
    (mug,) = read(content)
    assert (mug.handle, mug.options, mug.sku, mug.price) == ("mug", ("Red",), "A", None)
    assert [(count.location, count.quantity) for count in mug.stock] == [("Shop", -2), ("Depot", None)]


def test_a_column_of_remarks_is_not_a_location(read):
    products = read("Handle,Title,COO,Shop,Remarks\nmug,Mug,,4,checked\n")
    assert [count.location for count in products[0].stock] == ["Shop"]
    assert "hold no stock: Remarks" in products.notes


def test_stand_in_stock_is_reported(read):
    assert "stand-in" in read("Handle,Title,COO,Printer\nmug,Mug,,9999\n").notes
