from tests.calls import ask, notes
from tests.core.profit.shops import bring, rules

ORDERS = """order_id,date,sku,quantity,unit_price,discount_code,email
1,2026-01-10,MUG,1,20,HELLO,ada@example.com
1,2026-01-10,PEN,1,10,HELLO,ada@example.com
2,2026-01-20,PEN,1,10,,bo@example.com
3,2026-02-09,PEN,1,10,,ada@example.com
4,2026-02-10,MUG,3,20,,ada@example.com
5,2026-04-15,MUG,1,20,HELLO,cy@example.com
6,2026-05-01,PEN,1,10,,bo@example.com
"""
FIELDS = ("customers", "month1", "month3", "month6", "acquisitionCost", "paybackMonths")


def value(part):
    rows = ask("customer_report", section="value")["value"][part]
    return {row["label"]: [row[name] for name in FIELDS] for row in rows}


def test_contribution_per_customer_against_what_one_costs():
    bring("orders.csv", ORDERS)
    assert "No product has a cost" in notes(ask("customer_report", section="value"))
    rules({"category": "goods", "percent": 50})
    bring("costs.csv", "date,category,amount\n2026-01-03,ads,40\n")
    assert value("byCohort") == {"2026-01": [2, 12.5, 27.5, None, 20, 2], "2026-04": [1] + [None] * 5}
    # Only Ada has had a month.
    assert value("byFirstProduct") == {"MUG": [2, 20, 50, None, 20, 1], "PEN": [1, 5, 5, None, 20, None]}
    assert value("byFirstDiscountCode")["HELLO"] == value("byFirstProduct")["MUG"]


def test_goods_without_a_cost_leave_it_unknown_from_then_on():
    bring("orders.csv", ORDERS)
    bring("products.csv", "sku,cost\nPEN,4\n")
    assert {name: row[1] for name, row in value("byFirstProduct").items()} == {"MUG": None, "PEN": 6}
