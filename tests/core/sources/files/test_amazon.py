from datetime import datetime
from itertools import permutations

import pytest

import tango_core
from tango_core import Cost, UnreadableFile
from tests.calls import ask
from tests.core.sources.files.samples import SAMPLES, figures

ORDERS, STATEMENT = "amazon-orders.txt", "amazon-transactions.csv"


def test_orders_have_line_totals_and_leave_out_what_is_not_amazons_sale(bring):
    assert bring(ORDERS).files[0].skipped == {"another shop's order that Amazon only ships": 1}
    assert figures() == [2, 6, 54, 3, 0, 5, 3.5, 59.5]
    assert ask("get_top_selling_products")["data"][0]["productName"] == '"Best Dad" mug'


def test_european_prices_hold_their_tax(bring):
    assert bring("amazon-orders-de.txt").currency == "EUR"
    assert figures() == [1, 2, 20, 0, 0, 5, 4.75, 29.75]


def test_only_a_statements_orders_are_sales(bring):
    bring(STATEMENT)
    assert figures() == [2, 4, 48, 3, 8, 5, 0, 42]
    assert figures(from_="2026-04-09") == [0, -1, 0, 0, 8, 0, 0, -8]


def test_a_statement_keeps_its_costs(read):
    costs = [each for each in read(SAMPLES[STATEMENT]) if isinstance(each, Cost)]
    sums = {x.category: float(sum(y.amount for y in costs if y.category == x.category)) for x in costs}
    # A reimbursement of 12, and a restocking fee of 1.
    assert sums == {"fees": 52.23, "shipping": 4.1, "ads": 20, "other": -13}


@pytest.mark.parametrize(
    ("site", "currency", "expected"),
    [("de", "EUR", [1, 1, 20, 0, 10, 5, 2.85, 17.85]), ("uk", "GBP", [1, 1, 10, 0, 0, 2.5, 2.5, 15])],
)
def test_other_sites_statements(bring, site, currency, expected):
    assert bring(f"amazon-transactions-{site}.csv").currency == currency
    assert figures(from_="2026-03-03", to="2026-03-10") == expected


def test_reports_that_describe_one_order_give_one_in_any_order(bring):
    top, rows = SAMPLES[STATEMENT].splitlines(True)[:3], SAMPLES[STATEMENT].splitlines(True)[3:]
    files = [(ORDERS, None), (STATEMENT, "".join(top + rows[:4])), (STATEMENT, "".join(top + rows[1:]))]
    for number, some in enumerate(permutations(files)):
        costs = sum(bring(*each, shop=(shop := f"shop{number}")).costs.new for each in some)
        assert figures(shop=shop, to="2026-04-01") == [2, 6, 54, 3, 0, 5, 3.5, 59.5]
        assert (figures(shop=shop), costs) == ([3, 6, 64, 3, 8, 5, 2.7, 60.7], 9)


def test_undoing_either_report_leaves_the_other(bring):
    bring(STATEMENT)
    alone = figures()
    bring(ORDERS)
    tango_core.open_shop().undo()
    assert figures() == alone
    bring(ORDERS, shop="other")
    bring(STATEMENT, shop="other")
    tango_core.open_shop("other").undo()
    assert figures(shop="other") == [2, 6, 54, 3, 0, 5, 3.5, 59.5]
    assert bring(STATEMENT, shop="other").costs.new == 9


def test_a_row_that_does_not_add_up_is_refused(bring):
    with pytest.raises(UnreadableFile, match=r"row 6.*not the sum"):
        bring(STATEMENT, SAMPLES[STATEMENT].replace("8.50", "9.50"))


def test_stock_at_amazon_is_a_location_that_only_its_own_orders_draw_on(bring):
    bring("stock.csv", "sku,name,price,stock\nMUG,Mug,10,7\nTOWEL,Towel,8,5\n", as_of=datetime(2026, 3, 1))
    bring("amazon-inventory.csv")
    bring(ORDERS)
    found = ask("list_all_products")["products"]
    assert [(x["name"], x["price"], x["inventoryCount"], x["stockAtAmazon"]) for x in found] == [
        ("Mug", 10, 44, 37),
        ("Towel", 8, 3, 0),
    ]


def test_an_order_that_an_app_copied_to_shopify_counts_once(bring):
    bring(
        "shopify.csv",
        "Name,Created at,Lineitem sku,Lineitem quantity,Lineitem price,Lineitem name,Currency,Total,Source\n"
        "#1,2026-03-31 08:00:00,TOWEL,2,8.00,Towel,USD,16.00,amazon-us\n"
        "#2,2026-03-31 09:00:00,TOWEL,2,8.00,Towel,USD,16.00,web\n",
    )
    bring(ORDERS)
    rows = ask("sales_report", group_by="channel")["rows"]
    assert [(row["key"], row["orders"]) for row in rows] == [("amazon", 2), ("web", 1)]
