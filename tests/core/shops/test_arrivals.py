"""Which files plainly continue a shop."""

from contextlib import suppress

import pytest

import tango_core
from tango_core import UnreadableFile
from tango_core.shops.arrivals import doubt_about

GOODS = [("MUG", "Mug", 10), ("CAP", "Cap", 15), ("PEN", "Pen", 3)]
OTHER_GOODS = [("TEA", "Tea", 10), ("JAM", "Jam", 15), ("OIL", "Oil", 3)]
AT_COST = [(sku, name, price / 2) for sku, name, price in GOODS]
SHOPIFY = (
    "Name,Created at,Lineitem sku,Lineitem name,Lineitem price,Lineitem quantity,Email,Currency,Id,"
    "Financial Status"
)


def sales(first=0, last=10, *, goods=GOODS, start=1001, buyer="ann", ids=None, currency="USD", month=3):
    """An order a day: as a plain table or, with `ids`, as Shopify's export."""
    rows = [SHOPIFY if ids else "order_id,date,sku,name,unit_price,quantity,email,currency"]
    for at in range(first, last):
        cells = [
            start + at,
            f"2026-{month:02}-{at + 1:02}",
            *goods[at % 3],
            1,
            f"{buyer}{at}@example.org",
            currency,
        ]
        rows.append(",".join(map(str, cells + ([ids + at, "paid"] if ids else []))))
    return "\n".join(rows)


def catalogue(goods):
    rows = (f"{name.lower()},{name},Title,Default Title,{sku},{price}" for sku, name, price in goods)
    return "\n".join(["Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price", *rows])


@pytest.fixture
def doubt(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    def judge(stored, arriving, name="new.csv"):
        tango_core.import_files([written(*each) for each in stored.items()], shop="mine")
        before = tango_core.open_shop("mine").revision()
        found = doubt_about([written(name, arriving)], "mine")
        assert tango_core.open_shop("mine").revision() == before
        return found or ""

    return judge


@pytest.mark.parametrize("ids", [None, 5_000_000])
@pytest.mark.parametrize(
    ("arriving", "cause"),
    [
        ({"first": 20, "last": 30}, ""),
        ({"first": 0, "last": 10}, ""),
        ({"first": 25, "last": 26}, ""),
        ({"first": 0, "last": 30}, ""),
        ({"first": 20, "last": 30, "goods": OTHER_GOODS}, "Too few of its goods"),
        ({"first": 20, "last": 30, "start": 7001}, "do not carry on"),
        ({"first": 10, "last": 20, "start": 1011}, "lists none of them"),
        ({"first": 20, "last": 30, "currency": "EUR"}, "in EUR"),
    ],
)
def test_orders_must_repeat_the_shops_or_carry_on_from_them(doubt, ids, arriving, cause):
    found = doubt({"old.csv": sales(10, 20, ids=ids)}, sales(**arriving, ids=ids))
    assert cause in found and bool(found) == bool(cause)


@pytest.mark.parametrize(
    ("stored", "arriving", "cause"),
    [
        (sales(ids=100), sales(ids=900), "same numbers"),
        (sales(), sales(buyer="bob"), "same numbers"),
        (sales(), sales(month=4), "same numbers"),
        (sales(), sales(10, 20, goods=AT_COST), "Too few of its goods"),
        (sales(ids=100), sales(10, 20), "this kind of file"),
    ],
    ids=["other ids", "other buyers", "other days", "a supplier's invoices", "another platform"],
)
def test_the_same_goods_do_not_make_it_the_same_shop(doubt, stored, arriving, cause):
    assert cause in doubt({"old.csv": stored}, arriving)


def test_a_later_return_continues_its_sale(doubt):
    back = sales(0, 1, month=4).replace(",10,1,", ",10,-1,")
    assert doubt({"old.csv": sales()}, back) == ""


@pytest.mark.parametrize(
    ("name", "text", "is_plain"),
    [
        ("Stock 2026-04-01 (1).csv", "sku,name,stock\nMUG,Mug,4\nCAP,Cap,9", True),
        ("acme.csv", "sku,name,stock\nMUG,Mug,4000\nCAP,Cap,9000", False),
        ("stock.csv", "sku,name,stock\nMUG,Jug,4\nCAP,Lid,9", False),
        ("stock.csv", "sku,name,price\nMUG,Mug,4\nCAP,Cap,15", False),
        ("stock.csv", "sku,name,cost\nMUG,Mug,4\nCAP,Cap,7", False),
        ("terms.csv", "supplier,lead_time_days\nAcme,30", False),
    ],
)
def test_a_plain_table_must_be_a_new_edition_of_an_imported_one(doubt, name, text, is_plain):
    stored = {"old.csv": sales(), "stock.csv": "sku,name,price,stock\nMUG,Mug,10,5\nCAP,Cap,15,5"}
    assert (doubt(stored, text, name) == "") == is_plain


@pytest.mark.parametrize("has_catalogue", [False, True])
@pytest.mark.parametrize(
    ("goods", "is_plain"),
    [([*GOODS, OTHER_GOODS[0]], True), (AT_COST, False), (OTHER_GOODS, False), (GOODS[:1], False)],
)
def test_a_platforms_catalogue_must_have_the_shops_goods_at_its_prices(doubt, has_catalogue, goods, is_plain):
    stored = {"old.csv": sales(ids=100)} | ({"products.csv": catalogue(GOODS)} if has_catalogue else {})
    assert (doubt(stored, catalogue(goods)) == "") == is_plain


@pytest.mark.parametrize("buyer", ["ann", "bob"])
def test_a_list_of_customers_must_have_the_shops(doubt, buyer):
    header = "First Name,Last Name,Email,Accepts Email Marketing,Total Spent,Total Orders"
    people = [f"A,B,{buyer}{at}@example.org,no,1,1" for at in range(30)]
    assert (doubt({"old.csv": sales(ids=100)}, "\n".join([header, *people])) == "") == (buyer == "ann")


def test_nothing_continues_a_shop_that_is_empty_or_not_yet_made(doubt, tmp_path):
    assert "empty" in doubt({"old.csv": sales(0, 0)}, sales())
    assert "empty" in doubt_about([tmp_path / "new.csv"], "other")
    (tmp_path / "new.csv").write_text(sales().replace("2026-03-05", "soon"))
    with pytest.raises(UnreadableFile):
        doubt_about([tmp_path / "new.csv"], "other")


@pytest.mark.one_engine
def test_of_real_shops_files_only_the_denim_shops_continue_it(real_files):
    tango_core.import_files([real_files / "shopify-orders/denim_orders_export_1.csv"], shop="denim")
    taken = []
    for path in sorted(real_files.glob("shopify-*/*")):
        with suppress(UnreadableFile):
            taken += [] if doubt_about([path], "denim") else [path.name]
    assert taken == ["denim_inventory_export.csv", "denim_orders_export_1.csv", "denim_orders_export_2.csv"]
