import pytest

from tango_core.domain.product_match import Match, Matcher, split_options, variant_name

CATALOGUE = [
    ("mug", "MUG-1", "Mug", []),
    ("boot-40", "BOOT", "Boot", ["40", "Black"]),
    ("boot-41", "BOOT", "Boot", ["41", "Black"]),
    ("clog-41", "BOOT", "Clog", ["41", "Black"]),
    ("belt-long", "BELT", "Belt", ["90 - 100 cm"]),
    ("belt-short", "BELT", "Belt", ["70 - 80 cm"]),
    ("rose", "", "Rosé", []),
    ("card-1", "CARD-1", "Card", []),
    ("card-2", "CARD-2", "Card", []),
]
AMBIGUOUS = Match(None, ambiguous=True)
# A line's product id, SKU and name, and its match.
RULES = {
    "an id outranks SKU and name": ("rose", "MUG-1", "Mug", Match("rose")),
    "an unknown id falls to the SKU": ("gone", "MUG-1", "", Match("mug")),
    "a unique SKU outranks the name": ("", "MUG-1", "Rosé", Match("mug")),
    "a SKU in any case": ("", "mug-1", "", Match("mug")),
    "a SKU settles a shared name": ("", "CARD-2", "Card", Match("card-2")),
    "a shared SKU and options": ("", "BOOT", "Old name - 40 / Black", Match("boot-40")),
    "options in any order and case": ("", "boot", "Boot - BLACK / 40", Match("boot-40")),
    "an option that holds a dash": ("", "BELT", "Old name - 90 - 100 cm", Match("belt-long")),
    "the title settles shared options": ("", "BOOT", "Clog - 41 / Black", Match("clog-41")),
    "options that two products have": ("", "BOOT", "Old name - 41 / Black", AMBIGUOUS),
    "a shared SKU alone": ("", "BOOT", "Boot", AMBIGUOUS),
    "a shared SKU with options that are gone": ("", "BOOT", "Boot - 140 / Black", AMBIGUOUS),
    "a shared SKU with only some options": ("", "BOOT", "Boot - 40", AMBIGUOUS),
    "a name in any case and spacing": ("", "", " ROSÉ ", Match("rose")),
    "an unknown SKU falls to the name": ("", "OLD-7", "Mug", Match("mug")),
    "accents tell names apart": ("", "", "Rose", Match(None)),
    "a shared name": ("", "", "Card", AMBIGUOUS),
    "a product that is gone": ("gone", "OLD-7", "Teapot", Match(None)),
    "a blank SKU matches no blank SKU": ("", "", "", Match(None)),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("catalogue", [CATALOGUE, CATALOGUE[::-1]], ids=["forwards", "backwards"])
def test_matching_rules(catalogue, rule):
    matcher = Matcher()
    for key, sku, title, options in catalogue:
        matcher.add(key, sku, variant_name(title, options), options)
    *line, expected = RULES[rule]
    assert matcher.match(*line) == expected


def test_options_count_whichever_listing_states_them():
    matcher = Matcher()
    matcher.add("small", "TEE", "Small tee")
    matcher.add("small", "TEE", "Tee - S", ["S"])
    matcher.add("large", "TEE", "Tee - L", ["L"])
    assert matcher.match("", "TEE", "Shirt - S") == Match("small")


@pytest.mark.parametrize(
    ("title", "options", "name"),
    [("Mug", [], "Mug"), ("T-shirt", ["S", "Red"], "T-shirt - S / Red"), ("A - B", ["40"], "A - B - 40")],
)
def test_a_name_holds_the_title_and_options(title, options, name):
    assert variant_name(title, options) == name
    assert split_options(name) == (title, options)
