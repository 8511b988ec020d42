"""What describes a sale: sizes, colours, places, payment methods and the like."""

import pytest

import tango_core
from tango_core.domain.payment_methods import method_label, paid_by
from tango_core.domain.sizes import spelt
from tango_core.domain.variants import Variant, looks_of, variant_in
from tests.calls import ask
from tests.support import tango


@pytest.mark.parametrize(
    ("names", "size", "color"),
    [
        ("Brando Blanc - Blanc / 32", "32", "Blanc"),
        ("Brando - Malachite / 32", "32", "Malachite"),
        ("Rieker - Z4243-01- Noir - 38 / NOIR", "38", "NOIR"),
        ("Tee - m", "M", ""),
        ("Tee - Extra Large / Haze Bandana", "XL", "Haze Bandana"),
        ("Tee M / Black", "M", "Black"),
        ("Tee Black / M", "M", "Black"),
        ("Tee - Black - 2XL", "XXL", "Black"),
        ("Tee - Red, S/M", "S/M", "Red"),
        ("Tee - M/Black", "M", "Black"),
        ("Tee Size: L, Color: Red", "L", "Red"),
        ("Tee (Größe: L; Farbe: Rot)", "L", "Rot"),
        ("Sauce (Small)", "S", ""),
        ("Tee XL; Tee S", "XL", ""),
        ("Ring size 7", "7", ""),
        ("Ring - 6,5; Ring - 7", "6.5", ""),
        ("Jeans - 32 / 34; Jeans - 33 / 34", "32", ""),
        ("Jeans - 34 / 32; Jeans - 34 / 33", "32", ""),
        ("Jeans - W32 / L34", "32", ""),
        ("Jeans - 30; Chinos - 30; Chinos - 31", "30", ""),
        ("Cap - Malachite; Tee - Malachite / M", "", "Malachite"),
        ("Shirt - M / Slim", "M", ""),
        ("Tea - 250 g / Mango", "250 g", ""),
        ("Poster - 2024", "", ""),
        ("Gift Card - $50", "", ""),
        ("Stickers - 10; Stickers - 25; Stickers - 50", "", ""),
        ("Eggs - 6; Eggs - 12", "", ""),
        ("Comic - 1; Comic - 2; Comic - 3", "", ""),
        ("Coffee - Medium; Coffee - Dark; Coffee - Light", "", ""),
        ("Pendant - M; Pendant - A; Pendant - K", "", ""),
        ("Model S", "", ""),
        ("Beer pack size 6", "", ""),
        ("Mug - Black Cat", "", ""),
    ],
)
def test_the_first_name_is_read_beside_the_others(names, size, color):
    variants = [variant_in(name) for name in names.split("; ")] if "(" not in names else [variant_in(names)]
    look = looks_of(variants)[variants[0]]
    assert (spelt(look.size), look.color) == (size, color)


@pytest.mark.parametrize(
    ("options", "look"),
    [
        ({"Inseam": "34", "Waist": "32"}, ("32", "")),
        ({"Schuhgröße": "100", "Farbe": "Nebel"}, ("100", "Nebel")),
        ({"Size": "M", "Scent": "Fig"}, ("M", "")),
        ({"grandeur": "38", "KeyWord": "NOIR"}, ("38", "NOIR")),
        ({"Pack size": "32"}, ("", "")),
        ({"Title": "XL"}, ("XL", "")),
    ],
)
def test_an_option_s_name_decides(options, look):
    variant = Variant("Thing", tuple(options.values()), tuple(options))
    assert looks_of([variant])[variant] == look


def test_a_payment_method_is_one_label_without_a_card_s_number():
    assert (
        method_label("PayPal + Gift Card")
        == method_label("Gift Card", "PayPal", "PayPal")
        == "Gift Card + PayPal"
    )
    assert {method_label(each) for each in ("Visa ending in 4242", "Visa (**** 4242)", "Visa x4242")} == {
        "Visa"
    }
    assert paid_by([("failed", "Klarna"), ("captured", "PayPal"), ("disputed", "fraudulent")]) == "PayPal"


TABLE = """order_id,date,sku,name,quantity,unit_price,compare at price,Size,Colour,tags,supplier,brand,kind,\
store,payment method,discount code,customer type,order type,region,city,email
1,2026-01-15,TEE,Tee,2,10.00,15.00,m,Red,basic;sale,Mill,Acme,goods,\
Soho,Visa ending 4242,TEN,Returning,paid,NY,Albany,a@example.com
1,2026-01-15,TEE,Tee,1,10.00,,Large,Red,basic,Loom,Acme,goods,\
Soho,cash,TEN,Returning,paid,NY,Albany,a@example.com
1,2026-01-15,X,Van,1,5.00,n/a,,,,,,postage,\
Soho,cash,TEN,Returning,paid,NY,Albany,a@example.com
2,2026-01-16,TEE,Tee,4,10.00,0,M,Blue,basic,Mill,Acme,shirt,Web,PayPal,,VIP,sample,CA,Fresno,b@example.com
"""
EXPECTED = {
    "size": {"M": 60, "L": 10},
    "color": {"Red": 30, "Blue": 40},
    "tag": {"basic": 70, "sale": 20},
    "supplier": {"Mill": 60, "Loom": 10},
    "vendor": {"Acme": 70},
    "kind": {"goods": 70, "postage": 5},
    "location": {"Soho": 35, "Web": 40},
    "payment_method": {"cash + Visa": 35, "PayPal": 40},
    "discount_code": {"TEN": 35},
    "customer_type": {"returning": 35, "new": 40},
    "order_type": {"paid": 35, "free": 40},
    "region": {"NY": 35, "CA": 40},
    "city": {"Albany": 35, "Fresno": 40},
}


def sales_by(dimension, shop="mine"):
    return {row["key"]: row["netSales"] for row in ask("sales_report", shop, group_by=dimension)["rows"]}


def imported(tmp_path, *tables):
    for number, table in enumerate(tables):
        (path := tmp_path / f"{number}.csv").write_text(table)
        tango_core.import_files([path], shop="mine", currency="USD")


def test_a_table_s_columns_are_dimensions_and_outlive_an_export(tmp_path):
    imported(tmp_path, TABLE)
    tango("export", str(tmp_path / "out"))
    tango_core.import_files([tmp_path / "out"], shop="copy")
    for shop in ("mine", "copy"):
        for dimension, expected in EXPECTED.items():
            assert expected.items() <= sales_by(dimension, shop).items(), (shop, dimension)
        assert ask("sales_report", shop, measures=["markdowns"])["totals"]["markdowns"] == 10


def test_sizes_of_one_sku_have_their_own_stock_sales_and_returns(tmp_path):
    header = "order_id,date,sku,name,size,quantity,unit_price\n"
    imported(
        tmp_path,
        "sku,name,size,stock\nTEE,Tee,M,4\nTEE,Tee,L,7\n",
        header + "1,2020-01-15,TEE,Tee,M,1,10\n1,2020-01-15,TEE,Tee,L,3,10\n",
        header + "1,2020-02-15,TEE,Tee,L,-1,10\n",
    )
    assert sales_by("size") == {"M": 10, "L": 20}
    assert sales_by("product") == {"TEE/tee - m": 10, "TEE/tee - l": 20}


def test_a_column_that_only_shares_a_name_breaks_nothing(read):
    header = "order_id,date,sku,quantity,unit_price,Size,Size,Kind,Order Type,Regular Price,Tags\n"
    [order] = read(header + f"1,2026-01-15,EGG,2,3.00,6,12,hen,online,ask us,{'x' * 20_000}\n")
    assert (order.lines[0].unit_price, order.lines[0].item.size, order.order_type) == (3, None, "")
