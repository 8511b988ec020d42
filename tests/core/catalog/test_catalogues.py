"""What the files of products say together: what is gone, what is one product, and whose it is."""

from decimal import Decimal
from itertools import count, permutations

import pytest
from sqlalchemy import delete

import tango_core
from tango_core import Item, Line
from tango_core.planning.models.products import ProductSearch
from tango_core.store.journal import changing
from tango_core.store.migrations.past_exports import record_past_exports
from tango_core.store.tables import catalogue_exports
from tests.calls import ask
from tests.core.planning.shops import by_sku, lines, stock
from tests.records import order, shop_with
from tests.support import tango_here

_names = count()


@pytest.fixture
def bring(tmp_path):
    def imported(content, at="2026-05-01", shop="mine"):
        path = tmp_path / f"{next(_names)}.csv"
        path.write_text(content, encoding="utf-8")
        return tango_here("import", path, "--as-of", at, "--currency", "USD", "--shop", shop).stdout

    return imported


def products(numbers, vendor=lambda n: "Ink"):
    rows = (f"p{n},Print {n},{vendor(n)},P{n},shopify,10,5,2" for n in numbers)
    header = "Handle,Title,Vendor,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price"
    return "\n".join([f"{header},Cost per item", *rows])


def inventory(numbers, *places):
    rows = (f"p{n},Print {n},P{n},{place},10" for n in numbers for place in places)
    return "\n".join(["Handle,Title,SKU,Location,Available", *rows])


def table(numbers, columns="sku,name,price,stock"):
    cells = {"sku": "P{}", "name": "Print {}", "price": "5", "stock": "10", "cost": "2"}
    return "\n".join([columns, *(",".join(cells[c].format(n) for c in columns.split(",")) for n in numbers)])


def sales(*rows):
    lines = (f"{next(_names)},{day},{cells},1,5" for day, cells in rows)
    return "\n".join(["order_id,date,sku,name,quantity,unit_price", *lines])


def units(shop="mine"):
    return ask("inventory_report", shop)["totals"]["stockUnits"]


def test_a_deleted_product_keeps_its_sales_and_no_more_until_the_import_is_undone(bring):
    bring(sales(("2026-04-20", "P9,Print 9")))
    bring(products(range(10)))
    bring(inventory(range(10), "Shop"), "2026-05-02")
    assert "Print 9" in bring(products(range(9)), "2026-06-01")
    assert units() == 90 and "P9" not in by_sku(ask("list_all_products")["products"])
    assert ask("search_products")["totalMatches"] == 9
    assert ask("smart_restock_predictor", threshold=99)["totalMatches"] == 9
    [sold] = ask("sales_report", group_by="product")["rows"]
    assert (sold["label"], sold["netSales"], sold["margin"]) == ("Print 9", 5, 3)
    tango_here("undo")
    assert units() == 100


def test_the_order_of_import_does_not_matter(bring):
    files = [(range(10), "2026-05-01"), (range(9), "2026-06-01"), (range(3), "2026-07-01")]
    for number, in_turn in enumerate(permutations(files)):
        for numbers, at in in_turn:
            bring(products(numbers), at, f"s{number}")
        assert units(f"s{number}") == 90


def test_a_shop_that_kept_no_record_of_its_exports_comes_right(bring):
    for numbers, at in ((range(10), "2026-05-01"), (range(9), "2026-06-01"), (range(3), "2026-07-01")):
        bring(products(numbers), at)
    with (
        tango_core.open_shop("mine")._database.writing() as connection,
        changing(connection, "migration", "test"),
    ):
        connection.execute(delete(catalogue_exports))
        record_past_exports(connection)
    assert units() == 90
    tango_here("undo")
    tango_here("undo")
    assert units() == 100


def by_vendor(n):
    return "Ink" if n < 9 else "Other"


@pytest.mark.parametrize(
    ("first", "later", "left"),
    [
        (products(range(10)), [products(range(3))], 100),
        (products(range(10)), [products(range(5)), products(range(4, 9))], 100),
        (products(range(10), by_vendor), [products(range(9))], 100),
        (products(range(10)), [products(range(9)), products(range(10))], 100),
        (products(range(10)), [products(range(9)), table([9], "sku,name,cost")], 90),
        (products(range(10)), [products(range(9)), sales(("2026-07-01", "P9,Print 9"))], 99),
        (
            products(range(10)),
            ["Handle,Variant SKU,Cost per item\n" + "\n".join(f"p{n},P{n},3" for n in range(9))],
            100,
        ),
        (inventory(range(10), "Shop"), [products(range(9))], 90),
        (inventory(range(10), "Shop", "Barn"), [inventory(range(9), "Shop")], 200),
        (inventory(range(10), "Shop", "Barn", "Van"), [inventory(range(10), "Shop", "Barn")], 200),
        (inventory(range(10), "Shop", "Barn", "Van"), [inventory(range(3), "Shop", "Barn")], 300),
        (table(range(10)), [table(range(9))], 90),
        (table(range(10)), [table(range(9), "sku,name,stock")], 100),
        (table(range(10)), [table(range(9), "sku,name,price,cost")], 100),
    ],
    ids=lambda value: "" if isinstance(value, str | list) else value,
)
def test_only_an_export_of_the_whole_catalogue_drops_anything(bring, first, later, left):
    bring(first)
    for day, content in enumerate(later, 1):
        bring(content, f"2026-06-0{day}")
    assert units() == left


@pytest.mark.parametrize("small_part_at", ["2026-06-01T09:59", "2026-06-01T10:01"])
def test_the_parts_of_an_export_count_as_one(bring, small_part_at):
    bring(products(range(20)))
    bring(products(range(17)), "2026-06-01T10:00")
    bring(products([17, 18]), small_part_at)
    assert units() == 190


WOO = "ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Stock,Regular price,Parent\n"


def test_variations_draw_on_the_stock_of_their_variable_product(bring):
    bring(
        WOO + "1,variable,TEE,Tee,1,visible,1,30,,\n"
        "2,variation,TEE-S,Tee - S,1,visible,1,parent,12,TEE\n"
        "3,variation,TEE-M,Tee - M,1,visible,1,parent,10,id:1\n"
        "4,variation,TEE-L,Tee - L,1,visible,1,4,10,TEE"
    )
    bring(sales(("2026-05-09", "TEE-S,Tee - S"), ("2026-05-09", ",Tee - M"), ("2026-05-09", "TEE-L,Tee - L")))
    found = ask("list_all_products", include_unlisted=True)["products"]
    assert [(row["sku"], row["price"], row["inventoryCount"]) for row in found] == [
        ("TEE", 10, 28),
        ("TEE-L", 10, 3),
    ]


def test_a_product_is_sold_out_while_it_is_marked_so(bring):
    for day, (mark, status) in enumerate(
        [(0, "out_of_stock"), ("backorder", "unknown"), (0, "out_of_stock")], 1
    ):
        bring(WOO + f"1,simple,CAP,Cap,1,visible,{mark},,10,", f"2026-05-0{day}")
        assert ask("check_availability", productId="CAP")["status"] == status
    bring("ID,Type,SKU,Name,In stock?,Regular price\n1,simple,CAP,Cap,1,10", "2026-05-09")
    assert stock("CAP") is None


def test_the_storefront_offers_only_published_goods(bring):
    bring(WOO + "1,simple,A,Seen,1,search,1,3,10,\n2,simple,B,Hidden,1,hidden,1,3,10,")
    bring(
        "Handle,Title,Variant SKU,Variant Price,Published,Status,Gift Card\n"
        "c,Shown,C,5,true,active,false\nd,Till only,D,5,false,active,false\n"
        "e,By link,E,5,true,unlisted,false\nf,Treat,F,5,true,active,true"
    )
    assert {row["name"] for row in ask("search_products")["products"]} == {"Seen", "Shown"}
    assert units() == 6 and by_sku(ask("list_all_products")["products"])["F"]["kind"] == "gift_card"


def sell(*rows):
    def sale(day, cells):
        sku, name, vendor = cells.split(",")
        return order(next(_names), day, Line(Item(sku, name, vendor=vendor), 1, Decimal(5)))

    shop_with(*(sale(*row) for row in rows))


def suppliers():
    return {row.sku: row.supplier for row in everything()}


def everything():
    return tango_core.open_shop("mine").browse_products(ProductSearch()).products


def test_all_sizes_of_a_style_go_to_its_latest_vendor(bring):
    sizes = "\n".join(f"jeans,Jeans,{size},J{size},Shop,1" for size in (30, 32, 34))
    bring(f"Handle,Title,Option1 Value,SKU,Location,Available\n{sizes}")
    sold = [
        ("2025-01-01", "J28,Jeans - 28,Willow"),
        ("2025-01-01", "J30,Jeans - 30,Willow"),
        ("2025-01-02", "J30,Jeans - 30,Willow"),
        ("2026-01-01", "J32,Jeans - 32,Birch"),
        ("2025-01-01", "M1,Mug - Red,Kiln"),
        ("2026-01-01", "M2,Mug - Blue,Clay"),
    ]
    sell(*sold)
    assert suppliers() == dict.fromkeys(["J28", "J30", "J32", "J34"], "Birch") | {"M1": "Kiln", "M2": "Clay"}


def test_the_later_of_a_listing_and_a_sale_names_the_vendor(bring):
    bring(products([1, 2]))
    sell(("2026-04-01", "P1,Print 1,Old"), ("2026-06-01", "P2,Print 2,New"))
    assert suppliers() == {"P1": "Ink", "P2": "New"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",Tee – Men’s", ",Tee - Men's"),
        (",Tee - Men's", ",Tee\u00a0—\u200b Men‘s"),
        ("123,Mug", "00123,Mug"),
        ("00123,Mug", "123,Mug"),
    ],
)
def test_edits_and_purchase_orders_follow_a_product_to_another_spelling(bring, old, new):
    bring(f"sku,name,stock\n{old},10")
    [first] = everything()
    ask("update_products", products=[{"sku": first.id, "cost": 4}])
    ask("create_purchase_order", lines=lines(**{first.id: 5}))
    bring(f"sku,name,stock\n{new},8", "2026-06-01")
    bring(sales(("2026-06-09", old), ("2026-06-09", new)))
    ask("receive_purchase_order", purchase_order_id="PO-0001")
    assert [(row.stock, row.cost, row.units) for row in everything()] == [(11, 4, 2)]
    for name in (first.id, old.split(",")[1], new.split(",")[1]):
        assert ask("forecast_demand", sku=name)["count"] == 1


def test_skus_that_differ_in_zeros_stay_apart_where_the_rest_disagrees(bring):
    bring("sku,name,stock\n007,Mug,1\n7,Mug,2\n012,Cap,3\n034,Pen,4")
    bring("sku,cost\n34,9")
    bring(sales(("2026-04-01", "12,Rope 6'"), ("2026-04-01", ",Rope 6″")))
    assert {row.sku: row.cost for row in everything()} == dict.fromkeys(["007", "7", "012", "12", ""]) | {
        "034": 9
    }
