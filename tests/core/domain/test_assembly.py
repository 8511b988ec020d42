from datetime import datetime
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tango_core.domain.assembled import SoldItem
from tango_core.domain.assembly import assemble
from tango_core.domain.identity import product_key
from tango_core.domain.listings import MERCHANT, Listing
from tango_core.domain.records import Item, Product
from tango_core.domain.stock import Dated

_ids = count(1)


def listing(origin="shop", at="2026-01-01", stock=None, shares_sku=False, since=None, **facts):
    key = product_key(Product(origin, datetime.min, shares_sku=shares_sku, **facts))
    counts = [] if stock is None else [Dated(at, 1, stock)]
    return Listing(next(_ids), origin, key, since or at, at, facts, counts)


def entered(key, **facts):
    return Listing(next(_ids), MERCHANT, key, "2020-01-01", "2020-01-01", facts)


def sold(sku="", name="", product_id="", lines=1, day=1, price=5):
    return SoldItem(next(_ids), Item(sku, name, product_id), lines, lines if price else 0, day, price)


def by_key(listings=(), items=()):
    return {product.key: product for product in assemble(listings, items)}


def stock_of(products):
    return {key: (count := product.own_count()) and count[1].quantity for key, product in products.items()}


def test_a_product_is_identified_by_id_then_handle_and_options_then_sku_then_name():
    listings = [
        listing(id="7", handle="mug", sku="A", title="Mug"),
        listing(handle="tee", options=["S", "Red"], sku="B", title="Tee"),
        listing(sku="c", title="Cap"),
        listing(title="Wool  Scarf"),
    ]
    assert set(by_key(listings)) == {"7", "tee/s/red", "C", "name:wool scarf"}


def test_variants_that_share_a_sku_stay_apart_and_get_their_own_lines():
    sizes = [listing(handle="boot", options=[size], sku="BOOT", title="Boot") for size in ("40", "41")]
    line, unclear = sold("boot", "Boot - 41"), sold("BOOT", "Boot")
    products = by_key(sizes, [line, unclear])
    assert (products["boot/40"].sold, products["boot/41"].sold) == ([], [line])
    assert [product.sold for product in products.values() if product.ambiguous] == [[unclear]]


def test_a_line_whose_product_is_gone_keeps_a_product_at_its_latest_price():
    items = [sold("old", "Teapot", lines=9, price=20), sold("OLD", "Tea pot", day=2, price=25)]
    remark = sold("OLD", "damaged", lines=30, day=3, price=0)
    gone = by_key([listing(sku="MUG", title="Mug")], [*items, remark])["OLD"]
    assert len(gone.sold) == 3 and not gone.listed and gone.own_count() is None
    assert (gone.facts()["name"], gone.facts()["price"]) == ("Teapot", 25)


def test_sizes_sold_under_one_sku_are_not_named_after_one_size():
    items = [sold("B", "Boot - 40 / Black", lines=3), sold("B", "Boot - 41 / Black")]
    facts = by_key(items=items)["B"].facts()
    assert (facts["name"], facts["family"]) == ("Boot - Black", "Boot")


def test_a_line_without_a_sku_joins_the_product_sold_under_its_name():
    assert set(by_key(items=[sold(name="mug"), sold("M1", "Mug")])) == {"M1"}


def test_a_sku_that_once_matched_by_name_is_that_product_under_any_name():
    products = by_key([listing(handle="mug", title="Mug")], [sold("M1", "Mug"), sold("M1", "Big cup")])
    assert set(products) == {"mug/default"}


def test_a_line_that_names_nothing_gets_a_readable_name():
    (product,) = assemble([], [sold()])
    assert product.facts()["name"] == "Unnamed item"


def test_a_sheet_adds_facts_but_neither_renames_nor_blanks():
    platform = listing(handle="mug", sku="M1", title="Mug", vendor="Kiln", price=9)
    sheet = listing("sheet", "2026-02-01", sku="m1", title="MUG (old)", vendor="", cost=4, price=10)
    (product,) = assemble([platform, sheet], [])
    expected = {"name": "Mug", "sku": "M1", "vendor": "Kiln", "cost": 4, "price": 10}
    assert expected.items() <= product.facts().items()


def test_the_newest_count_is_the_stock():
    older = listing(handle="mug", sku="M1", title="Mug", stock=9)
    newer = listing("sheet", "2026-02-01", sku="M1", stock=0)
    assert stock_of(by_key([newer, older])) == {"mug/default": 0}


def test_one_name_with_two_skus_is_two_products():
    listings = [listing(handle="mug", sku="M1", title="Mug"), listing("sheet", sku="M2", title="Mug")]
    assert set(by_key(listings)) == {"mug/default", "M2"}


def test_a_size_missing_from_the_catalogue_does_not_overwrite_the_stock_of_another():
    known = listing(handle="boot", options=["40"], sku="B", title="Boot")
    rows = [
        listing("sheet", sku="B", title=name, shares_sku=True, stock=stock)
        for name, stock in (("Boot - 40", 3), ("Boot - 41", 8))
    ]
    assert stock_of(by_key([known, *rows])) == {"boot/40": 3, "B/boot - 41": 8}


def test_two_skus_are_not_merged_through_a_product_that_has_none():
    rows = [listing("sheet", sku=sku, title="Mug", stock=stock) for sku, stock in (("M1", 3), ("M2", 8))]
    products = by_key([listing(handle="mug", title="Mug"), *rows])
    assert stock_of(products) == {"mug/default": None, "M1": 3, "M2": 8}


def test_what_the_merchant_enters_outranks_newer_imports_and_follows_the_sku():
    imported = listing(handle="mug", sku="M1", title="Mug", cost=4, kind="goods")
    (product,) = assemble([imported, entered("M1", sku="M1", title="Old", cost=5, kind="fee")], [])
    assert {"name": "Mug", "cost": 5, "kind": "fee"}.items() <= product.facts().items()


def test_what_the_merchant_enters_makes_no_product():
    assert assemble([entered("M1", sku="M1", title="Mug", cost=5)], []) == []


def test_where_skus_name_styles_a_size_that_is_gone_is_not_the_size_that_is_left():
    boots = [listing(handle="boot", options=[size], sku="B", title="Boot") for size in ("40", "41")]
    last_size = listing(handle="clog", options=["39"], sku="C", title="Clog")
    items = [sold("C", "Clog - 39"), sold("C", "Clog - 38"), sold("M", "Mule - 36"), sold("M", "Mule - 37")]
    products = by_key([*boots, last_size], items)
    assert {key: product.sold for key, product in products.items() if product.sold} == {
        "clog/39": items[:1],
        "unmatched:C/clog - 38": items[1:2],
        "M/mule - 36": items[2:3],
        "M/mule - 37": items[3:],
    }


def test_where_skus_name_variants_a_reworded_option_still_matches():
    grey = listing(handle="tee", options=["Grey"], sku="T1", title="Tee")
    assert set(by_key([grey], [sold("T1", "Tee - Gray")])) == {"tee/grey"}


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"options": ["Gray"]}, "tee/gray"),
        ({"handle": "shirt"}, "shirt/grey"),
        ({"options": []}, "tee/default"),
    ],
)
def test_a_renamed_variant_keeps_its_sales_and_has_its_stock_once(change, key):
    facts = {"handle": "tee", "options": ["Grey"], "sku": "T1", "title": "Tee"}
    exports = [listing(stock=9, **facts), listing(at="2026-02-01", stock=7, **facts | change)]
    products = by_key(exports, [line := sold("T1", "Tee - Grey")])
    assert (stock_of(products), products[key].sold) == ({key: 7}, [line])


def test_a_size_that_was_dropped_is_not_a_renaming_of_the_other():
    boot = {"handle": "boot", "sku": "B", "title": "Boot"}
    kept = listing(at="2026-02-01", since="2026-01-01", options=["41"], stock=2, **boot)
    assert stock_of(by_key([listing(options=["40"], stock=1, **boot), kept])) == {"boot/40": 1, "boot/41": 2}


SKUS = st.sampled_from(["", "", "A", "a", "B", "C"])
TITLES = st.sampled_from(["", "Mug", "mug", "Tee", "Cap"])
NAMES = TITLES | st.sampled_from(["Tee - S", "Tee - L", "Old - S", "Mug - L"])
LISTINGS = st.lists(
    st.builds(
        lambda stated, facts: listing(**stated, **facts),
        st.fixed_dictionaries(
            {
                "origin": st.sampled_from(["shop", "sheet", MERCHANT]),
                "at": st.sampled_from(["2026-01-01", "2026-02-01"]),
                "stock": st.none() | st.integers(0, 9),
                "shares_sku": st.booleans(),
            }
        ),
        st.fixed_dictionaries(
            {"sku": SKUS, "title": TITLES, "cost": st.integers(1, 9)},
            optional={
                "id": st.sampled_from(["1", "2"]),
                "handle": st.sampled_from(["mug", "tee"]),
                "options": st.sampled_from([["S"], ["L"]]),
            },
        ),
    ),
    max_size=10,
    unique_by=lambda each: (each.origin, each.key),
)
FEW = st.integers(0, 2)
SOLD = st.lists(
    st.builds(sold, SKUS, NAMES, st.sampled_from(["", "", "1", "9"]), st.integers(1, 2), FEW, FEW),
    max_size=8,
    unique_by=lambda each: each.item,
)


def outcome(listings, items):
    return {
        key: (
            product.facts(),
            product.own_count(),
            product.ambiguous,
            {each.id for each in product.listings + product.sold},
        )
        for key, product in by_key(listings, items).items()
    }


@settings(max_examples=200)
@given(LISTINGS, SOLD, st.data())
def test_order_never_changes_the_products(listings, items, data):
    shuffled = data.draw(st.permutations(listings)), data.draw(st.permutations(items))
    assert outcome(listings, items) == outcome(listings[::-1], items[::-1]) == outcome(*shuffled)


@given(LISTINGS, SOLD)
def test_every_sold_item_and_imported_listing_belongs_to_one_product(listings, items):
    products = assemble(listings, items)
    assert sorted(each.id for product in products for each in product.sold) == sorted(i.id for i in items)
    placed = [each for product in products for each in product.listings if each.origin != MERCHANT]
    imported = [each for each in listings if each.origin != MERCHANT]
    assert {each.id for each in placed} == {each.id for each in imported}
    # A sheet's terms reach every product with its SKU, but a name or a count belongs to one.
    own = [sorted(each.id for each in some if each.name or each.counts) for some in (placed, imported)]
    assert own[0] == own[1]


@given(LISTINGS, SOLD)
def test_the_merchant_can_correct_any_product(listings, items):
    imported = [each for each in listings if each.origin != MERCHANT]
    keys = by_key(imported, items)
    corrected = by_key(imported + [entered(key, supplier=key) for key in keys], items)
    assert {key: product.facts().get("supplier") for key, product in corrected.items()} == {
        k: k for k in keys
    }
