import re
from datetime import datetime
from decimal import Decimal

import pytest

from tango_core.accounts.sales import account_for
from tango_core.domain.records import Buyer, Item, Line, Order
from tango_core.sources.files.formats.plain_columns import ORDER_LINES, PRODUCTS
from tests.support import ROOT

pytestmark = pytest.mark.one_engine


def lines(columns, *rows):
    return "\n".join([f"order_id,date,sku,{columns}", *(f"1,2026-01-05,MUG,{row}" for row in rows)])


def net(order):
    account = account_for(order, "USD")
    return account.amounts.net + sum(refund.amounts.net for refund in account.refunds)


def test_an_order_line_with_every_column(read):
    orders = read(
        "order_id,date,time,sku,name,category,quantity,unit_price,discount_amount,customer,email,country,"
        "status,currency,phone\n"
        "A1,2026-01-05,14:30,MUG,Mug,Home,2,12.50,1,Ann Lee,ann@example.com,Germany,Shipped,eur,555\n"
    )
    line = Line(Item("MUG", "Mug", category="Home"), 2, Decimal("12.50"), Decimal(1))
    buyer = Buyer("", "Ann Lee", "ann@example.com", country="DE", known_by_name=True)
    assert orders == [Order("table", "A1", datetime(2026, 1, 5, 14, 30), [line], buyer, "shipped", "EUR")]
    assert orders.notes == "Columns not read: phone."


@pytest.mark.parametrize(
    ("column", "cell", "option", "cents"),
    [
        ("discount", "10%", None, 180_00),
        ("discount", "$10", None, 190_00),
        ("discount", "-10.00", None, 190_00),
        ("discount", "150", None, 50_00),
        ("discount", "0", None, 200_00),
        ("Discount Amount", "0.5", None, 199_50),
        ("Discount %", "10", None, 180_00),
        ("discount", "10", "amount", 190_00),
        ("discount", "10", "percent", 180_00),
        ("discount", "0.1", "fraction", 180_00),
    ],
)
def test_discounts(read, column, cell, option, cents):
    assert net(read(lines(f"quantity,price,{column}", f"2,100,{cell}"), discount=option)[0]) == cents


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("discount", "10"),
        ("discount", "0.20"),
        ("discount", "10.00"),
        ("Discount %", "0.2"),
        ("discount", "250"),
    ],
)
def test_a_doubtful_discount_names_the_option(refusal, column, cell):
    assert "--discount " in refusal(lines(f"quantity,price,{column}", f"2,100,{cell}"))


def test_a_return_marked_by_its_type_needs_no_minus_sign(read):
    header = "order_id,date,sku,quantity,price,{}\n"
    orders = read(header.format("Type") + "1,2026-03-04,MUG,2,10,Sale\n2,2026-03-05,MUG,1,10,Refund")
    assert list(map(net, orders)) == [20_00, -10_00] and "count as returns: refund" in orders.notes


def test_a_sale_paid_by_credit_is_no_return(read):
    assert net(read(lines("quantity,price,Transaction Type", "1,10,Credit"))[0]) == 10_00


def test_a_subtotal_inside_an_order_is_no_product(read, refusal):
    text = "order_id,date,sku,name,quantity,price\n1,2026-03-04,MUG,Mug,2,10\n1,2026-03-04,{},Subtotal,1,20"
    assert "row 3, column 'name': 'Subtotal' adds up other rows" in refusal(text.format(""))
    assert net(read(text.format("BOOK"))[0]) == 40_00


def test_a_mapped_line_total_outranks_a_price_that_was_not_mapped(read):
    text = lines("quantity,price,Summe", "2,10,15")
    assert net(read(text, columns={"line_total": "Summe"})[0]) == 15_00
    assert net(read(text, columns={"line_total": "Summe", "unit_price": "price"})[0]) == 15_00


def test_prices_from_line_totals(read):
    assert net(read(lines("quantity,line_total", "3,10.00", "-1,2.00", "-1,-2.00"))[0]) == 6_00


@pytest.mark.parametrize(
    ("rows", "quantities"),
    [
        (["1.5,20", "0.250,20", "0.30000000000000004,20", "2.000,20"], ["1.5", "0.25", "0.3", "2"]),
        (['"1,500",2.50', "1.234,2"], ["1500", "1.234"]),
        (['"1,500","2,50"', "1.234,2"], ["1.5", "1234"]),
    ],
)
def test_goods_sold_by_weight(read, rows, quantities):
    assert [str(line.quantity) for line in read(lines("quantity,price", *rows))[0].lines] == quantities


@pytest.mark.parametrize("cell", ["1.234", '"1,500"'])
def test_a_quantity_that_may_be_thousands_is_not_guessed(refusal, cell):
    assert "--decimal comma" in refusal(lines("quantity,price", f"{cell},20"))


def test_a_file_without_prices_gives_units(read):
    orders = read(lines("quantity", "3"))
    assert orders[0].lines[0].unit_price is None
    assert "revenue is not" in orders.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines("quantity,price", "1,2", "1,"), "row 3, column 'price': the price is missing"),
        (lines("quantity,price", "-1,-2"), "row 2, column 'price': both the quantity and the price"),
        (lines("quantity,price", "1,€2", "1,£2"), "prices in EUR and GBP"),
        (lines("quantity,price,currency", "1,2,EUR", "1,2,GBP"), "several currencies"),
        (lines("quantity,price,currency", "1,2,dollars"), "column 'currency': 'dollars' is not a currency"),
        ("order_id,date,sku,quantity\n1,,MUG,1", "row 2, column 'date': the date is missing"),
        ("order_id,date,sku,quantity\n1,2026-01-05,,1", "names no product"),
    ],
)
def test_refused(refusal, content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("column", "cell", "currency"),
    [("price", "€2", "EUR"), ("Price (GBP)", "2", "GBP"), ("price", "$2", ""), ("price", "2", "")],
)
def test_a_currency_is_taken_only_from_a_sign_that_means_one(read, column, cell, currency):
    assert read(lines(f"quantity,{column}", f"1,{cell}"))[0].currency == currency


@pytest.mark.parametrize(
    ("words", "status", "cents"),
    [
        (["Canceled.", "ｃａｎｃｅｌｅｄ"], "cancelled", 20_00),
        (["wc-processing", ""], "pending", 20_00),
        (["shipped", "cancelled"], "shipped", 10_00),
        (["refunded", "refunded"], "unknown", 0),
        (["delivered", "returned"], "delivered", 10_00),
    ],
)
def test_statuses(read, words, status, cents):
    (order,) = read(lines("quantity,price,status", *(f"1,10,{word}" for word in words)))
    assert (order.status, net(order)) == (status, cents)


def test_an_orders_facts_may_be_on_one_row_and_a_later_return_keeps_its_day(read):
    (order,) = read(
        "order_id,date,sku,quantity,price,customer\n"
        "1,,PEN,1,3,\n1,2026-01-05,MUG,2,10,Ann\n1,2026-02-01,MUG,-1,10,Ann\n"
    )
    assert (order.placed_at, order.buyer.name) == (datetime(2026, 1, 5), "Ann")
    assert [line.returned_at for line in order.lines] == [None, None, datetime(2026, 2, 1)]


@pytest.mark.parametrize("column", ["customer", "customer_id"])
def test_an_email_is_never_an_id_or_a_name_and_a_guest_is_nobody(read, column):
    def buyer(cell):
        return read(lines(f"quantity,{column}", f"1,{cell}"))[0].buyer[:3]

    assert buyer("ann@example.com") == ("", "", "ann@example.com")
    assert buyer("Guest") == ("", "", "")


def test_products(read):
    mug, pen = read(
        "sku,name,price,stock,category,cost,supplier,lead_time_days,case_pack,min_order\n"
        "MUG,Mug,12.50,-2,Home,4.25,Clay Co,14,6,12\n"
        "PEN,Pen,0,untracked,,0,,,,\n"
    )
    assert (mug.origin, mug.sku, mug.title, mug.category) == ("table", "MUG", "Mug", "Home")
    assert (mug.price, mug.cost, mug.stock[0].quantity) == (Decimal("12.50"), Decimal("4.25"), -2)
    assert (mug.supplier, mug.lead_time_days, mug.case_pack, mug.min_order) == ("Clay Co", 14, 6, 12)
    assert (pen.price, pen.cost, pen.stock, pen.category) == (0, None, (), None)


def test_a_product_may_have_a_row_for_each_location(read):
    mug = read("sku,stock,location\nMUG,4,Shop\nmug,9,Depot\nMUG,4,Shop\n")
    assert [(count.location, count.quantity) for count in mug[0].stock] == [("Shop", 4), ("Depot", 9)]
    assert mug.log.skipped == {"repeated row": 1}


def test_products_that_share_a_sku_stay_apart(read):
    assert [product.shares_sku for product in read("sku,name\nA,Red\nA,Blue\nB,Pen\n")] == [True, True, False]


def test_a_quantity_column_without_orders_is_said_to_be_stock(read):
    assert "'Qty' was read as stock" in read("Product,Qty\nMug,4\n").notes


def test_doubtful_products_are_refused(refusal):
    assert "row 3, column 'sku': an earlier row" in refusal("sku,stock\nMUG,4\nMUG,5\n")
    assert "row 2, column 'cost': -1 is below zero" in refusal("sku,cost\nMUG,-1\n")


def test_the_manual_lists_every_column_name_and_its_examples_import(read):
    manual, reference = (
        (ROOT / "docs" / page).read_text("utf-8") for page in ("importing.md", "reference.md")
    )
    assert [names for names in (*ORDER_LINES.values(), *PRODUCTS.values()) if names not in reference] == []
    assert [len(read(example)) for example in re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)] == [2, 1]
