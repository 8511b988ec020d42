"""An import's summary says what happened to the shop, whatever kind of file it was."""

from tango_desktop.display.imports import counts, not_goods
from tests.core.profit.shops import ORDERS, PRODUCTS, bring


def said(name, text=None):
    return list(counts(bring(name, text)))


def test_costs_and_stock_of_known_products_make_no_new_ones():
    assert said("products.csv", "sku,name,price\nMUG,Mug,10\nPEN,Pen,5\n") == ["Products: 2 new"]
    costs = "sku,cost\nMUG,4\nPEN,1\nMUGG,4\n"
    assert said("costs.csv", costs) == ["Products: 2 updated (cost of 2), 1 not matched to any product"]
    assert said("stock.csv", "sku,name,stock,cost\nMUG,Mug,3,4\nCUP,Cup,1,2\n") == [
        "Products: 1 new, 1 updated (stock of 1)"
    ]
    assert said("costs.csv", "sku,cost\nMUG,4\nPEN,2\n") == ["Products: 1 updated (cost of 1), 1 unchanged"]


def test_a_product_that_was_seen_on_orders_is_known():
    bring("orders.csv", "order_id,date,name,quantity,unit_price\n1,2026-03-02,Mug,2,10\n")
    summary = bring("products.csv", PRODUCTS)
    assert (summary.products.new, summary.products.updated) == (1, 1)
    assert {"cost": 1, "stock": 1}.items() <= summary.product_changes.items()


def test_a_first_list_of_codes_is_new():
    assert said("stock.csv", "sku,stock\nMUG,3\n") == ["Products: 1 new"]


def test_a_return_in_a_file_of_its_own_joins_its_order():
    bring("orders.csv", ORDERS)
    summary = bring("returns.csv", "order_id,date,sku,quantity,unit_price\n1,2026-03-09,MUG,-1,10\n")
    assert (summary.orders.new, summary.joined_orders) == (1, 1)
    assert "another order's payment, return or copy" in next(counts(summary))


def test_costs_of_orders_that_the_shop_lacks_are_counted():
    bring("orders.csv", ORDERS)
    postage = "date,category,amount,order_id\n2026-03-02,shipping,4,1\n2026-03-02,shipping,5,77\n"
    assert said("postage.csv", postage) == ["Costs: 2 new (1 for orders that the shop lacks)"]


def test_a_list_of_customers_says_how_many_the_shop_gained():
    bring("orders.csv", ORDERS)
    listed = "First Name,Last Name,Email,Total Spent,Total Orders\n"
    listed += "Ada,L,ada@example.com,1,1\nCy,M,cy@example.com,0,0\n"
    assert said("customers.csv", listed) == ["Customers: 2 read, and the shop has 1 more than before"]
    assert said("customers.csv", listed) == ["Customers: 2 read, and the shop has no more than before"]


def test_fees_are_named_once_and_only_by_the_import_that_brought_them():
    rows = "".join(f"{n},2026-03-02,R{n},Route Package Protection - ${n}.95,1,{n}.95\n" for n in range(1, 42))
    summary = bring("orders.csv", "order_id,date,sku,name,quantity,unit_price\n" + rows)
    assert list(not_goods(summary)) == ["Taken as fee, not as goods: Route Package Protection (41 products)."]
    later = bring("products.csv", PRODUCTS)
    assert len(later.not_goods) == 41 and not list(not_goods(later))
