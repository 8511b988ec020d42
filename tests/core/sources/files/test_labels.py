"""What describes a sale: sizes, colours, places, payment methods and the like."""

import pytest

from tango_core.domain.payment_methods import method_label, paid_by
from tango_core.domain.sizes import spelt
from tango_core.domain.variants import Variant, looks_of, variant_in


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
